// What a query finds: scopes to browse, signals by name, values of the shown signals, and
// transactions. Every word must match, in any case. Values and transactions come from the cursor
// on, and then from the start.

import { counted, format } from "format.js";
import { summary } from "lane.js";
import { join, shorten } from "wave.js";

const MOST_HITS = 60;
/** The changes that one key press may look through, for values and for transactions. */
const BUDGET = 400_000;

/** @typedef {import("search.js").Section} Section */
/** @typedef {import("search.js").Hit} Hit */

/**
 * A history's places from just after `time`, round to it again, within a budget.
 * @param {import("changes.js").Changes} changes
 * @param {number} time
 * @param {number} budget
 */
function* onwards(changes, time, budget) {
  const [first, count] = [changes.indexAt(time) + 1, changes.times.length];
  for (let step = 0; step < Math.min(count, budget); step++) yield (first + step) % count;
}

export class Finder {
  /** @type {string[] | undefined} Every variable's path from the root, in lower case. */
  #paths;

  /**
   * @param {import("signal_list.js").SignalList} list
   * @param {import("lane.js").Lane[]} lanes
   * @param {(transaction: import("lane.js").Transaction) => void} visit
   */
  constructor(list, lanes, visit) {
    this.list = list;
    this.wave = list.wave;
    this.view = list.view;
    this.lanes = lanes;
    this.visit = visit;
  }

  /**
   * @param {string} query
   * @returns {Promise<Section[]>}
   */
  async find(query) {
    const { root } = this.wave.manifest;
    const scope = query.trim() === "" ? root : join(root, query.trim().slice(0, -1));
    if (query.trim() === "" || (query.trim().endsWith(".") && this.wave.scopes.has(scope)))
      return this.#browse(scope);
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (/** @type {string} */ text) => words.every((word) => text.includes(word));
    const [values, transactions] = [await this.#values(words), this.#transactions(matches)];
    const signals = this.#signals(matches, words);
    // A few of each come first, so that no kind is pushed out of sight.
    return signals[1].length > 0
      ? [
          [values[0], values[1].slice(0, 4)],
          [transactions[0], transactions[1].slice(0, 5)],
          signals,
        ]
      : [values, transactions];
  }

  /** @param {string} path */
  #short(path) {
    return shorten(path, this.wave.manifest.root);
  }

