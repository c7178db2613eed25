// The signals that the waveform shows, in groups that fold.

import { Pane } from "pane.js";
import { ROW } from "plot.js";
import { SignalRow } from "signal_row.js";
import { shorten } from "wave.js";

/** @typedef {{name: string, isOpen: boolean, rows: SignalRow[]}} Group */

export class SignalList {
  /** @type {Group[]} */
  #groups = [];

  /**
   * @param {HTMLElement} frame
   * @param {import("wave.js").Wave} wave
   * @param {import("view.js").View} view
   */
  constructor(frame, wave, view) {
    /** @type {import("wave.js").Wave} */
    this.wave = wave;
    this.view = view;
    this.pane = new Pane(frame, view);
    for (const [name, variables] of wave.manifest.groups) {
      const group = { name, isOpen: true, rows: [] };
      this.#groups.push(group);
      for (const index of variables) this.#append(group, wave.variable(index));
    }
    this.#arrange();
  }

  get rows() {
    return this.#groups.flatMap((group) => group.rows);
  }

  /** Loads the rows that fit a first screen. */
  async load() {
    await Promise.all(this.rows.slice(0, innerHeight / ROW).map((row) => row.load()));
  }

  /**
   * Adds variables at the top, unless they are there already, and shows the last of them.
   * @param {import("wave.js").Variable[]} variables
   */
  add(variables) {
    let group = this.#groups.find(({ name }) => name === "added");
    if (!group) this.#groups.unshift((group = { name: "added", isOpen: true, rows: [] }));
    const known = new Map(this.rows.map((row) => [row.variable.path, row]));
    const rows = variables.map(
      (variable) => known.get(variable.path) ?? this.#append(group, variable),
    );
    this.reveal(rows[rows.length - 1]);
  }

  /** @param {SignalRow} row */
  reveal(row) {
    for (const group of this.#groups) group.isOpen ||= group.rows.includes(row);
    this.#arrange();
    this.pane.reveal(row);
  }

  /**
   * @param {Group} group
   * @param {import("wave.js").Variable} variable
   * @returns {SignalRow}
   */
  #append(group, variable) {
    const prefix = group.name.replace(/^failure in /, "");
    const inGroup = shorten(variable.path, prefix);
    const name =
      inGroup !== variable.path
        ? inGroup
        : shorten(shorten(variable.path, this.wave.manifest.root), prefix);
    const row = new SignalRow(this.wave, this.view, variable, name);
    row.toggle = this.#after(() => (row.isOpen = !row.isOpen));
    row.remove = this.#after(() => group.rows.splice(group.rows.indexOf(row), 1));
    group.rows.push(row);
    return row;
  }

  /** @param {() => void} change */
  #after(change) {
    return () => {
      change();
      this.#arrange();
    };
  }

  #arrange() {
    this.#groups = this.#groups.filter((group) => group.rows.length > 0);
    const rows = this.#groups.flatMap((group) => {
      /** @type {import("pane.js").Row} */
      const heading = {
        name: group.name || "signals",
        style: "heading",
        isOpen: group.isOpen,
        toggle: this.#after(() => (group.isOpen = !group.isOpen)),
        remove: this.#after(() => (group.rows = [])),
        draw: (plot, top) => plot.fill("panel", 0, top, plot.width, ROW),
      };
      const withFields = (/** @type {SignalRow} */ row) =>
        row.isOpen ? [row, ...row.fieldRows] : [row];
      return [heading, ...(group.isOpen ? group.rows.flatMap(withFields) : [])];
    });
    this.pane.setRows(rows);
  }
}
