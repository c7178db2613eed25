// The ruler, and above it the whole wave in small.

import { onDrag, part } from "dom.js";
import { Plot } from "plot.js";

/**
 * @param {import("view.js").View} view
 * @param {import("lane.js").Lane[]} lanes
 */
export function showScales(view, lanes) {
  const [ruler, overview] = [part("#ruler"), part("#overview")];
  const share = (/** @type {PointerEvent} */ event) => event.offsetX / ruler.clientWidth;
  onDrag(
    ruler,
    () => (event) => view.go(view.from + Math.max(0, Math.min(share(event), 0.999)) * view.span),
  );
  onDrag(
    overview,
    () => (event) => view.show(view.first + share(event) * view.length - view.span / 2),
  );
  /** @type {number[]} */
  let loads = [];
  view.watch(() => {
    paintRuler(new Plot(ruler, view), view);
    const plot = new Plot(overview, { from: view.first, span: view.length });
    const bins = Math.ceil(plot.width / 3);
    if (loads.length !== bins) loads = activity(view, lanes, bins);
    paintOverview(plot, view, loads);
    const [first, last] = [view.from, view.from + view.span - 1].map((time) =>
      view.clock.cycleAt(Math.min(time, view.last)),
    );
    part("#span").textContent =
      `${view.clock.exists ? "cycles " : ""}${view.clock.showCycle(first)} to ${view.clock.showCycle(last)}`;
  });
}

/**
 * The transactions that start in each of so many equal parts of the wave.
 * @param {import("view.js").View} view
 * @param {import("lane.js").Lane[]} lanes
 * @param {number} bins
 */
function activity({ first, length }, lanes, bins) {
  const loads = new Array(bins).fill(0);
  for (const { starts } of lanes) {
    for (const time of starts.times) loads[Math.floor(((time - first) / length) * bins)]++;
  }
  return loads.slice(0, bins);
}

/**
 * @param {Plot} plot
 * @param {import("view.js").View} view
 */
function paintRuler(plot, view) {
  for (const { cycle, x } of plot.ticks(view.clock)) {
    plot.fill("rule", x, 6, 1, plot.height);
    const text = view.clock.showCycle(cycle);
    if (x >= 0 && x + plot.pen.measureText(text).width + 8 < plot.width)
      plot.write("faint", () => text, x - 1, plot.width, 14);
  }
  plot.marks(view);
}

/**
 * @param {Plot} plot
 * @param {import("view.js").View} view
 * @param {number[]} loads
 */
function paintOverview(plot, view, loads) {
  plot.fill("grid", 0, 0, plot.width, plot.height);
  const most = Math.max(...loads, 1);
  loads.forEach((load, bin) => {
    const height = load && 3 + (8 * load) / most;
    plot.fill("bus", 3 * bin, plot.height - height, 2, height);
  });
  const left = Math.min(plot.x(view.from), plot.width - 4);
  plot.pen.beginPath();
  plot.pen.rect(
    left + 0.5,
    0.5,
    Math.max(plot.x(view.from + view.span) - left - 1, 3),
    plot.height - 1,
  );
  plot.shape("cursor-fill", "cursor");
  plot.fill("cursor", plot.x(view.cursor), 0, 1, plot.height);
  if (view.failure !== undefined)
    plot.fill("bad", Math.min(plot.x(view.failure), plot.width - 3), 0, 3, plot.height);
}
