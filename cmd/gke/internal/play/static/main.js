// Ties the page's buttons and keys to the server's actions.

import { preview, renderBoard, setTool, toggleTools, tool } from "./board.js";
import { openDialog } from "./dialogs.js";
import { find, part, pointIn } from "./dom.js";
import { renderPanel, renderReport } from "./panel.js";
import { act, connect, view } from "./server.js";

/** What the first click of a double click has hit, if that was a button. @type {HTMLElement | null} */
let pressed = null;

/**
 * Drops the second click of a double click on a button, whatever has come under
 * the pointer meanwhile. Only a button that is meant to be repeated takes it.
 * @param {MouseEvent} event
 */
function dropEcho(event) {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (event.detail < 2) {
    pressed = button;
  } else if (pressed && (button !== pressed || pressed.dataset.repeats === undefined)) {
    event.preventDefault();
    event.stopPropagation();
  }
}
document.addEventListener("mousedown", dropEcho, true);
document.addEventListener("click", dropEcho, true);

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (!button) return;
  const data = button.dataset;
  if (data.do) act(data.do, { n: Number(data.n ?? 0) });
  if (data.open) openDialog(data.open, data.subject);
  if (data.tool) setTool(data.tool);
  if (data.close !== undefined) button.closest("dialog")?.close();
  if (data.firstTool) toggleTools(data.firstTool);
  if (data.do === "region") setTool("");
});

/** @param {string} name of an action that the view may not offer */
const offered = (name) => () => view?.can[name] && act(name);

/** @type {Record<string, () => unknown>} */
const keys = {
  ArrowLeft: () => act("step", { n: -1 }),
  ArrowRight: () => act("step", { n: 1 }),
  PageUp: () => act("step", { n: -10 }),
  PageDown: () => act("step", { n: 10 }),
  Home: () => act("step", { n: -1e6 }),
  End: () => act("step", { n: 1e6 }),
  ArrowUp: () => act("aside", { n: -1 }),
  ArrowDown: () => act("aside", { n: 1 }),
  Escape: () => (tool ? setTool("") : offered("back")()),
  m: () => view?.review && act("mistake", { n: 1 }),
  M: () => view?.review && act("mistake", { n: -1 }),
  a: offered("live"),
  r: offered("review"),
  c: offered("count"),
  u: offered("undo"),
  U: offered("redo"),
  p: offered("pass"),
  h: offered("hint"),
  s: () => toggleTools("Black"),
  n: () => openDialog("new-game"),
  o: () => openDialog("open-record"),
  "?": () => openDialog("keys"),
};

/** How many keys the server has yet to answer. A key that is held must not run ahead of it. */
let unanswered = 0;

document.addEventListener("keydown", async (event) => {
  const typing = event.target instanceof Element && event.target.matches("select, input[type=number]");
  const press = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!press || typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (event.repeat && (unanswered > 0 || event.key.length === 1)) return;
  unanswered++;
  await press();
  unanswered--;
});

const slider = find("#slider", HTMLInputElement);
let sliding = false;
slider.addEventListener("input", async () => {
  if (sliding) return;
  sliding = true;
  for (let sent = -1; sent !== slider.valueAsNumber; ) {
    sent = slider.valueAsNumber;
    await act("move", { n: sent });
  }
  sliding = false;
});

part("graph").addEventListener("mousedown", (event) => {
  const svg = find("#graph > svg", SVGSVGElement);
  const [left, right] = [Number(svg.dataset.left), Number(svg.dataset.right)];
  act("gameMove", { n: Math.round(((pointIn(svg, event).x - left) / (right - left)) * (view?.review?.moves ?? 0)) });
});

part("moves").addEventListener("pointerover", (event) => {
  const row = event.target instanceof Element ? event.target.closest("tr") : null;
  preview(Number(row?.dataset.rank ?? -1));
});
part("moves").addEventListener("pointerleave", (event) => event.pointerType === "touch" || preview(-1));
document.addEventListener("pointerdown", (event) => event.composedPath().includes(part("moves")) || preview(-1));

const ownership = find("#ownership", HTMLInputElement);
const showOwnership = () => part("goban").classList.toggle("no-ownership", !ownership.checked && Boolean(view?.analysis));
ownership.addEventListener("change", showOwnership);

const reviewTime = find("#review-time", HTMLSelectElement);
reviewTime.addEventListener("change", () => {
  act("reviewTime", { n: Number(reviewTime.value) });
  reviewTime.blur();
});

const game = find("#game-number", HTMLInputElement);
game.addEventListener("change", () => act("game", { n: Math.round(game.valueAsNumber) || 1 }));

part("whole").addEventListener("toggle", () => view && renderReport(view));

connect((next) => {
  renderPanel(next);
  renderBoard(next);
  showOwnership();
});
