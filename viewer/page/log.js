// The transactions around the cursor, as a table that follows it.

import { leading } from "bisect.js";
import { html } from "dom.js";
import { summary } from "lane.js";

/** The table holds about this many on each side of the cursor. */
const REACH = 150;

/** @typedef {import("lane.js").Transaction} Transaction */

export class Log {
  /** @type {[Transaction, HTMLElement][]} */
  #entries = [];
  #body = html("tbody");
  /** The times for which the table is complete. */
  #covered = [Infinity, -Infinity];
  #cursor = NaN;

  /**
   * @param {HTMLElement} frame
   * @param {import("lane.js").Lane[]} lanes
   * @param {import("view.js").View} view
   * @param {(transaction: Transaction) => void} visit
   */
  constructor(frame, lanes, view, visit) {
    this.lanes = lanes;
    this.view = view;
    this.visit = visit;
    const heads = ["#", "agent", "transaction", "start", "cycles"].map((name) =>
      html("th", {}, name),
    );
    frame.append(html("table", {}, html("thead", {}, html("tr", {}, ...heads)), this.#body));
    view.watch(() => this.#follow());
  }

  /**
   * How many transactions have started by a time.
   * @param {number} time
   */
  #rank(time) {
    return this.lanes.reduce((sum, lane) => sum + lane.starts.indexAt(time) + 1, 0);
  }

  #fill() {
    const { cursor, last } = this.view;
    const [from, to] = [-REACH, REACH].map((more) => {
      const wanted = this.#rank(cursor) + more;
      return leading(last + 1, (time) => this.#rank(time) < wanted);
    });
    this.#covered = [from, to];
    const transactions = this.lanes.flatMap((lane) => {
      const [first, end] = [lane.starts.indexAt(from - 0.5), lane.starts.indexAt(to) + 1];
      const all = Array.from(
        { length: Math.min(end - Math.max(first, 0), 4 * REACH) },
        (_, place) => lane.transaction(Math.max(first, 0) + place),
      );
      return all.filter((it) => lane.endOf(it) > from);
    });
    transactions.sort((a, b) => a.start - b.start || Number(a.number) - Number(b.number));
    this.#entries = transactions.map((it) => [it, this.#row(it)]);
    this.#body.replaceChildren();
    for (const [, row] of this.#entries) this.#body.append(row);
  }

  /** @param {Transaction} transaction */
  #row(transaction) {
    const { lane, number, start, last, notes, isBlamed } = transaction;
    const [first, end] = [start, last ?? start].map((time) => this.view.clock.cycleAt(time));
    const figure = (/** @type {string | number} */ text) =>
      html("td", { class: "number" }, String(text));
    return html(
      "tr",
      { class: isBlamed && "blamed", click: () => this.visit(transaction) },
      figure(number),
      html("td", {}, lane.name),
      html("td", {}, summary(transaction), html("small", {}, notes)),
      figure(first),
      figure(last === null ? "–" : end - first),
    );
  }

  #follow() {
    const { cursor } = this.view;
    if (cursor === this.#cursor) return;
    this.#cursor = cursor;
    if (cursor < this.#covered[0] || cursor > this.#covered[1]) this.#fill();
    const live = this.#entries.filter(([it, row]) =>
      row.classList.toggle("live", it.start <= cursor && cursor < it.lane.endOf(it)),
    );
    const latest = this.#entries.findLast(([it]) => it.start <= cursor)?.[0].start;
    const nearest =
      live.find(([it]) => it.isBlamed) ?? this.#entries.find(([it]) => it.start === latest);
    if (!this.#body.matches(":hover")) nearest?.[1].scrollIntoView({ block: "nearest" });
  }
}
