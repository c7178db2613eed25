// The buttons, the keys and the splitters.

import { onDrag, part } from "dom.js";

const PLAY_MILLISECONDS = 160;

/** @typedef {import("view.js").View} View */

/**
 * Moves by a cycle, or in a wave with no clock by a small part of the screen.
 * @param {View} view
 * @param {number} way 1 or -1.
 */
function step(view, way) {
  view.goToCycle(view.cycle + way * (view.clock.exists ? 1 : Math.ceil(view.span / 100)));
}

/**
 * @param {View} view
 * @param {number} way 1 or -1.
 */
function stepToChange(view, way) {
  const changes = view.chosen?.changes?.();
  if (!changes) return;
  const index = way > 0 ? changes.indexAt(view.cursor) + 1 : changes.indexAt(view.cursor - 0.5);
  view.go(changes.times[index] ?? view.cursor);
}

/** @param {View} view */
function player(view) {
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;
  const advance = () => {
    const before = view.cycle;
    step(view, 1);
    if (view.cycle === before) toggle();
  };
  const toggle = () => {
    timer =
      timer === undefined ? setInterval(advance, PLAY_MILLISECONDS) : void clearInterval(timer);
    part("#play").textContent = timer === undefined ? "Play" : "Pause";
  };
  return toggle;
}

/**
 * @param {View} view
 * @param {string} selector
 * @param {string} property The width that it sets.
 * @param {(x: number) => number} width
 */
function splitter(view, selector, property, width) {
  onDrag(part(selector), () => (event) => {
    const pixels = Math.max(140, Math.min(width(event.clientX), innerWidth * 0.7));
    document.body.style.setProperty(property, `${pixels}px`);
    view.refresh();
  });
}

/** @param {View} view */
export function connectControls(view) {
  /** @type {[?string, string[], (event: KeyboardEvent) => void][]} Button, keys and action. */
  const actions = [
    ["#back", ["ArrowLeft"], ({ shiftKey }) => (shiftKey ? stepToChange : step)(view, -1)],
    ["#forth", ["ArrowRight"], ({ shiftKey }) => (shiftKey ? stepToChange : step)(view, 1)],
    ["#play", [" "], player(view)],
    ["#zoom-in", ["+", "="], () => view.zoom(1 / 2)],
    ["#zoom-out", ["-", "_"], () => view.zoom(2)],
    ["#fit", ["f", "F"], () => view.show(view.first, view.length)],
    [null, ["Home"], () => view.go(view.first)],
    [null, ["End"], () => view.go(view.last)],
    [null, ["/"], () => part("#search").focus()],
  ];
  for (const [button, , action] of actions)
    if (button) part(button).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const isTaken =
      event.target instanceof Element &&
      event.target.matches(
        event.key === " " ? "input, select, button:focus-visible" : "input, select",
      );
    const action = actions.find(([, keys]) => keys.includes(event.key))?.[2];
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });

  const moment = part("#moment");
  moment.addEventListener("change", () => {
    const cycle = Number(moment.value.replace(/[_,\s]/g, ""));
    moment.blur();
    if (Number.isFinite(cycle)) view.goToCycle(Math.floor(cycle));
    view.refresh();
  });
  if (!view.clock.exists) part("#moment-name").textContent = "Time";
  view.watch(() => {
    if (document.activeElement !== moment) moment.value = view.cycle;
    part("#time").textContent = view.clock.showTime(view.cursor);
  });

  splitter(view, "#label-splitter", "--labels", (x) => x);
  splitter(view, "#side-splitter", "--side", (x) => innerWidth - x);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => view.refresh());
}