  /**
   * @param {import("wave.js").Variable} variable
   * @returns {Hit}
   */
  #signal(variable, text = this.#short(variable.path)) {
    const remark = variable.kind === "bits" ? counted(variable.width, "bit") : variable.kind;
    return { text, remark, take: () => this.list.add([variable]) };
  }

  /**
   * @param {string} scope
   * @returns {Section[]}
   */
  #browse(scope) {
    const variables = this.wave.variablesIn(scope);
    const structs = new Set(variables.map(({ path }) => path));
    const prefix = scope && `${scope}.`;
    const isChild = (/** @type {string} */ path) =>
      path.startsWith(prefix) && path !== scope && !path.includes(".", prefix.length);
    const children = this.wave.manifest.scopes.filter(
      (path) => isChild(path) && !structs.has(path),
    );
    const all = {
      text: `Add all ${counted(variables.length, "signal")}`,
      take: () => this.list.add(variables),
    };
    return [
      [
        `Scopes in ${scope || "the wave"}`,
        children.slice(0, 500).map((path) => ({
          text: `${path.slice(prefix.length)} ▸`,
          take: () => `${this.#short(path)}.`,
        })),
      ],
      [
        "Signals",
        [
          ...(variables.length > 1 ? [all] : []),
          ...variables.slice(0, 500).map((it) => this.#signal(it, it.name)),
        ],
      ],
    ];
  }

  /**
   * @param {(text: string) => boolean} matches
   * @param {string[]} words
   * @returns {Section}
   */
  #signals(matches, words) {
    const { variables, scopes, root } = this.wave.manifest;
    const paths = (this.#paths ??= variables.map(([scope, name]) =>
      join(scopes[scope], name).toLowerCase(),
    ));
    // The root's name is in every path, so it counts only when it is typed out.
    const skipped = words[0].startsWith(`${root.toLowerCase()}.`) ? 0 : root.length;
    const found = [...paths.keys()].filter((index) => matches(paths[index].slice(skipped)));
    const rank = (/** @type {number} */ index) =>
      paths[index].length + (paths[index].endsWith(`.${words.at(-1)}`) ? 0 : 1000);
    const best = found
      .slice(0, 20_000)
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MOST_HITS);
    const title =
      found.length > best.length
        ? `Signals: ${best.length} of ${found.length}; add a word to narrow them`
        : "Signals";
    return [title, best.map((index) => this.#signal(this.wave.variable(index)))];
  }

  /**
   * The last word is the value, and the others narrow the signals: `phase busy`, `data 0xCAFE`.
   * @param {string[]} words
   * @returns {Promise<Section>}
   */
  async #values(words) {
    const wanted = words[words.length - 1];
    const number = /^(0x[\da-f]+|0b[01]+|\d+)$/.test(wanted) ? BigInt(wanted) : undefined;
    const pairs = this.list.rows.flatMap((row) =>
      [row.variable, ...row.fields].map((variable) => ({ row, variable })),
    );
    const candidates = pairs.filter(
      ({ variable: { path, kind } }) =>
        kind === (number === undefined ? "text" : "bits") &&
        words.slice(0, -1).every((word) => path.toLowerCase().includes(word)),
    );
    await this.wave.load(candidates.map(({ variable }) => variable));
    const hits = [];
    let isPartial = false;
    for (const { row, variable } of candidates) {
      const changes = /** @type {import("changes.js").Changes} */ (this.wave.changes(variable));
      isPartial ||= changes.times.length > BUDGET / candidates.length;
      for (const index of onwards(changes, this.view.cursor, BUDGET / candidates.length)) {
        const [value, time] = [changes.value(index), changes.times[index]];
        if (number === undefined ? !String(value).toLowerCase().includes(wanted) : value !== number)
          continue;
        const take = () => {
          this.list.reveal(row);
          this.view.go(time);
        };
        hits.push({
          time,
          text: `${this.#short(variable.path)} = ${format(value, variable)}`,
          take,
        });
        break;
      }
    }
    return this.#soonest("Values of the shown signals", hits, isPartial);
  }

  /**
   * @param {(text: string) => boolean} matches
   * @returns {Section}
   */
  #transactions(matches) {
    const budget = BUDGET / this.lanes.length;
    /** @type {(Hit & {time: number})[]} */
    const hits = [];
    for (const lane of this.lanes) {
      const most = hits.length + MOST_HITS;
      for (const index of onwards(lane.starts, this.view.cursor, budget)) {
        if (!matches(`${lane.name} ${lane.starts.value(index)}`.toLowerCase())) continue;
        const transaction = lane.transaction(index);
        const hit = {
          time: transaction.start,
          text: `${lane.name} ${summary(transaction)}`,
          take: () => this.visit(transaction),
        };
        if (hits.push(hit) === most) break;
      }
    }
    return this.#soonest(
      "Transactions",
      hits,
      this.lanes.some((lane) => lane.count > budget),
    );
  }

  /**
   * @param {string} title
   * @param {(Hit & {time: number})[]} hits
   * @param {boolean} isPartial
   * @returns {Section}
   */
  #soonest(title, hits, isPartial) {
    const { cursor, length, clock } = this.view;
    const distance = (/** @type {{time: number}} */ { time }) =>
      time > cursor ? time : time + length;
    const soonest = hits.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_HITS);
    const when = (/** @type {number} */ time) =>
      clock.exists ? `cycle ${clock.cycleAt(time)}` : clock.showTime(time);
    const listed = soonest.map((hit) => ({ ...hit, remark: when(hit.time) }));
    if (isPartial)
      listed.push({
        time: 0,
        text: "Only a stretch after the cursor was searched",
        remark: "move it for more",
        take() {},
      });
    return [title, listed];
  }
}
