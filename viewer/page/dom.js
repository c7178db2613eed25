// Makes elements. Text goes in as text nodes, so a name from the wave is never markup.

/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * An element of `page.html`.
 * @param {string} selector
 * @returns {any}
 */
export const part = (selector) => document.querySelector(selector);

/**
 * Follows the pointer from a press on `node` to its release.
 * @param {HTMLElement} node
 * @param {(press: PointerEvent) => (event: PointerEvent, isLast: boolean) => void} begin
 */
export function onDrag(node, begin) {
  node.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    const follow = begin(press);
    node.setPointerCapture(press.pointerId);
    node.onpointermove = (event) => follow(event, false);
    node.onpointerup = (event) => follow(event, true);
    node.onlostpointercapture = () => (node.onpointermove = node.onpointerup = null);
  });
}
