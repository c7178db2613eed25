// A machine's parameters and signals, for a picture of it.

/** The wave lacks what the message names. */
export class Absent extends Error {}

/** A signal, which can be read once the machine is loaded. */
export class Probe {
  /**
   * @param {import("wave.js").Wave} wave
   * @param {import("wave.js").Variable} variable
   */
  constructor(wave, variable) {
    this.wave = wave;
    this.variable = variable;
  }

  get changes() {
    return /** @type {import("changes.js").Changes} */ (this.wave.changes(this.variable));
  }

  /** @param {number} time */
  number(time) {
    return this.changes.numberAt(time);
  }

  /**
   * @param {number} time
   * @param {number} place
   */
  bit(time, place = 0) {
    return ((this.number(time) >> place) & 1) === 1;
  }

  /** @param {number} time */
  state(time) {
    return String(this.changes.at(time));
  }

  /** The start of every cycle in which it is not zero. */
  *pulses() {
    const { changes, wave } = this;
    for (const [index, time] of changes.times.entries()) {
      if (!changes.value(index)) continue;
      const end = changes.times[index + 1] ?? wave.manifest.end;
      for (let now = time; now < end; now += wave.clock.period) yield now;
    }
  }
}

export class Machine {
  /** @type {import("wave.js").Variable[]} */
  #needed = [];
  /** @type {Map<string, Map<string, import("wave.js").Variable>>} */
  #byScope = new Map();

  /** @param {import("wave.js").Wave} wave */
  constructor(wave) {
    this.wave = wave;
    this.period = wave.clock.period;
    const settings = wave.manifest.run?.design.split(" ").slice(1) ?? [];
    /** @type {Record<string, number>} */
    this.parameters = Object.fromEntries(
      settings.map((it) => it.split("=")).map(([key, value]) => [key, Number(value)]),
    );
  }

  /**
   * The first scope whose path ends like this. A soak design has the machine further down.
   * @param {string} ending
   */
  scope(ending, within = "") {
    const found = this.wave.manifest.scopes.find(
      (path) => path.startsWith(within) && path.endsWith(`.${ending}`),
    );
    if (found === undefined) throw new Absent(`the scope ${within}…${ending}`);
    return found;
  }

  /**
   * The scopes `NAME_0`, `NAME_1` and so on, beside the first that is so called.
   * @param {string} name
   */
  row(name, within = "") {
    const stem = this.scope(`${name}_0`, within).slice(0, -1);
    const scopes = [];
    while (this.wave.scopes.has(stem + scopes.length)) scopes.push(stem + scopes.length);
    return scopes;
  }

  /** @param {string} path */
  #variable(path) {
    const scope = path.slice(0, path.lastIndexOf("."));
    const known =
      this.#byScope.get(scope) ?? new Map(this.wave.variablesIn(scope).map((it) => [it.path, it]));
    this.#byScope.set(scope, known);
    return known.get(path);
  }

  /**
   * How many signals there are of a numbered kind.
   * @param {(index: number) => string} path
   */
  count(path) {
    let count = 0;
    while (this.#variable(path(count))) count++;
    return count;
  }

  /** @param {string} path */
  probe(path) {
    const variable = this.#variable(path);
    if (!variable) throw new Absent(`the signal ${path}`);
    this.#needed.push(variable);
    return new Probe(this.wave, variable);
  }

  /**
   * @template {string} Key
   * @param {string} prefix
   * @param {Record<Key, string>} names
   */
  probes(prefix, names) {
    const entries = Object.entries(names).map(([key, name]) => [key, this.probe(prefix + name)]);
    return /** @type {Record<Key, Probe>} */ (Object.fromEntries(entries));
  }

  /**
   * A memory's state before the wave has a write to it, which a wave that starts late cannot tell.
   * @param {string} afterReset
   */
  unwritten(afterReset) {
    return this.wave.manifest.start > 0 ? "?" : afterReset;
  }

  load() {
    return this.wave.load(this.#needed);
  }
}
