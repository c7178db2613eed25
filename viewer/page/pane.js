// A scrolling list of rows, each a label and a strip of one canvas. Only what shows is drawn.

import { html, onDrag } from "dom.js";
import { Plot, ROW } from "plot.js";

const SNAP_PIXELS = 4;
const DRAG_PIXELS = 4;

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} [title]
 * @property {string} [style] A class for its label.
 * @property {boolean} [isOpen] Set if it has rows of its own.
 * @property {() => void} [toggle]
 * @property {() => void} [remove]
 * @property {() => void} [nextRadix]
 * @property {() => import("changes.js").Changes | undefined} [changes]
 * @property {(time: number) => string} [textAt]
 * @property {(plot: Plot, top: number) => void} draw
 */

export class Pane {
  /** @type {Row[]} */
  rows = [];
  /** @type {Map<Row, HTMLElement>} */
  #labels = new Map();
  #canvas = html("canvas");
  #sheet = html("div", { class: "sheet" }, this.#canvas);

  /**
   * @param {HTMLElement} frame
   * @param {import("view.js").View} view
   */
  constructor(frame, view) {
    this.frame = frame;
    this.view = view;
    frame.append(this.#sheet);
    frame.addEventListener("scroll", () => view.refresh());
    new ResizeObserver(() => view.refresh()).observe(frame);
    this.#canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#canvas.addEventListener("mousemove", (event) => {
      this.#canvas.title = this.#rowAt(event)?.textAt?.(this.#timeAt(event)) ?? "";
    });
    onDrag(this.#canvas, (press) => this.#press(press));
    view.watch(() => this.#paint());
  }

  /** @param {Row[]} rows */
  setRows(rows) {
    this.rows = rows;
    this.#sheet.style.height = `${rows.length * ROW}px`;
    this.#labels.forEach((label) => label.remove());
    this.#labels.clear();
    this.view.refresh();
  }

  /**
   * Chooses a row, and scrolls to it if it is out of sight.
   * @param {Row} row
   */
  reveal(row) {
    const [top, { scrollTop, clientHeight }] = [this.rows.indexOf(row) * ROW, this.frame];
    if (top < scrollTop || top + ROW > scrollTop + clientHeight)
      this.frame.scrollTop = top - clientHeight / 2;
    this.view.chosen = row;
    this.view.refresh();
  }

  /** @param {number} pixels */
  #duration(pixels) {
    return (pixels * this.view.span) / this.#canvas.clientWidth;
  }

  /** @param {MouseEvent} event */
  #timeAt(event) {
    return this.view.from + this.#duration(event.offsetX);
  }

  /** @param {MouseEvent} event */
  #rowAt(event) {
    return this.rows.at(Math.floor((event.offsetY + this.frame.scrollTop) / ROW));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const across = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    if (event.ctrlKey || event.metaKey) {
      this.view.zoom(1.006 ** Math.max(-50, Math.min(event.deltaY, 50)), this.#timeAt(event));
    } else if (event.shiftKey || Math.abs(across) > Math.abs(event.deltaY)) {
      this.view.show(this.view.from + this.#duration(across));
    } else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const { from } = this.view;
    let isDrag = false;
    return (/** @type {PointerEvent} */ event, /** @type {boolean} */ isLast) => {
      isDrag ||= Math.abs(event.clientX - press.clientX) > DRAG_PIXELS;
      if (isDrag) this.view.show(from - this.#duration(event.clientX - press.clientX));
      else if (isLast) this.#click(event);
    };
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const [time, reach] = [this.#timeAt(event), this.#duration(SNAP_PIXELS)];
    this.view.chosen = this.#rowAt(event);
    const changes = this.view.chosen?.changes?.();
    const near = changes?.times[changes.indexAt(time + reach)] ?? -Infinity;
    this.view.go(near >= time - reach ? near : time);
  }

  /** @param {Row} row */
  #label(row) {
    const choose = () => {
      this.view.chosen = row;
      this.view.refresh();
    };
    const toggle = {
      disabled: row.isOpen === undefined,
      title: "Open or close",
      click: () => row.toggle?.(),
    };
    const remove = {
      class: "remove",
      disabled: !row.remove,
      title: "Remove",
      click: () => row.remove?.(),
    };
    return html(
      "div",
      { class: `label ${row.style ?? ""}`, click: choose },
      html("button", toggle, row.isOpen ? "▾" : "▸"),
      html("span", { class: "name", title: row.title ?? row.name }, html("bdi", {}, row.name)),
      html("span", { class: "value", click: () => row.nextRadix?.() }),
      html("button", remove, "×"),
    );
  }

  #paint() {
    const { view, frame } = this;
    this.#canvas.style.height = `${frame.clientHeight}px`;
    const plot = new Plot(this.#canvas, view);
    for (const { x } of plot.ticks(view.clock)) plot.fill("grid", x, 0, 1, plot.height);
    const first = Math.floor(frame.scrollTop / ROW);
    const shown = this.rows.slice(first, first + Math.ceil(plot.height / ROW) + 1);
    for (const [row, label] of this.#labels) {
      if (!shown.includes(row) && this.#labels.delete(row)) label.remove();
    }
    shown.forEach((row, place) => {
      const top = (first + place) * ROW;
      const label = this.#labels.get(row) ?? this.#sheet.appendChild(this.#label(row));
      this.#labels.set(row, label);
      label.style.top = `${top}px`;
      label.classList.toggle("chosen", row === view.chosen);
      const value = /** @type {HTMLElement} */ (label.querySelector(".value"));
      value.textContent = value.title = row.textAt?.(view.cursor) ?? "";
      row.draw(plot, Math.round(top - frame.scrollTop));
    });
    plot.marks(view);
  }
}
