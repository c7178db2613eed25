// Values as text.

export const RADIXES = /** @type {const} */ (["hex", "decimal", "signed", "binary"]);
/** @typedef {typeof RADIXES[number]} Radix */

/**
 * @param {bigint | number} number
 * @param {number} digits
 */
export const hex = (number, digits = 1) => number.toString(16).toUpperCase().padStart(digits, "0");

/**
 * Bits of which some are unknown, four to a digit.
 * @param {string} bits
 */
function unknownHex(bits) {
  if (/^(.)\1*$/.test(bits)) return bits[0].toUpperCase();
  const fours = bits.padStart(Math.ceil(bits.length / 4) * 4, "0").match(/.{4}/g) ?? [];
  const digit = (/** @type {string} */ four) => four.match(/[^01]/)?.[0] ?? hex(parseInt(four, 2));
  return `0x${fours.map(digit).join("")}`;
}

/**
 * @param {import("changes.js").Value} value
 * @param {import("wave.js").Variable} variable
 * @param {Radix} radix
 */
export function format(value, { kind, width }, radix = "hex") {
  if (value === undefined) return "";
  if (typeof value === "string")
    return kind === "bits" && radix !== "binary" ? unknownHex(value) : value;
  if (radix === "binary") return `0b${value.toString(2).padStart(width, "0")}`;
  if (radix === "signed") return String(BigInt.asIntN(width, value));
  return radix === "hex" && value > 9n ? `0x${hex(value)}` : String(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
