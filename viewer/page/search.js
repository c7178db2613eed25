// The search box and its list. `finder.js` says what goes in the list.

import { html, part } from "dom.js";

/**
 * @typedef {object} Hit
 * @property {string} text
 * @property {string} [remark]
 * @property {() => string | void} take Returns the next query, if the list should stay open.
 *
 * @typedef {[string, Hit[]]} Section
 */

/** @param {(query: string) => Promise<Section[]>} find */
export function connectSearch(find) {
  const [input, list] = [part("#search"), part("#found")];
  /** @type {HTMLElement[]} */
  let options = [];
  let [current, pending] = [0, Promise.resolve()];

  const mark = (/** @type {number} */ place) => {
    current = Math.max(0, Math.min(place, options.length - 1));
    options.forEach((option, index) => (option.ariaSelected = String(index === current)));
    options[current]?.scrollIntoView({ block: "nearest" });
  };
  const option = (/** @type {Hit} */ { text, remark, take }) => {
    const click = () => {
      const next = take();
      if (typeof next !== "string") return input.blur();
      input.value = next;
      update();
    };
    return html("div", { role: "option", click }, text, html("small", {}, remark ?? ""));
  };
  const fill = async () => {
    const query = input.value;
    const sections = (await find(query)).filter(([, hits]) => hits.length > 0);
    if (query !== input.value) return;
    list.replaceChildren(
      ...sections.flatMap(([title, hits]) => [html("h3", {}, title), ...hits.map(option)]),
    );
    if (sections.length === 0)
      list.append(html("h3", {}, "No signal, state or transaction matches."));
    options = [...list.querySelectorAll("[role=option]")];
    list.hidden = document.activeElement !== input;
    mark(0);
  };
  const update = () => void (pending = fill());

  input.addEventListener("input", update);
  input.addEventListener("focus", () => {
    input.select();
    update();
  });
  input.addEventListener("blur", () => (list.hidden = true));
  list.addEventListener("mousedown", (/** @type {Event} */ event) => event.preventDefault());
  input.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "ArrowDown") mark(current + 1);
    else if (event.key === "ArrowUp") mark(current - 1);
    else if (event.key === "Enter") pending.then(() => options[current]?.click());
    else if (event.key === "Escape") input.blur();
    else return;
    event.preventDefault();
  });
}
