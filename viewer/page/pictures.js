// The pictures of the machine, which follow the cursor.

import { html } from "dom.js";
import { barrierTree } from "machines/barrier.js";
import { mesh, torus } from "machines/fabric.js";
import { Absent, Machine } from "machines/machine.js";
import { presenceBits } from "machines/presence.js";
import { ring } from "machines/ring.js";
import { sharingList } from "machines/sharing.js";

/**
 * @typedef {object} Picture
 * @property {Element} drawing
 * @property {[string, string][]} legend A class of `machines.css`, and what it means.
 * @property {HTMLElement} [choice]
 * @property {() => void} [prepare] Runs once, when its signals are loaded.
 * @property {(time: number) => void} draw
 */

/** @type {Record<string, [string, (machine: Machine) => Picture][]>} */
const PICTURES = {
  ring: [["Bytes on the ring", ring]],
  barrier: [["Barrier tree", barrierTree]],
  torus: [["Packets on the torus", torus]],
  t3d: [
    ["Packets on the torus", torus],
    ["Barrier tree", barrierTree],
  ],
  numaq: [["Sharing list", sharingList]],
  dash: [
    ["Presence bits", presenceBits],
    ["Packets on the meshes", mesh],
  ],
};

/**
 * Returns whether the design has any.
 * @param {HTMLElement} frame
 * @param {import("wave.js").Wave} wave
 * @param {import("view.js").View} view
 */
export async function showPictures(frame, wave, view) {
  const name = wave.manifest.run?.design.split(" ")[0].replace(/-soak$/, "") ?? "";
  const pictures = Object.hasOwn(PICTURES, name) ? PICTURES[name] : [];
  for (const [title, build] of pictures) {
    const caption = html("summary", {}, title);
    const figure = frame.appendChild(html("details", { class: "picture", open: true }, caption));
    try {
      const machine = new Machine(wave);
      const picture = build(machine);
      await machine.load();
      picture.prepare?.();
      show(figure, picture, view);
    } catch (error) {
      if (!(error instanceof Absent)) throw error;
      figure.append(
        html("p", { class: "absent" }, `This needs ${error.message}, which the wave leaves out.`),
      );
    }
  }
  return pictures.length > 0;
}

/**
 * @param {HTMLElement} figure
 * @param {Picture} picture
 * @param {import("view.js").View} view
 */
function show(figure, { drawing, legend, choice, draw }, view) {
  const keys = legend.map(([style, meaning]) =>
    html("span", {}, html("i", { class: style }), meaning),
  );
  figure.append(
    html("div", { class: "drawing" }, drawing),
    html("p", { class: "legend" }, ...keys),
  );
  if (choice) figure.firstElementChild?.append(choice);
  choice?.addEventListener("change", () => draw(view.cursor));
  let drawn = NaN;
  view.watch(() => {
    if (drawn !== view.cursor) draw((drawn = view.cursor));
  });
}
