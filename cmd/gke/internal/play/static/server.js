// The page's line to gke play, which holds all state.

import { toast } from "./dom.js";

/** @import { View } from "./types.js" */

const lost = () =>
  view?.on.saved === false
    ? "gke play has ended, and the last changes were not saved."
    : "gke play has ended. Your game is saved: start it again, and open the address that it prints.";

/** The newest view. @type {View | null} */
export let view = null;

/** @type {(view: View) => void} */
let render = () => {};

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

const news = new EventTarget();

/** @param {View} next */
function receive(next) {
  if (view && next.version <= view.version) return;
  view = next;
  render(next);
  news.dispatchEvent(new Event("view"));
}

/**
 * Resolves once the view is as wanted.
 * @param {(view: View) => boolean} wanted
 */
export async function until(wanted) {
  while (!view || !wanted(view)) await new Promise((resolve) => news.addEventListener("view", resolve, { once: true }));
  return view;
}

/**
 * Follows the server's views while the page can be seen. The clocks and live analysis run only then.
 * @param {(view: View) => void} show
 */
export function connect(show) {
  render = show;
  /** @type {EventSource | null} */
  let events = null;
  const follow = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("events");
    events.onopen = () => toast("");
    events.onerror = () => toast(lost(), true);
    events.onmessage = (event) => receive(JSON.parse(event.data));
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}

/**
 * Posts after all earlier posts, and resolves to the reason for a refusal, or to "".
 * @param {string} path
 * @param {BodyInit} body
 * @returns {Promise<string>}
 */
export function post(path, body) {
  const done = queue.then(async () => {
    const response = await fetch(path, { method: "POST", body }).catch(() => null);
    if (!response) return lost();
    if (!response.ok) return (await response.text()).trim();
    receive(await response.json());
    return "";
  });
  queue = done.catch(() => {});
  return done;
}

/**
 * @param {string} name
 * @param {object} [fields]
 */
export const send = (name, fields) => post("action", JSON.stringify({ do: name, id: view?.id, place: view?.place, ...fields }));

/**
 * Is send, but shows a refusal.
 * @param {string} name
 * @param {object} [fields]
 */
export async function act(name, fields) {
  const refusal = await send(name, fields);
  if (refusal) toast(refusal, refusal === lost());
}
