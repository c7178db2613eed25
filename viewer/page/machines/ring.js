// The Elbrus-S ring: the byte in each element, and whom the arbiter has granted.

import { html, svg } from "dom.js";
import { hex } from "format.js";
import { around, arrow, box, canvas, label, wire } from "machines/shapes.js";

const INTERRUPT = ["target", "vector", "data", "data", "data", "data"];
/** @type {[string, string, string[]][]} By opcode: its name, its style, and the bytes that follow. */
const MESSAGES = [
  ["", "", []],
  ["Read", "tint-0", ["address", "address"]],
  ["Interrupt", "tint-3", INTERRUPT],
  ["Repeat", "tint-3", INTERRUPT],
  ["Write", "tint-1", ["address", "address", "data", "data", "data", "data"]],
  ["Data", "tint-2", ["data", "data", "data", "data"]],
  ["Retry", "bad", []],
  ["Error", "bad", []],
];
const NODE_BITS = 5;

/** @typedef {import("machines/machine.js").Machine} Machine */

/**
 * A byte says nothing of itself, so this looks back for the header that came through before it.
 * @param {Record<"header" | "byte", import("machines/machine.js").Probe>} element
 * @param {number} time
 * @param {number} period
 * @returns {[string, string, string]} Its style, its digits and its meaning.
 */
function decode({ header, byte }, time, period) {
  const digits = hex(byte.number(time), 2);
  for (let age = 0; age <= INTERRUPT.length; age++) {
    if (!header.bit(time - age * period)) continue;
    const [name, style, fields] = MESSAGES[byte.number(time - age * period) >> NODE_BITS];
    if (age === 0) return [`${style} strong`, digits, name];
    if (age <= fields.length) return [style, digits, fields[age - 1]];
    break;
  }
  return ["", digits === "00" ? "" : digits, ""];
}

/**
 * @param {Machine} machine
 * @param {string} scope
 * @param {string} title
 */
function cluster(machine, scope, title) {
  const stations = machine.row("stations", `${scope}.`);
  const [count, { cpus }] = [stations.length, machine.parameters];
  const [across, up] = [Math.max(150, count * 15), Math.max(108, count * 13)];
  const drawing = canvas(2 * across + 90, 2 * up + 64, [-across - 45, -up - 32]);
  const at = around(count, [across, up]);
  drawing.append(svg("ellipse", { rx: across, ry: up, class: "wire track" }));
  const spokes = stations.map((_, place) => {
    wire(drawing, arrow(at(place + 0.45), at(place + 0.55), { head: 7 }).d)("track");
    return wire(drawing, `M0 0L${at(place).join(" ")}`);
  });
  const arbiter = box(drawing, [0, 0], [104, 40], ["name", "small"]);
  const names = stations.map((_, place) =>
    place < cpus ? `cpu${place}` : place < count - 1 ? `switch${place - cpus}` : "registers",
  );
  const elements = stations.map((station, place) => ({
    ...machine.probes(`${station}.`, {
      header: "symbol.header",
      byte: "symbol.byte",
      request: "request",
      grant: "grant",
    }),
    show: box(drawing, at(place), [70, 48], ["name", "big", "small"]),
  }));
  drawing.append(label([-across - 10, -up - 20], title, "name"));
  const draw = (/** @type {number} */ time) => {
    elements.forEach((element, place) => {
      const [style, ...texts] = decode(element, time, machine.period);
      element.show(style, names[place], ...texts);
      spokes[place](
        element.grant.bit(time) ? "back" : element.request.bit(time) ? "out dashed" : "unseen",
      );
    });
    const owner = elements.findIndex(({ grant }) => grant.bit(time));
    arbiter("", "arbiter", owner < 0 ? "no session" : `grants ${names[owner]}`);
  };
  return { drawing, draw };
}

/**
 * @param {Machine} machine
 * @returns {import("pictures.js").Picture}
 */
export function ring(machine) {
  const scopes = machine.row("cluster");
  const clusters = scopes.map((scope, number) =>
    cluster(machine, scope, scopes.length > 1 ? `cluster ${number}` : ""),
  );
  return {
    drawing: html("div", {}, ...clusters.map(({ drawing }) => drawing)),
    legend: [
      ["strong", "header"],
      ["back", "grant"],
      ["out", "request"],
    ],
    draw: (time) => clusters.forEach(({ draw }) => draw(time)),
  };
}
