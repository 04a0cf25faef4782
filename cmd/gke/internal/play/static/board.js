// The board: the server's drawing, the stone in the hand, and variations on hover.

import { all, draw, find, part, pointIn, say } from "./dom.js";
import { act, view } from "./server.js";

/** @import { Point, View } from "./types.js" */

/** Below this many pixels from line to line, a finger first aims and then confirms. */
const fingerWidth = 26;
const columns = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

const goban = part("goban");
const ghost = find("#ghost", SVGCircleElement);
const drawing = () => find("#board > svg", SVGSVGElement);

/** @type {Point | null} */
let pointer = null;
/** The rank of the best move whose row is under the pointer. */
let row = -1;
/** Whether a click is on its way to the server. Its stone shows meanwhile. */
let placing = false;
/** Whether the board was last touched by a finger, and the place at which that aimed. */
let touching = false;
let aimedAt = 0;
/** The point at which a rectangle was begun. @type {Point | null} */
let corner = null;
/** What clicks do: a color sets up stones, a property of SGF's marks, "region" drags a rectangle, and "" plays. */
export let tool = "";

/** @param {string} name */
const group = (name) => (name === "Black" || name === "White" ? "setup" : name === "region" || name === "" ? name : "mark");

/** @param {string} name */
export function setTool(name) {
  tool = name;
  corner = null;
  goban.classList.toggle("dragging", tool === "region");
  for (const button of all("[data-first-tool]")) button.setAttribute("aria-pressed", String(button.id === group(tool)));
  for (const row of all("[data-tools]")) row.hidden = row.dataset.tools !== group(tool);
  for (const button of all("[data-tool]")) button.setAttribute("aria-pressed", String(button.dataset.tool === tool));
  showPointer();
}

/** @param {string} first of a group of tools, which is taken up or put down */
export const toggleTools = (first) => setTool(group(tool) === group(first) ? "" : first);

/** @param {number} rank of a best move, or -1 */
export function preview(rank) {
  row = rank;
  showPointer();
}

/** @param {View} next */
export function renderBoard(next) {
  if (touching && next.place !== aimedAt) pointer = null;
  draw(part("board"), next.board);
  const { width, height } = drawing().viewBox.baseVal;
  find("#hand", SVGSVGElement).setAttribute("viewBox", `0 0 ${width} ${height}`);
  goban.style.setProperty("--ratio", String(width / height));
  showPointer();
}

function grid() {
  const { first, step } = drawing().dataset;
  return { first: Number(first), step: Number(step) };
}

/**
 * @param {MouseEvent} event
 * @returns {Point | null}
 */
function pointAt(event) {
  if (!view) return null;
  const { first, step } = grid();
  const at = pointIn(drawing(), event);
  const [x, y] = [Math.round((at.x - first) / step), Math.round((at.y - first) / step)];
  return x >= 0 && y >= 0 && x < view.size[0] && y < view.size[1] ? { x, y } : null;
}

/**
 * Returns the color of the stone that a click would put down, or "".
 * @param {Point | null} point
 */
function stoneFor(point) {
  if (!view || !point) return "";
  if (tool) return group(tool) === "setup" ? tool : "";
  return view.legal[point.y * view.size[0] + point.x] ? view.turn : "";
}

/** @param {Point} point */
const vertex = ({ x, y }) => columns[x] + ((view?.size[1] ?? 0) - y);

function showRectangle() {
  const { first, step } = grid();
  const [a, b] = [corner, pointer ?? corner];
  const [x, y] = a && b ? [Math.min(a.x, b.x), Math.min(a.y, b.y)] : [0, 0];
  const [width, height] = a && b ? [Math.abs(a.x - b.x) + 1, Math.abs(a.y - b.y) + 1] : [0, 0];
  const box = { x: first + (x - 0.5) * step, y: first + (y - 0.5) * step, width: width * step, height: height * step };
  for (const [name, value] of Object.entries(box)) find("#rectangle", SVGRectElement).setAttribute(name, String(value));
}

/** @param {Point | null} point */
function showStone(point) {
  const color = stoneFor(point);
  const { first, step } = grid();
  ghost.setAttribute("r", String(color ? step * 0.48 : 0));
  ghost.classList.toggle("placed", placing);
  if (!point || !color) return;
  ghost.setAttribute("cx", String(first + point.x * step));
  ghost.setAttribute("cy", String(first + point.y * step));
  ghost.setAttribute("fill", `url(#${color})`);
}

function showPointer() {
  if (!view || placing) return;
  const name = pointer && !tool ? vertex(pointer) : "";
  const rank = row >= 0 ? row : (view.analysis?.moves.findIndex((m) => m.move === name) ?? -1);
  for (const element of document.querySelectorAll("[data-rank]")) {
    element.classList.toggle("shown", element.getAttribute("data-rank") === String(rank));
  }
  const previewing = goban.querySelector(".line.shown") !== null;
  goban.classList.toggle("previewing", previewing);
  showStone(previewing ? null : pointer);
  showRectangle();
  part("aim").hidden = !touching || tool !== "" || !stoneFor(pointer);
  say("aim", `Tap ${name} again to play`);
}

/** @param {Point} point */
async function place(point) {
  if (tool === "region") return;
  if (tool) return group(tool) === "setup" ? act("stone", { point, color: tool }) : act("mark", { point, name: tool });
  part("aim").hidden = true;
  placing = true;
  showStone(point);
  await act("click", { point });
  placing = false;
  pointer = null; // or the next player's stone would hover over this one
  showPointer();
}

goban.addEventListener("pointermove", (event) => {
  const point = pointAt(event);
  if ((corner ? !point : event.pointerType === "touch") || (point?.x === pointer?.x && point?.y === pointer?.y)) return;
  touching = event.pointerType === "touch";
  pointer = point;
  showPointer();
});

goban.addEventListener("pointerleave", (event) => {
  if (event.pointerType === "touch") return;
  pointer = null;
  showPointer();
});

goban.addEventListener("pointerdown", (event) => {
  touching = event.pointerType === "touch"; // which may be the start of scrolling
  if (tool !== "region") return;
  pointer = pointAt(event);
  corner ??= pointer;
  goban.setPointerCapture(event.pointerId);
});

// A rectangle is dragged, or made by a click on each of two corners.
goban.addEventListener("pointerup", async () => {
  if (!corner || !pointer || vertex(corner) === vertex(pointer)) return;
  const name = `${vertex(corner)}:${vertex(pointer)}`;
  pointer = null;
  await act("region", { name });
  setTool("");
});

goban.addEventListener("mousedown", (event) => {
  const point = pointAt(event);
  if (point && !touching && !placing && event.button === 0) place(point);
});

goban.addEventListener("click", (event) => {
  const point = pointAt(event);
  if (!point || !touching || placing) return;
  const narrow = grid().step * (drawing().getScreenCTM()?.a ?? 1) * (window.visualViewport?.scale ?? 1) < fingerWidth;
  row = -1;
  if (narrow && !tool && stoneFor(point) && (point.x !== pointer?.x || point.y !== pointer?.y)) {
    pointer = point;
    aimedAt = view?.place ?? 0;
    showPointer();
  } else {
    place(point);
  }
});
