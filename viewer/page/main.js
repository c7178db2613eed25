// Puts the page together. Its body gets the class `ready` when all is drawn.

import { connectControls } from "controls.js";
import { part } from "dom.js";
import { Finder } from "finder.js";
import { Lane } from "lane.js";
import { Log } from "log.js";
import { Pane } from "pane.js";
import { showPictures } from "pictures.js";
import { showScales } from "scales.js";
import { connectSearch } from "search.js";
import { SignalList } from "signal_list.js";
import { notify, showVerdict } from "verdict.js";
import { View } from "view.js";
import { Wave } from "wave.js";

const FEWEST_CYCLES = 48;
/** The first screen has room for this many transactions of one agent. */
const TRANSACTIONS_ACROSS = 6;

/**
 * Opens at the failure, or else in the first transaction, close enough to read.
 * @param {View} view
 * @param {Lane[]} lanes
 */
function open(view, lanes) {
  const firsts = lanes.map((lane) =>
    Array.from({ length: Math.min(lane.count, TRANSACTIONS_ACROSS) }, (_, index) =>
      lane.transaction(index),
    ),
  );
  const busiest = firsts.reduce((best, each) => (each.length > best.length ? each : best), []);
  const first = firsts
    .flat()
    .sort((a, b) => a.start - b.start)
    .find(({ action }) => !action.startsWith("idle"));
  const end = Math.max(...busiest.map(({ start, last }) => last ?? start), 0);
  const isInstant = first !== undefined && first.start === first.last;
  const span = Math.max(
    1.15 * (end - (first?.start ?? end)),
    (isInstant ? 8 : FEWEST_CYCLES) * view.clock.period,
  );
  if (view.failure !== undefined) {
    view.show(view.failure - span * 0.8, span);
    view.go(view.failure);
  } else if (view.clock.exists) {
    view.show((first?.start ?? view.first) - span / 16, span);
    if (first) view.goToCycle(view.clock.cycleAt((first.start + (first.last ?? first.start)) / 2));
  }
  view.followAddress();
}

async function start() {
  const wave = new Wave(JSON.parse(part("#manifest").textContent));
  const [view, { run }] = [new View(wave), wave.manifest];
  showVerdict(wave.manifest, view);
  connectControls(view);
  const list = new SignalList(part("#signals"), wave, view);
  view.paint();

  const cause = run?.failure?.cause ?? "";
  const lanes = await Promise.all(
    (run?.lanes ?? []).map(
      async ([name, address]) => new Lane(name, await wave.unpack(address), view, cause),
    ),
  );
  const timeline = new Pane(part("#lanes"), view);
  timeline.setRows(lanes);
  const visit = (/** @type {import("lane.js").Transaction} */ { lane, start, last }) => {
    const length = Math.min(last ?? view.last, view.last) - start;
    if (start < view.from || start + length > view.from + view.span) {
      const span = Math.max(view.span, length * 1.3);
      view.show(start - (span - length) / 2, span);
    }
    view.go(start);
    timeline.reveal(lane);
  };
  const finder = new Finder(list, lanes, visit);
  connectSearch((query) => finder.find(query));
  showScales(view, lanes);
  open(view, lanes);

  const [hasPictures] = await Promise.all([
    showPictures(part("#pictures"), wave, view),
    list.load(),
  ]);
  part("#lanes").hidden = part("#log").hidden = lanes.length === 0;
  part("aside").hidden = part("#side-splitter").hidden = !hasPictures && lanes.length === 0;
  new Log(part("#log"), lanes, view, visit);
  const blamed = lanes.find((lane) => lane.transaction(lane.count - 1).isBlamed);
  if (blamed) timeline.reveal(blamed);
  view.paint();
  for (const touch of ["pointerup", "keyup", "wheel"])
    addEventListener(touch, () => view.updateAddress());
  document.body.classList.add("ready");
}

start().catch((error) => notify(`The page could not be drawn: ${error}`));
