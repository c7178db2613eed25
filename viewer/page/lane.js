// One agent's transactions, and their row of the timeline.

import { ROW } from "plot.js";

/**
 * @typedef {object} Transaction
 * @property {Lane} lane
 * @property {string} number Its line in the scenario, or its place in random traffic.
 * @property {string} action
 * @property {number} start
 * @property {?number} last The start of its last cycle, if the wave has that.
 * @property {?string} result
 * @property {string} notes
 * @property {boolean} isBlamed The failure names it, or came in the cycle that ended it.
 */

/** The commonest verbs have their tints on every page, and the others as they come. */
const tints = new Map([
  ["read", 0],
  ["write", 1],
]);

/** @param {Transaction} transaction */
export function summary({ action, result }) {
  return result === "ok" ? action : `${action} → ${result ?? "unfinished"}`;
}

/** @param {Transaction} transaction */
function tint({ action, result, isBlamed }) {
  const verb = action.split(" ")[0];
  if (isBlamed || result === "error") return "bad-fill";
  if (verb === "idle") return "panel";
  if (!tints.has(verb)) tints.set(verb, 2 + ((tints.size - 2) % 4));
  return `tint-${tints.get(verb)}`;
}

export class Lane {
  /**
   * @param {string} name
   * @param {import("changes.js").Changes} starts Each transaction's details, as JSON.
   * @param {import("view.js").View} view
   * @param {string} cause The run's failure, if it had one.
   */
  constructor(name, starts, view, cause) {
    this.name = name;
    this.starts = starts;
    this.view = view;
    this.cause = cause;
    this.count = starts.times.length;
  }

  changes() {
    return this.starts;
  }

  /**
   * @param {number} index
   * @returns {Transaction}
   */
  transaction(index) {
    const [number, action, length, result, notes] = JSON.parse(String(this.starts.value(index)));
    const [start, { failure }, { cause }] = [this.starts.times[index], this.view, this];
    const last = length === null ? null : start + length;
    const isLive = failure !== undefined && start <= failure && (last ?? failure) >= failure;
    const isNamed = cause.includes("`" + this.name)
      ? cause.includes(`\`${this.name} ${action}\``)
      : cause.split(/[ :,']/).includes(this.name);
    return {
      lane: this,
      number,
      action,
      start,
      last,
      result,
      notes: notes.replaceAll(" # ", "; "),
      isBlamed: isLive && isNamed,
    };
  }

  /** @param {Transaction} transaction */
  endOf({ last }) {
    return last === null ? Infinity : last + this.view.clock.period;
  }

  /**
   * The transactions that start in one cycle share it, for those that take no time.
   * @param {number} index
   * @returns {[number, number]} The first of them, and the one after the last.
   */
  #company(index) {
    const time = this.starts.times[index];
    return [this.starts.indexAt(time - 0.5) + 1, this.starts.indexAt(time) + 1];
  }

  /** @param {number} time */
  textAt(time) {
    const index = this.starts.indexAt(time);
    if (index < 0) return "";
    const [first, end] = this.#company(index);
    const all = Array.from({ length: Math.min(end - first, 50) }, (_, place) =>
      this.transaction(first + place),
    );
    const live = all.filter((it) => time < this.endOf(it));
    return live.map((it) => summary(it) + (it.notes && ` (${it.notes})`)).join("; ");
  }

  /**
   * @param {import("plot.js").Plot} plot
   * @param {number} top
   */
  draw(plot, top) {
    const { period } = this.view.clock;
    /** @type {(index: number, left: number, right: number) => void} */
    const bar = (index, _, next) => {
      const [[first, end], transaction] = [this.#company(index), this.transaction(index)];
      const share = (/** @type {number} */ place) =>
        plot.x(transaction.start + ((place - first) * period) / (end - first));
      const left = share(index);
      const right =
        index + 1 < end ? share(index + 1) : Math.min(plot.x(this.endOf(transaction)), next);
      if (right - left < 4)
        return plot.fill(
          transaction.isBlamed ? "bad" : "bus",
          left,
          top + 4,
          Math.max(right - left - 1, 1),
          ROW - 8,
        );
      plot.pen.beginPath();
      plot.pen.roundRect(left + 0.5, top + 2.5, right - left - 1, ROW - 5, 3);
      plot.pen.setLineDash(transaction.last === null ? [3, 2] : []);
      plot.shape(tint(transaction), transaction.isBlamed ? "bad" : "bus");
      plot.pen.setLineDash([]);
      const text = () => (transaction.notes && "⚑ ") + summary(transaction);
      plot.write(transaction.isBlamed ? "bad" : "ink", text, left, right, top + ROW / 2);
    };
    plot.walk(this.starts, bar, (index, left, right) => {
      const [first, end] = this.#company(index);
      if ((plot.width / plot.span) * period < 4 * (end - first))
        plot.fill("bus", left, top + 4, Math.max(right - left, 1), ROW - 8);
      else for (let each = index; each < end - 1; each++) bar(each, left, right);
    });
  }
}
