// A canvas with time along it, for one frame.

export const ROW = 22;
const LETTER = 6.7;
/** Changes that are closer than this many pixels are drawn as one block. */
const DENSE = 2.5;

export class Plot {
  #style = getComputedStyle(document.body);
  /** @type {Record<string, string>} */
  #colours = {};

  /**
   * Clears the canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {{from: number, span: number}} stretch
   */
  constructor(canvas, { from, span }) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.from = from;
    this.span = span;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `11px ${this.colour("mono")}`;
    this.pen.textBaseline = "middle";
  }

  /** @param {string} name A variable of `theme.css`. */
  colour(name) {
    return (this.#colours[name] ??= this.#style.getPropertyValue(`--${name}`));
  }

  /**
   * Times that are off screen stay just beyond the edge.
   * @param {number} time
   */
  x(time) {
    return Math.round(
      Math.max(-8, Math.min(((time - this.from) / this.span) * this.width, this.width + 8)),
    );
  }

  /**
   * @param {string} colour
   * @param {[number, number, number, number]} box Left, top, width and height.
   */
  fill(colour, ...box) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(...box);
  }

  /**
   * Fills and outlines the pen's path.
   * @param {string} inside
   * @param {string} edge
   */
  shape(inside, edge) {
    this.pen.fillStyle = this.colour(inside);
    this.pen.strokeStyle = this.colour(edge);
    this.pen.fill();
    this.pen.stroke();
  }

  /**
   * Writes as much of a text as fits on screen between `left` and `right`.
   * @param {string} colour
   * @param {() => string} text
   * @param {[number, number, number]} place Left, right and middle.
   */
  write(colour, text, ...[left, right, y]) {
    [left, right] = [Math.max(left, 0), Math.min(right, this.width)];
    const room = Math.floor((right - left - 5) / LETTER);
    if (room < 1) return;
    const whole = text();
    // One letter tells states apart, but one digit would be another number.
    const cut =
      room > 2
        ? `${whole.slice(0, room - 1)}…`
        : (whole.slice(0, room).match(/^[a-z]+/i)?.[0] ?? "");
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillText(whole.length > room ? cut : whole, left + 4, y + 0.5);
  }

  /**
   * Visits what is on screen of a history, at a cost that follows the pixels and not the changes.
   * @param {import("changes.js").Changes} changes
   * @param {(index: number, left: number, right: number) => void} clear
   * @param {(index: number, left: number, right: number) => void} dense
   */
  walk(changes, clear, dense) {
    const { times } = changes;
    const blur = (DENSE * this.span) / this.width;
    for (
      let index = Math.max(changes.indexAt(this.from), 0);
      times[index] <= this.from + this.span;
    ) {
      const [time, next] = [times[index], times[index + 1] ?? Infinity];
      const after =
        next - time < blur ? Math.max(changes.indexAt(time + blur), index + 1) : index + 1;
      (next - time < blur ? dense : clear)(index, this.x(time), this.x(times[after] ?? Infinity));
      index = after;
    }
  }

  /**
   * Round cycles that are far enough apart for their labels, each with its place.
   * @param {import("clock.js").Clock} clock
   */
  *ticks(clock) {
    const [first, last] = [this.from, this.from + this.span].map((time) => clock.cycleAt(time));
    const room = clock.exists ? String(last).length * LETTER + 14 : 120;
    const least = Math.max(((last - first) * room) / this.width, 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    for (
      let cycle = Math.ceil(first / step) * step, count = 0;
      cycle <= last && count < 999;
      cycle += step, count++
    ) {
      yield { cycle, x: this.x(clock.startOf(cycle)) };
    }
  }

  /**
   * The failing cycle and the cursor's.
   * @param {import("view.js").View} view
   */
  marks({ clock, cursor, cycle, failure }) {
    if (failure !== undefined) this.fill("bad", this.x(failure), 0, 2, this.height);
    if (clock.exists) {
      const [left, right] = [cycle, cycle + 1].map((it) => this.x(clock.startOf(it)));
      this.fill("cursor-fill", left, 0, right - left, this.height);
    }
    if (cursor !== failure) this.fill("cursor", this.x(cursor), 0, 1, this.height);
  }
}
