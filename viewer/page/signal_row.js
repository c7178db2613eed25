// One variable as a row of the waveform.

import { RADIXES, format } from "format.js";
import { ROW } from "plot.js";
import { shorten } from "wave.js";

/** States that mean that nothing is going on. */
const AT_REST = /^(idle|keep|nobody|none|nothing|silence)$/i;
const HIGH = 4;
const LOW = ROW - 4;

/** @typedef {import("plot.js").Plot} Plot */

export class SignalRow {
  #radix = 0;
  #isLoading = false;
  /** @type {(() => void) | undefined} */
  toggle;
  /** @type {(() => void) | undefined} */
  remove;
  /** @type {SignalRow[] | undefined} */
  #fieldRows;

  /**
   * @param {import("wave.js").Wave} wave
   * @param {import("view.js").View} view
   * @param {import("wave.js").Variable} variable
   * @param {string} name
   */
  constructor(wave, view, variable, name, style = "") {
    this.wave = wave;
    this.view = view;
    this.variable = variable;
    this.name = name;
    this.style = style;
    this.title = variable.width > 1 ? `${variable.path}, ${variable.width} bits` : variable.path;
    this.fields = wave.fieldsOf(variable);
    this.isOpen = this.fields.length > 0 ? false : undefined;
  }

  get fieldRows() {
    const { wave, view, variable } = this;
    return (this.#fieldRows ??= this.fields.map(
      (field) => new SignalRow(wave, view, field, shorten(field.path, variable.path), "field"),
    ));
  }

  load() {
    return this.wave.load([this.variable, ...this.fields]);
  }

  changes() {
    return this.wave.changes(this.variable);
  }

  nextRadix() {
    this.#radix = (this.#radix + 1) % RADIXES.length;
  }

  /**
   * A struct reads as its first state, and then whatever else in it is not at rest or zero.
   * @param {number} time
   */
  textAt(time) {
    const [value, radix] = [this.changes()?.at(time), RADIXES[this.#radix]];
    if (this.fields.length === 0 || radix === "binary") return format(value, this.variable, radix);
    /** @type {string[][]} */
    const [states, flags, numbers] = [[], [], []];
    for (const field of this.fields) {
      const [value, name] = [
        this.wave.changes(field)?.at(time),
        shorten(field.path, this.variable.path),
      ];
      if (field.kind === "text" && states.length === 0) states.push(format(value, field));
      else if (field.kind === "text")
        states.push(AT_REST.test(String(value)) ? "" : `${name}=${value}`);
      else if (value === 1n && field.width === 1) flags.push(name);
      else if (value) numbers.push(`${name}=${format(value, field, radix)}`);
    }
    return (
      [...states, ...numbers, ...flags].filter(Boolean).join(" ") || format(value, this.variable)
    );
  }

  /**
   * @param {Plot} plot
   * @param {number} top
   */
  draw(plot, top) {
    const changes = this.changes();
    if (!this.#isLoading) this.load().then(() => this.view.refresh());
    this.#isLoading = true;
    if (!changes) return;
    const { kind, width } = this.variable;
    const isLevel = kind === "bits" && width === 1;
    /** @type {(index: number, left: number, right: number) => void} */
    const clear = (index, left, right) => {
      const value = changes.value(index);
      if (kind === "event") plot.fill("wire", left, top + HIGH, 2, LOW - HIGH);
      else if (isLevel && typeof value === "bigint")
        level(plot, top, [left, right], value > 0n, index > 0);
      else {
        cell(plot, top, [left, right], colours(kind, value));
        plot.write(
          value === 0n ? "faint" : "ink",
          () => this.textAt(changes.times[index]),
          left,
          right,
          top + ROW / 2,
        );
      }
    };
    plot.walk(changes, clear, (_, left, right) => {
      plot.pen.globalAlpha = 0.55;
      plot.fill(
        isLevel ? "wire" : "bus",
        left,
        top + HIGH,
        Math.max(right - left, 1),
        LOW - HIGH + 1,
      );
      plot.pen.globalAlpha = 1;
    });
  }
}

/**
 * A state keeps its tint wherever it shows, and what is at rest has none.
 * @param {import("types.js").Kind} kind
 * @param {import("changes.js").Value} value
 * @returns {[string, string]} The inside and the edge.
 */
function colours(kind, value) {
  if (typeof value !== "string") return value ? ["bus-fill", "bus"] : ["paper", "rule"];
  if (kind === "bits") return /^z+$/.test(value) ? ["warn-fill", "warn"] : ["bad-fill", "bad"];
  if (kind === "real") return ["bus-fill", "bus"];
  if (AT_REST.test(value)) return ["paper", "rule"];
  const sum = [...value.slice(0, 32)].reduce(
    (sum, letter) => (sum * 7 + letter.charCodeAt(0)) & 0xffff,
    0,
  );
  return [`tint-${sum % 6}`, "bus"];
}

/**
 * @param {Plot} plot
 * @param {number} top
 * @param {[number, number]} ends
 * @param {boolean} isHigh
 * @param {boolean} hasEdge
 */
function level(plot, top, [left, right], isHigh, hasEdge) {
  if (isHigh) plot.fill("wire-fill", left, top + HIGH, right - left, LOW - HIGH + 1);
  plot.fill("wire", left, top + (isHigh ? HIGH : LOW), right - left, 1);
  if (hasEdge) plot.fill("wire", left, top + HIGH, 1, LOW - HIGH + 1);
}

/**
 * @param {Plot} plot
 * @param {number} top
 * @param {[number, number]} ends
 * @param {[string, string]} colours
 */
function cell(plot, top, [left, right], colours) {
  const slope = Math.min(2, (right - left) / 2);
  const corners = [
    [left, ROW / 2],
    [left + slope, HIGH],
    [right - slope, HIGH],
    [right, ROW / 2],
    [right - slope, LOW],
    [left + slope, LOW],
  ];
  plot.pen.beginPath();
  for (const [x, y] of corners) plot.pen.lineTo(x + 0.5, top + y + 0.5);
  plot.pen.closePath();
  plot.shape(...colours);
}
