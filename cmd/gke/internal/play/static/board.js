// The board: the server's drawing, the stone in the hand, and variations on hover.

import { all, draw, find, part, pointIn } from "./dom.js";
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
/** The color of the stones that clicks set up, or "" if they play. */
export let tool = "";

/** @param {string} color */
export function setTool(color) {
  tool = color;
  part("setup").setAttribute("aria-pressed", String(tool !== ""));
  part("tools").hidden = tool === "";
  for (const button of all("[data-tool]")) button.setAttribute("aria-pressed", String(button.dataset.tool === tool));
  showPointer();
}

/** @param {number} rank of a best move, or -1 */
export function preview(rank) {
  row = rank;
  showPointer();
}

/** @param {View} next */
export function renderBoard(next) {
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
const stoneFor = (point) => (view && point && (tool || (view.legal[point.y * view.size[0] + point.x] && view.turn))) || "";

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
  const name = pointer && !tool ? columns[pointer.x] + (view.size[1] - pointer.y) : "";
  const rank = row >= 0 ? row : (view.analysis?.moves.findIndex((m) => m.move === name) ?? -1);
  for (const element of document.querySelectorAll("[data-rank]")) {
    element.classList.toggle("shown", element.getAttribute("data-rank") === String(rank));
  }
  const previewing = goban.querySelector(".line.shown") !== null;
  goban.classList.toggle("previewing", previewing);
  showStone(previewing ? null : pointer);
}

/** @param {Point} point */
async function place(point) {
  if (tool) return act("stone", { point, color: tool });
  placing = true;
  showStone(point);
  await act("click", { point });
  placing = false;
  pointer = null; // or the next player's stone would hover over this one
  showPointer();
}

goban.addEventListener("pointermove", (event) => {
  const point = pointAt(event);
  if (event.pointerType === "touch" || (point?.x === pointer?.x && point?.y === pointer?.y)) return;
  pointer = point;
  showPointer();
});

goban.addEventListener("pointerleave", (event) => {
  if (event.pointerType === "touch") return;
  pointer = null;
  showPointer();
});

let touching = false;

goban.addEventListener("pointerdown", (event) => {
  touching = event.pointerType === "touch"; // which may be the start of scrolling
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
    showPointer();
  } else {
    place(point);
  }
});
