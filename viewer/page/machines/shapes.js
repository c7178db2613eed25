// What the pictures are made of.

import { svg } from "dom.js";

/** @typedef {[number, number]} Point */

/**
 * A drawing that fits its frame, unless that would make it too small to read.
 * @param {number} width
 * @param {number} height
 */
export function canvas(width, height, [left, top] = [0, 0]) {
  const drawing = svg("svg", { viewBox: `${left} ${top} ${width} ${height}` });
  drawing.style.minWidth = `${width * 0.6}px`;
  drawing.style.maxWidth = `${width * 1.25}px`;
  return drawing;
}

/**
 * @param {Point} point
 * @param {string} style
 */
export const label = ([x, y], text = "", style = "") => svg("text", { x, y, class: style }, text);

/**
 * A box around a point, with lines of text that can be changed.
 * @param {Element} drawing
 * @param {Point} centre
 * @param {Point} size
 * @param {string[]} styles One for each line.
 */
export function box(drawing, [x, y], [width, height], styles) {
  const outline = svg("rect", {
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
    rx: Math.min(5, width / 4),
  });
  const lines = styles.map((style) => label([x, y], "", style));
  const group = drawing.appendChild(svg("g", {}, outline, ...lines));
  return (/** @type {string} */ style, /** @type {string[]} */ ...texts) => {
    group.setAttribute("class", `box ${style}`);
    const used = lines.filter((line, place) => (line.textContent = texts[place] ?? ""));
    used.forEach((line, place) =>
      line.setAttribute("y", String(y + (place - (used.length - 1) / 2) * 14)),
    );
  };
}

/**
 * An arrow that bows to its right, and stays clear of both ends.
 * @param {Point} from
 * @param {Point} to
 * @param {{bow?: number, clear?: number, head?: number}} shape
 */
export function arrow([x0, y0], [x1, y1], { bow = 0, clear = 0, head = 5 }) {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const [cx, cy] = [
    (x0 + x1) / 2 - ((y1 - y0) / length) * bow * 2,
    (y0 + y1) / 2 + ((x1 - x0) / length) * bow * 2,
  ];
  /** @type {(x: number, y: number) => number[]} The end at a point, and the way to the bow. */
  const end = (x, y) => {
    const angle = Math.atan2(cy - y, cx - x);
    return [x + Math.cos(angle) * clear, y + Math.sin(angle) * clear, angle];
  };
  const [[ax, ay], [bx, by, angle]] = [end(x0, y0), end(x1, y1)];
  const barb = (/** @type {number} */ turn) =>
    `${bx + Math.cos(angle + turn) * head} ${by + Math.sin(angle + turn) * head}`;
  return {
    d: `M${ax} ${ay}Q${cx} ${cy} ${bx} ${by}M${barb(0.5)}L${bx} ${by}L${barb(-0.5)}`,
    /** @type {Point} */
    middle: [(ax + bx) / 4 + cx / 2, (ay + by) / 4 + cy / 2],
  };
}

/**
 * Points evenly round an ellipse about the origin, clockwise from the top.
 * @param {number} count
 * @param {Point} radii
 * @returns {(place: number) => Point}
 */
export const around =
  (count, [across, up]) =>
  (place) => {
    const angle = (2 * Math.PI * place) / count;
    return [across * Math.sin(angle), -up * Math.cos(angle)];
  };

/**
 * A line whose class can be changed.
 * @param {Element} drawing
 * @param {string} d
 */
export function wire(drawing, d) {
  const path = drawing.appendChild(svg("path", { d, class: "wire" }));
  return (/** @type {string} */ style) => path.setAttribute("class", `wire ${style}`);
}
