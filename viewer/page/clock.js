// Cycles and times. In a wave with no clock, each unit of time counts as a cycle.

import { leading } from "bisect.js";

const UNITS = ["s", "ms", "µs", "ns", "ps", "fs", "as", "zs"];

export class Clock {
  /** @param {import("types.js").Manifest} manifest */
  constructor({ clock, unit }) {
    this.exists = clock !== null;
    this.runs = clock?.runs ?? [{ cycle: 0, time: 0, period: 1, count: Infinity }];
    this.unit = unit;
    /** The length of most cycles. */
    this.period = this.runs.reduce((best, run) => (run.count >= best.count ? run : best)).period;
  }

  /** @param {(run: import("types.js").ClockRun) => boolean} hasBegun */
  #run(hasBegun) {
    const begun = leading(this.runs.length, (index) => hasBegun(this.runs[index]));
    return this.runs[Math.max(begun - 1, 0)];
  }

  /** @param {number} time */
  cycleAt(time) {
    const run = this.#run((run) => run.time <= time);
    return run.cycle + Math.min(Math.floor((time - run.time) / run.period), run.count - 1);
  }

  /** @param {number} cycle */
  startOf(cycle) {
    const run = this.#run((run) => run.cycle <= cycle);
    return run.time + (cycle - run.cycle) * run.period;
  }

  /**
   * A time in the largest unit that keeps it whole.
   * @param {number} time
   */
  showTime(time) {
    if (!this.unit) return time.toLocaleString("en");
    let [amount, place] = [time * this.unit[0], -this.unit[1] / 3];
    for (; amount !== 0 && amount % 1000 === 0 && place > 0; place--) amount /= 1000;
    return `${amount.toLocaleString("en")} ${UNITS[place]}`;
  }

  /**
   * What a ruler says at the start of a cycle.
   * @param {number} cycle
   */
  showCycle(cycle) {
    return this.exists ? String(cycle) : this.showTime(cycle);
  }
}
