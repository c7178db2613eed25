// What is on screen: a stretch of time and a cursor. The address keeps both, for links.

const NARROWEST_CYCLES = 4;

export class View {
  /** @type {(() => void)[]} */
  #painters = [];
  #isDue = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #addressTimer;
  /** @type {import("pane.js").Row | undefined} The row that Shift and the arrows follow. */
  chosen;

  /** @param {import("wave.js").Wave} wave */
  constructor({ manifest, clock }) {
    this.clock = clock;
    this.first = manifest.start;
    // Other simulators may change values at the very last time, which needs some room.
    this.last = Math.max(manifest.end - (manifest.run ? 1 : 0), manifest.start);
    const margin = manifest.run
      ? 1
      : Math.max(
          1,
          Math.min((this.last - this.first) / 50, clock.exists ? clock.period : Infinity),
        );
    this.length = this.last + margin - this.first;
    this.from = this.cursor = this.first;
    this.span = this.length;
    const failure = manifest.run?.failure;
    this.failure = failure ? clock.startOf(failure.cycle) : undefined;
    addEventListener("hashchange", () => this.followAddress());
  }

  /** @param {() => void} painter Runs after every change, at most once a frame. */
  watch(painter) {
    this.#painters.push(painter);
    this.refresh();
  }

  refresh() {
    if (!this.#isDue) requestAnimationFrame(() => this.paint());
    this.#isDue = true;
  }

  paint() {
    this.#isDue = false;
    for (const painter of this.#painters) painter();
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  show(from, span = this.span) {
    this.span = this.#legal(span);
    this.from = Math.max(this.first, Math.min(from, this.first + this.length - this.span));
    this.refresh();
  }

  /** @param {number} span */
  #legal(span) {
    const narrowest = Math.min(NARROWEST_CYCLES * this.clock.period, 16);
    return Math.min(Math.max(span, narrowest), this.length);
  }

  /**
   * @param {number} factor Below 1 to zoom in.
   * @param {number} [still] The time that keeps its place; the cursor, if it is on screen.
   */
  zoom(factor, still) {
    still ??= this.#isShown(this.cursor) ? this.cursor : this.from + this.span / 2;
    const span = this.#legal(this.span * factor);
    this.show(still - ((still - this.from) * span) / this.span, span);
  }

  /** @param {number} time */
  #isShown(time) {
    return time >= this.from && time < this.from + this.span;
  }

  /**
   * Moves the cursor, and the view with it if need be.
   * @param {number} time
   */
  go(time) {
    this.cursor = Math.max(this.first, Math.min(Math.floor(time), this.last));
    if (!this.#isShown(this.cursor)) this.show(this.cursor - this.span / 3);
    this.refresh();
  }

  get cycle() {
    return this.clock.cycleAt(this.cursor);
  }

  /** @param {number} cycle */
  goToCycle(cycle) {
    this.go(this.clock.startOf(cycle));
  }

  /** Takes `#cycle=N&from=N&to=N`, any of which may be left out. */
  followAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const [cycle, from, to] = ["cycle", "from", "to"].map((key) => parseInt(given.get(key) ?? ""));
    const start = Number.isFinite(from) ? this.clock.startOf(from) : undefined;
    if (Number.isFinite(cycle)) this.goToCycle(cycle);
    if (start !== undefined)
      this.show(start, to >= from ? this.clock.startOf(to + 1) - start : this.span);
  }

  /** Browsers limit how often the address may change, so this waits for a pause. */
  updateAddress() {
    clearTimeout(this.#addressTimer);
    const [from, to] = [this.from, this.from + this.span - 1].map((time) =>
      this.clock.cycleAt(time),
    );
    const address = `#cycle=${this.cycle}&from=${from}&to=${to}`;
    this.#addressTimer = setTimeout(() => history.replaceState(null, "", address), 400);
  }
}
