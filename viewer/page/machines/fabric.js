// Flits on the T3D's torus and on DASH's meshes. The links are found in the wave itself: a
// router's input and its neighbour's output are one signal.

import { svg } from "dom.js";
import { hex } from "format.js";
import { arrow, box, canvas, label, wire } from "machines/shapes.js";

/** A link stays marked for this many cycles, in which its flit is inside the next router. */
const TRAIL_CYCLES = 6;
const CLASS_STYLES = ["out", "back"];

/** @typedef {import("machines/machine.js").Machine} Machine */
/** @typedef {import("machines/machine.js").Probe} Probe */
/** @typedef {import("machines/shapes.js").Point} Point */
/** @typedef {{from: number, to: number, port: number, valid: Probe, stop: Probe, data: Probe}} Link */

/**
 * @param {Machine} machine
 * @param {string[]} routers
 * @returns {Link[]}
 */
function linksOf(machine, routers) {
  const ports = [
    ...Array(machine.count((port) => `${routers[0]}.link_out_${port}_valid`) || 1).keys(),
  ];
  const inputs = routers.flatMap((scope, router) =>
    ports.map((port) => [machine.probe(`${scope}.link_in_${port}_valid`).variable.signal, router]),
  );
  const readers = new Map(/** @type {[number, number][]} */ (inputs));
  return routers.flatMap((scope, from) =>
    ports.flatMap((port) => {
      const probes = machine.probes(`${scope}.link_out_${port}_`, {
        valid: "valid",
        stop: "stop",
        data: "flit.data",
      });
      const to = readers.get(probes.valid.variable.signal) ?? from;
      return to === from ? [] : [{ from, to, port, ...probes }];
    }),
  );
}

/**
 * @typedef {object} Plan
 * @property {{at: Point, name: string, streams: string[]}[]} nodes `streams` has, for each
 *   class, the start of the paths of its inject and eject signals, with `*` for either word.
 * @property {(link: Link) => {from: number, to: number, bow: number}} route
 * @property {(link: Link, lanes: number) => number} classOf
 * @property {number} size Of a node's box.
 */

/**
 * @param {Machine} machine
 * @param {Link[]} links
 * @param {Plan} plan
 * @returns {import("pictures.js").Picture}
 */
function picture(machine, links, { nodes, route, classOf, size }) {
  const [width, height] = [0, 1].map((axis) => Math.max(...nodes.map(({ at }) => at[axis])));
  const margin = size + 8;
  const drawing = canvas(width + 2 * margin, height + 2 * margin, [-margin, -margin]);
  const [idle, boxes, tags] = [0, 1, 2].map(() => drawing.appendChild(svg("g")));
  const hasWords = size >= 30;
  const pairs = new Map(
    links
      .map(route)
      .filter(({ from, to }) => from < to)
      .sort((a, b) => b.bow - a.bow)
      .map((it) => [`${it.from} ${it.to}`, it]),
  );
  for (const { from, to, bow } of pairs.values())
    wire(
      idle,
      arrow(nodes[from].at, nodes[to].at, { bow: bow > size / 2 ? bow : 0, head: 0 }).d,
    )("");
  const painters = links.map((link) => {
    const { from, to, bow } = route(link);
    const { d, middle } = arrow(nodes[from].at, nodes[to].at, {
      bow,
      clear: size * 0.62,
      head: size / 6,
    });
    const [show, tag] = [wire(idle, d), tags.appendChild(label(middle, "", "tag"))];
    return (/** @type {number} */ time) => {
      const { changes } = link.valid;
      const [index, lanes] = [changes.indexAt(time), link.valid.number(time)];
      const isRecent = time - changes.times[index] < TRAIL_CYCLES * machine.period;
      const shown = lanes || (isRecent ? Number(changes.value(index - 1) ?? 0) : 0);
      const style = shown ? CLASS_STYLES[classOf(link, shown)] + (lanes ? "" : " trail") : "unseen";
      show(!lanes && link.stop.number(time) ? "stopped" : style);
      tag.textContent = lanes && hasWords ? hex(link.data.number(time), 4) : "";
    };
  });
  for (const { at, name, streams } of nodes) {
    const show = box(
      boxes,
      at,
      [size * 1.15, size * 0.85],
      hasWords ? ["name", "small"] : ["small"],
    );
    const ends = ["inject", "eject"].map((end) =>
      streams.map((stream) => machine.probe(`${stream.replace("*", end)}valid`)),
    );
    painters.push((time) => {
      const [sends, gets] = ends.map((probes) => probes.findIndex((probe) => probe.bit(time)));
      const word = [sends >= 0 && "tx", gets >= 0 && "rx"].filter(Boolean).join(" ");
      show(["", "tint-1", "tint-0"][Math.max(sends, gets) + 1], size >= 18 ? name : "", word);
    });
  }
  return {
    drawing,
    legend: [
      ["out", "request"],
      ["back", "response"],
      ["out trail", "just passed"],
      ["stopped", "held up"],
    ],
    draw: (time) => painters.forEach((paint) => paint(time)),
  };
}

