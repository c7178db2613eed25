// One circuit of the barrier network: its AND tree, its fanout tree and its bypasses.

import { html, svg } from "dom.js";
import { box, canvas, wire } from "machines/shapes.js";

const CIRCUITS = 16;

/**
 * A PE or a point, as the level above sees it.
 * @typedef {object} Member
 * @property {number} x
 * @property {import("machines/machine.js").Probe} up
 * @property {import("machines/machine.js").Probe} down What comes to it from above.
 * @property {import("machines/machine.js").Probe} apart It is masked, or bypassed.
 *
 * @typedef {(time: number, circuit: number) => void} Painter
 */

/**
 * The scopes of each level's points, from the leaves up.
 * @param {import("machines/machine.js").Machine} machine
 * @param {string} tree
 */
function levelsOf(machine, tree) {
  const levels = [];
  for (let scope = tree; machine.wave.scopes.has(scope); scope += ".above_0")
    levels.push(machine.row("points", `${scope}.points`));
  return levels;
}

/**
 * @param {Element} drawing
 * @param {Member} member
 * @param {string} way The path from the member to its point, without its start.
 * @param {number} y
 * @param {number} gap Between the two wires.
 * @returns {Painter}
 */
function branch(drawing, { x, up, down, apart }, way, y, gap) {
  const [rising, falling] = [-gap, gap].map((shift) => wire(drawing, `M${x + shift} ${y}${way}`));
  return (time, circuit) => {
    const isCut = apart.bit(time, circuit);
    rising(isCut ? "dashed" : up.bit(time, circuit) ? "out" : "");
    falling(isCut ? "dashed" : down.bit(time, circuit) ? "back" : "");
  };
}

/**
 * @param {import("machines/machine.js").Machine} machine
 * @returns {import("pictures.js").Picture}
 */
export function barrierTree(machine) {
  const tree = machine.scope("tree");
  const [levels, scopes] = [
    levelsOf(machine, tree),
    machine.row("registers", `${tree.slice(0, -"tree".length)}registers`),
  ];
  const pitch = Math.max(10, Math.min(52, 460 / scopes.length));
  const [hasWords, size, storey] = [pitch > 40, Math.min(pitch * 1.5, 30), pitch > 40 ? 56 : 38];
  const floor = levels.length * storey + 14;
  const drawing = canvas(pitch * scopes.length + 8, floor + 24, [-4, 0]);
  const [wires, boxes] = [0, 1].map(() => drawing.appendChild(svg("g")));
  /** @type {Painter[]} */
  const painters = [];

  const pes = scopes.map((scope, pe) => {
    const names = {
      up: "up",
      down: "down",
      apart: "port_mask",
      waits: "port_barrier",
      fires: "port_firing",
      released: "port_pending",
      eureka: "port_mode",
    };
    const [x, probes] = [(pe + 0.5) * pitch, machine.probes(`${scope}.`, names)];
    const show = box(
      boxes,
      [x, floor],
      [pitch - 3, hasWords ? 36 : 20],
      hasWords ? ["name", "small"] : ["small"],
    );
    painters.push((time, circuit) => {
      const is = (/** @type {keyof typeof names} */ name) => probes[name].bit(time, circuit);
      const waiting = is("eureka") ? "armed" : "waits";
      const [style, word] = is("apart")
        ? ["dashed", "masked"]
        : is("fires")
          ? ["tint-3", "fired"]
          : is("waits")
            ? ["tint-1", waiting]
            : is("released")
              ? ["tint-0", "done"]
              : ["", ""];
      show(style, hasWords ? `pe${pe}` : pitch > 16 ? String(pe) : "", word);
    });
    return { x, ...probes };
  });

  /** @type {Member[]} */
  let members = pes;
  levels.forEach((points, level) => {
    const [waiting, y] = [[...members], floor - (level + 1) * storey];
    members = points.map((scope) => {
      const probes = machine.probes(`${scope}.`, {
        up: "to_above",
        down: "from_above",
        apart: "bypass",
        out: "to_below",
      });
      const below = waiting.splice(
        0,
        machine.count((input) => `${scope}.from_below_${input}`),
      );
      const x = (below[0].x + below[below.length - 1].x) / 2;
      for (const member of below) {
        const way = `c0 ${-storey * 0.7} ${x - member.x} ${-storey * 0.3} ${x - member.x} ${-storey}`;
        painters.push(branch(wires, member, way, y + storey, pitch > 16 ? 3 : 1.5));
      }
      const show = box(boxes, [x, y], [hasWords ? 50 : size, 20], ["small"]);
      painters.push((time, circuit) => {
        const isBypassed = probes.apart.bit(time, circuit);
        const tint = probes.out.bit(time, circuit)
          ? "tint-0"
          : probes.up.bit(time, circuit) && !isBypassed
            ? "tint-1"
            : "";
        show(tint + (isBypassed ? " strong" : ""), isBypassed ? (hasWords ? "bypass" : "↶") : "&");
      });
      return { x, ...probes };
    });
  });

  const choice = html("select", { "aria-label": "Circuit" });
  /** The circuits on which some PE waits in this wave. */
  let used = 0;
  return {
    drawing,
    choice,
    legend: [
      ["out", "all arrived, going up"],
      ["back", "release, coming down"],
      ["strong", "bypass"],
      ["dashed", "cut off"],
    ],
    prepare() {
      for (const { waits } of pes)
        for (const time of waits.changes.times) used |= waits.number(time);
      const circuits = [...Array(CIRCUITS).keys()];
      choice.append(html("option", { value: "" }, "the latest circuit"));
      choice.append(
        ...circuits.map((it) =>
          html("option", { value: it }, `circuit ${it}${(used >> it) & 1 ? "" : " (unused)"}`),
        ),
      );
    },
    draw(time) {
      const latest =
        latestCircuit(
          pes.map(({ waits }) => waits),
          time,
        ) ?? Math.max(Math.log2(used & -used), 0);
      choice.options[0].text = `latest: circuit ${latest}`;
      for (const paint of painters)
        paint(time, choice.value === "" ? latest : Number(choice.value));
    },
  };
}

/**
 * The lowest circuit of the last change to any PE's barrier register.
 * @param {import("machines/machine.js").Probe[]} registers
 * @param {number} time
 */
function latestCircuit(registers, time) {
  let [latest, changed] = [-1, 0];
  for (const { changes } of registers) {
    const index = changes.indexAt(time);
    if (index < 1 || changes.times[index] <= latest) continue;
    [latest, changed] = [
      changes.times[index],
      Number(changes.value(index)) ^ Number(changes.value(index - 1)),
    ];
  }
  return changed ? Math.log2(changed & -changed) : undefined;
}
