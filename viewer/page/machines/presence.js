// DASH: one line's entry at its home, and below each presence bit what that cluster really has.

import { Lines } from "machines/lines.js";
import { box, canvas, wire } from "machines/shapes.js";

const LINE_BYTES = 16;
const COLUMNS = 8;
/** The node that stands for the home's entry among the clusters' copies. */
const ENTRY = -1;
const STYLES = new Map([
  ["Shared", "tint-2"],
  ["Modified", "tint-3"],
  ["Dirty", "tint-3"],
  ["?", "dashed"],
]);

/** @typedef {{state: string, presence?: number, pending?: string}} Entry */

/**
 * @param {import("machines/machine.js").Machine} machine
 * @returns {import("pictures.js").Picture}
 */
export function presenceBits(machine) {
  const scopes = machine.row("nodes");
  const columns = Math.min(scopes.length, COLUMNS);
  const pitch = columns > 5 ? 66 : 90;
  const width = Math.max(columns * pitch, 400);
  const drawing = canvas(width, 44 + 76 * Math.ceil(scopes.length / columns), [-width / 2, -18]);
  const showEntry = box(drawing, [0, 0], [190, 28], ["name"]);
  const clusters = scopes.map((scope, node) => {
    const directory = machine.scope("directory", `${scope}.`);
    const x = ((node % columns) - (columns - 1) / 2) * pitch;
    const y = 34 + 76 * Math.floor(node / columns);
    return {
      table: machine.probes(`${directory}.entries.`, {
        write: "writing",
        line: "written_line",
        state: "written.state",
        presence: "written.presence",
      }),
      cache: machine.probes(`${directory}.`, {
        done: "done",
        home: "subject_home",
        line: "subject_line",
        copy: "decision.copy",
        pending: "decision.pending",
      }),
      showPointer: wire(drawing, `M${x} ${y + 10}v8`),
      showBit: box(drawing, [x, y], [pitch - 5, 20], [""]),
      showCopy: box(drawing, [x, y + 38], [pitch - 5, 42], ["name", "small", "small"]),
    };
  });

  /** @type {Lines<Entry>} */
  const lines = new Lines(machine.probe(`${scopes[0]}.reset`));
  return {
    drawing,
    choice: lines.choice,
    legend: [
      ["tint-0", "presence bit set"],
      ["tint-2", "clean"],
      ["tint-3", "dirty"],
      ["tint-5", "changing"],
    ],
    prepare() {
      clusters.forEach(({ table, cache }, node) => {
        for (const time of table.write.pulses()) {
          const entry = { state: table.state.state(time), presence: table.presence.number(time) };
          lines.add(node, table.line.number(time) * LINE_BYTES, { time, node: ENTRY, entry });
        }
        for (const time of cache.done.pulses()) {
          const entry = { state: cache.copy.state(time), pending: cache.pending.state(time) };
          lines.add(cache.home.number(time), cache.line.number(time) * LINE_BYTES, {
            time,
            node,
            entry,
          });
        }
      });
      lines.close();
    },
    draw(time) {
      const { home, writes } = lines.at(time);
      const { state, presence = 0 } = writes.get(ENTRY)?.entry ?? {
        state: machine.unwritten("Uncached"),
      };
      showEntry(
        `strong ${STYLES.get(state) ?? ""}`,
        home === undefined ? "directory" : `directory at n${home}: ${state}`,
      );
      clusters.forEach(({ showPointer, showBit, showCopy }, node) => {
        const bit = (presence >> node) & 1;
        showBit(bit ? "tint-0" : "", state === "?" ? state : String(bit));
        showPointer(bit ? "back" : "unseen");
        const { state: copy, pending = "Idle" } = writes.get(node)?.entry ?? {
          state: machine.unwritten("Invalid"),
        };
        const words = [node === home ? "home" : copy, pending].filter(
          (it) => it !== "Invalid" && it !== "Idle",
        );
        showCopy(
          pending === "Idle" ? (STYLES.get(words[0]) ?? "") : "tint-5",
          `n${node}`,
          ...words,
        );
      });
    },
  };
}