/**
 * X runs to the right, Y down, and Z into the page. Spares and the gateway end their X rings.
 * @param {Machine} machine
 */
export function torus(machine) {
  const [routers, { x, y, z, spares }] = [machine.row("routers"), machine.parameters];
  const links = linksOf(machine, routers);
  const size = x * z <= 8 && y <= 4 ? 36 : x * z <= 16 ? 20 : 10;
  const [depth, pitch] = [size * 1.9, size * (z > 1 ? 1.9 * z + 0.5 : 3.2)];
  /** @type {number[][]} */
  const places = [];
  routers.forEach((_, node) => {
    const before = places[links.find(({ to, port }) => to === node && port === 0)?.from ?? 0];
    places.push(
      node < x * y * z
        ? [node % x, Math.floor(node / x) % y, Math.floor(node / x / y)]
        : [before[0] + 1, before[1], before[2]],
    );
  });
  const nodes = places.map(([column, row, layer], node) => ({
    at: /** @type {Point} */ ([
      column * pitch + layer * depth,
      row * pitch * 0.8 + (z - 1 - layer) * depth * 0.8,
    ]),
    name: node < x * y * z ? `n${node}` : node < x * y * z + spares ? "spare" : "gate",
    streams: [0, 1].map((kind) => `${routers[node]}.*_${kind}_`),
  }));
  return picture(machine, links, {
    nodes,
    size,
    // The link that closes a ring goes against its direction, and bows further.
    route: ({ from, to, port }) => ({
      from,
      to,
      bow: size * (to < from === (port % 2 === 0) ? 0.55 : 0.12),
    }),
    classOf: (_, lanes) => Number(lanes > 0b11),
  });
}

/**
 * Each place has a router of the request mesh, and then one of the reply mesh.
 * @param {Machine} machine
 */
export function mesh(machine) {
  const routers = machine.row("routers");
  const links = linksOf(machine, routers);
  const columns =
    (links.find(({ from, port }) => from === 0 && port === 2)?.to ?? routers.length) / 2;
  const nodes = Array.from({ length: routers.length / 2 }, (_, place) => ({
    at: /** @type {Point} */ ([
      (place % columns) * (columns > 2 ? 115 : 170),
      Math.floor(place / columns) * 80,
    ]),
    name: place < machine.parameters.nodes ? `n${place}` : "",
    streams: [0, 1].map((kind) => `${routers[2 * place + kind]}.*_0_`),
  }));
  return picture(machine, links, {
    nodes,
    size: 36,
    route: ({ from, to }) => ({ from: from >> 1, to: to >> 1, bow: from % 2 ? 16 : 5 }),
    classOf: ({ from }) => from % 2,
  });
}
