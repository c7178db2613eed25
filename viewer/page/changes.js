// One signal's history, from the bytes that `viewer/src/changes.rs` describes.

import { leading } from "bisect.js";

const UTF8 = new TextDecoder();
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** @typedef {bigint | string | undefined} Value Undefined before the first change. */

export class Changes {
  /**
   * @param {Uint8Array} bytes
   * @param {number} count
   */
  constructor(bytes, count) {
    this.bytes = bytes;
    this.place = 0;
    this.times = new Float64Array(count);
    this.offsets = new Uint32Array(count);
    for (let index = 0, time = 0; index < count; index++) {
      this.times[index] = time += this.#number();
      this.offsets[index] = this.place;
      const length = this.#number() >> 1;
      this.place += length;
    }
  }

  #number() {
    for (let number = 0, weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.place++];
      number += (byte & 127) * weight;
      if (byte < 128) return number;
    }
  }

  /**
   * The last change at or before `time`, or -1.
   * @param {number} time
   */
  indexAt(time) {
    return leading(this.times.length, (index) => this.times[index] <= time) - 1;
  }

  /**
   * @param {number} index
   * @returns {Value}
   */
  value(index) {
    if (index < 0 || index >= this.times.length) return undefined;
    this.place = this.offsets[index];
    const tag = this.#number();
    const bytes = this.bytes.subarray(this.place, this.place + (tag >> 1));
    if (tag & 1) return UTF8.decode(bytes);
    return BigInt(bytes.reduce((digits, byte) => digits + HEX[byte], "0x0"));
  }

  /** @param {number} time */
  at(time) {
    return this.value(this.indexAt(time));
  }

  /**
   * The value as a number, and 0 if it is none.
   * @param {number} time
   */
  numberAt(time) {
    const value = this.at(time);
    return typeof value === "bigint" ? Number(value) : 0;
  }
}
