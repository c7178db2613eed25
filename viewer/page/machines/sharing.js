// The NUMA-Q: one line's sharing list, inside the ring that carries the packets.

import { svg } from "dom.js";
import { Lines } from "machines/lines.js";
import { around, arrow, box, canvas, label, wire } from "machines/shapes.js";

const LINE_BYTES = 64;
const ECHO = 15;
const NODE_MASK = 63;
/** The states of a cache that has no request in flight. */
const STYLES = new Map([
  ["Invalid", ""],
  ["OnlyFresh", "tint-2"],
  ["HeadFresh", "tint-2"],
  ["Mid", "tint-2"],
  ["Tail", "tint-2"],
  ["OnlyDirty", "tint-3"],
  ["HeadDirty", "tint-3"],
]);

/** @typedef {{cache: string, memory: string, predecessor: number, successor: number, head: number}} Entry */

/**
 * What a link carries. The flag is high on all of a packet but its last symbol.
 * @param {Record<"flag" | "data", import("machines/machine.js").Probe>} link
 * @param {number} time
 * @param {number} period
 * @returns {[string, string]} A style and a label.
 */
function packetOn({ flag, data }, time, period) {
  const during = flag.bit(time) ? time : time - period;
  if (!flag.bit(during)) return ["track", ""];
  const start = flag.changes.times[flag.changes.indexAt(during)];
  const [target, command, source] = [0, 1, 2].map((symbol) => data.number(start + symbol * period));
  const route = `${source & NODE_MASK}→${target & NODE_MASK}`;
  return (command >> ECHO) & 1 ? ["out trail", `echo ${route}`] : ["out", route];
}

/**
 * @param {import("machines/machine.js").Machine} machine
 * @returns {import("pictures.js").Picture}
 */
export function sharingList(machine) {
  const scopes = machine.row("nodes");
  const count = scopes.length;
  const [across, up] = [Math.max(150, count * 24), Math.max(112, count * 24)];
  const drawing = canvas(2 * across + 130, 2 * up + 64, [-across - 65, -up - 32]);
  const ellipse = around(count, [across, up]);
  /** Nodes count from 1. */
  const at = (/** @type {number} */ node) => ellipse(node - 1);
  const nodes = scopes.map((scope, place) => {
    const steps = Array.from({ length: 17 }, (_, step) => ellipse(place + step / 16).join(" "));
    const [arrowhead, tag] = [
      arrow(ellipse(place + 0.49), ellipse(place + 0.51), { head: 7 }).d,
      ellipse(place + 0.5),
    ];
    const names = {
      done: "done",
      legal: "decision.legal",
      cache: "decision.cache",
      memory: "decision.memory",
      home: "subject_home",
      line: "subject_line",
      predecessor: "named_0",
      successor: "named_1",
      head: "named_2",
    };
    return {
      link: machine.probes(`${scope}.link_out.`, { flag: "flag", data: "data" }),
      directory: machine.probes(`${machine.scope("directory", `${scope}.`)}.`, names),
      showLink: wire(drawing, `M${steps.join("L")}${arrowhead}`),
      tag: label([tag[0] * 1.17, tag[1] * 1.17], "", "tag"),
    };
  });
  const pointers = drawing.appendChild(svg("g"));
  const boxes = nodes.map((_, place) =>
    box(drawing, ellipse(place), [112, 48], ["name", "small", "small"]),
  );
  drawing.append(...nodes.map(({ tag }) => tag));

  /** @type {Lines<Entry>} */
  const lines = new Lines(machine.probe(`${scopes[0]}.reset`));
  /** @type {(from: number, to: number, style: string, bow: number) => void} */
  const point = (from, to, style, bow) => {
    if (to < 1 || to > count || to === from) return;
    const inside = (/** @type {number} */ node) =>
      /** @type {[number, number]} */ ([
        at(node)[0] * (1 - 52 / across),
        at(node)[1] * (1 - 22 / up),
      ]);
    wire(pointers, arrow(inside(from), inside(to), { bow, clear: 10, head: 8 }).d)(style);
  };
  return {
    drawing,
    choice: lines.choice,
    legend: [
      ["ink", "head"],
      ["back", "next"],
      ["back dashed", "previous"],
      ["out", "packet"],
      ["tint-2", "clean"],
      ["tint-3", "dirty"],
      ["tint-5", "changing"],
    ],
    prepare() {
      nodes.forEach(({ directory: it }, place) => {
        for (const time of it.done.pulses()) {
          const [predecessor, successor, head] = [it.predecessor, it.successor, it.head].map(
            (probe) => probe.number(time),
          );
          const entry = {
            cache: it.cache.state(time),
            memory: it.memory.state(time),
            predecessor,
            successor,
            head,
          };
          if (it.legal.bit(time))
            lines.add(it.home.number(time), it.line.number(time) * LINE_BYTES, {
              time,
              node: place + 1,
              entry,
            });
        }
      });
      lines.close();
    },
    draw(time) {
      const { home, writes } = lines.at(time);
      pointers.replaceChildren();
      nodes.forEach(({ link, showLink, tag }, place) => {
        const [node, [style, text]] = [place + 1, packetOn(link, time, machine.period)];
        showLink(style);
        tag.textContent = text;
        const entry = writes.get(node)?.entry;
        const [cache, memory] = [
          entry?.cache ?? machine.unwritten("Invalid"),
          entry?.memory ?? machine.unwritten("Home"),
        ];
        const tint = cache === "?" ? "dashed" : (STYLES.get(cache) ?? "tint-5");
        const words = [node === home && `memory: ${memory}`, cache !== "Invalid" && cache].filter(
          (it) => it !== false,
        );
        boxes[place](
          tint + (node === home ? " strong" : ""),
          node === home ? `n${node}, home` : `n${node}`,
          ...words,
        );
        if (entry && node === home) point(node, entry.head, "ink", 0);
        if (entry && cache !== "Invalid") {
          point(node, entry.successor, "back", 9);
          point(node, entry.predecessor, "back dashed", 9);
        }
      });
    },
  };
}
