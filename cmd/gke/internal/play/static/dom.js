// Helpers for the page's elements. Text is only ever set as text.

/**
 * Returns the element of a selector, which must be there and of that class.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(`#${id}`, HTMLElement);

/** @param {string} selector */
export const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e instanceof HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Sets text only if it differs, so that a selection survives.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/**
 * Replaces children only if they differ, so that a click on one survives.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function fill(parent, children) {
  const same = children.length === parent.children.length && children.every((c, i) => c.isEqualNode(parent.children[i]));
  if (!same) parent.replaceChildren(...children);
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Shows a drawing of the server's, which has escaped all text in it.
 * @param {Element} parent
 * @param {string} markup
 */
export function draw(parent, markup) {
  if (drawn.get(parent) !== markup) parent.innerHTML = markup;
  drawn.set(parent, markup);
}

/**
 * Returns where a pointer is, in a drawing's own units.
 * @param {SVGSVGElement} svg
 * @param {MouseEvent} event
 */
export const pointIn = (svg, event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());

let toastTimer = 0;

/**
 * Shows a message for a moment, or until the next one if it lasts.
 * @param {string} message
 */
export function toast(message, lasting = false) {
  say("toast", message);
  part("toast").hidden = message === "";
  window.clearTimeout(toastTimer);
  if (message && !lasting) toastTimer = window.setTimeout(() => toast(""), 3000);
}
