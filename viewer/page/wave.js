// The wave's names, and its signals, which are unpacked when they are first needed.

import { leading } from "bisect.js";
import { Changes } from "changes.js";
import { Clock } from "clock.js";

/**
 * @typedef {object} Variable
 * @property {string} path From the top of the file.
 * @property {string} name
 * @property {number} signal Variables that show one value share it.
 * @property {import("types.js").Kind} kind
 * @property {number} width
 */

/**
 * @param {string} scope
 * @param {string} name
 */
export const join = (scope, name) =>
  scope === "" || name[0] === "[" ? scope + name : `${scope}.${name}`;

/**
 * A path without the `prefix` that it starts with, if it does.
 * @param {string} path
 * @param {string} prefix
 */
export function shorten(path, prefix) {
  const follows = path.startsWith(prefix) && "._".includes(path[prefix.length]);
  return prefix !== "" && follows ? path.slice(prefix.length + 1) : path;
}

/** @param {string} base64 */
async function inflate(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Wave {
  #packed = document.querySelectorAll('script[type="application/zlib"]');
  /** @type {Promise<Uint8Array>[]} */
  #chunks = [];
  /** @type {Map<number, Changes>} */
  #loaded = new Map();

  /** @param {import("types.js").Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    this.clock = new Clock(manifest);
    this.scopes = new Map(manifest.scopes.map((path, index) => [path, index]));
  }

  /**
   * @param {number} index
   * @returns {Variable}
   */
  variable(index) {
    const [scope, name, signal] = this.manifest.variables[index];
    const [kind, width] = this.manifest.signals[signal];
    return { path: join(this.manifest.scopes[scope], name), name, signal, kind, width };
  }

  /**
   * The variables of one scope, or of it and all below it.
   * @param {string} path
   */
  variablesIn(path, withAllBelow = false) {
    const { scopes, variables } = this.manifest;
    const first = this.scopes.get(path);
    if (first === undefined) return [];
    let end = first + 1;
    while (withAllBelow && scopes[end]?.startsWith(`${path}.`)) end++;
    const [from, to] = [first, end].map((scope) =>
      leading(variables.length, (it) => variables[it][0] < scope),
    );
    return Array.from({ length: to - from }, (_, place) => this.variable(from + place));
  }

  /**
   * A struct's fields, which are in a scope with the struct's own path.
   * @param {Variable} variable
   */
  fieldsOf({ path }) {
    return this.variablesIn(path, true);
  }

  /** @param {import("types.js").Address} address */
  async unpack([chunk, offset, count]) {
    this.#chunks[chunk] ??= inflate(this.#packed[chunk].textContent ?? "");
    return new Changes((await this.#chunks[chunk]).subarray(offset), count);
  }

  /** @param {Variable[]} variables */
  async load(variables) {
    const signals = new Set(
      variables.map(({ signal }) => signal).filter((it) => !this.#loaded.has(it)),
    );
    const load = async (/** @type {number} */ signal) =>
      this.#loaded.set(signal, await this.unpack(this.manifest.signals[signal][2]));
    await Promise.all([...signals].map(load));
  }

  /**
   * A variable's changes, once it is loaded.
   * @param {Variable} variable
   */
  changes({ signal }) {
    return this.#loaded.get(signal);
  }
}
