// A history of directory entries, line by line. Memories are not in a wave, so a picture
// gathers each entry as it is written.

import { leading } from "bisect.js";
import { html } from "dom.js";
import { hex } from "format.js";

const MOST_CHOICES = 400;

/**
 * @template Entry
 * @typedef {{time: number, node: number, entry: Entry}} Write
 */

/**
 * @template Entry
 * @typedef {{home: number, offset: number, writes: Write<Entry>[]}} Line
 */

/** @template Entry */
export class Lines {
  /** @type {Map<string, Line<Entry>>} By name. */
  #lines = new Map();
  /** @type {{time: number, name: string}[]} */
  #touches = [];
  choice = html("select", { "aria-label": "Line" });

  /** @param {import("machines/machine.js").Probe} reset It clears every entry. */
  constructor(reset) {
    this.reset = reset;
  }

  /**
   * @param {number} home
   * @param {number} offset In bytes, as scenarios have it.
   * @param {Write<Entry>} write
   */
  add(home, offset, write) {
    const name = `home ${home}, 0x${hex(offset)}`;
    const line = this.#lines.get(name) ?? { home, offset, writes: [] };
    this.#lines.set(name, line);
    line.writes.push(write);
    this.#touches.push({ time: write.time, name });
  }

  /** Call it after the last `add`. */
  close() {
    const lines = [...this.#lines].sort(([, a], [, b]) => b.writes.length - a.writes.length);
    for (const writes of [this.#touches, ...lines.map(([, line]) => line.writes)])
      writes.sort((a, b) => a.time - b.time);
    const busiest = lines
      .slice(0, MOST_CHOICES)
      .sort(([, a], [, b]) => a.home - b.home || a.offset - b.offset);
    this.choice.append(
      html("option", { value: "" }),
      ...busiest.map(([name]) => html("option", {}, name)),
    );
  }

  /**
   * The chosen line, or the one that was last written, with each node's latest write to it.
   * @param {number} time
   */
  at(time) {
    const touches = this.#touches;
    const latest =
      touches[Math.max(leading(touches.length, (it) => touches[it].time <= time) - 1, 0)]?.name;
    this.choice.options[0].text = latest ? `latest: ${latest}` : "no line is used";
    const line = this.#lines.get(this.choice.value || latest);
    /** @type {Map<number, Write<Entry>>} */
    const writes = new Map();
    const { changes } = this.reset;
    const cleared = changes.times[changes.indexAt(time)] ?? 0;
    for (const write of line?.writes ?? []) {
      if (write.time > time) break;
      if (write.time >= cleared) writes.set(write.node, write);
    }
    return { home: line?.home, writes };
  }
}
