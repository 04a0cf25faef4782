// The panel beside the board.

import { all, draw, fill, find, make, part, say } from "./dom.js";

/** @import { Analysis, Clock, Move, Review, View } from "./types.js" */

/** @param {string} color */
const stone = (color) => make("i", { class: `stone ${color}` });

/** @param {View} view */
export function renderPanel(view) {
  document.title = `${view.status} – gke play`;
  say("engine", view.engine);
  say("status", view.status);
  say("terms", view.terms);
  say("about", view.about);
  say("file", view.on.saved ? `${view.engine}. The game is saved after each move in ${view.file}` : view.engine);
  say("comment", view.comment);
  part("comment").hidden = view.comment === "";

  for (const element of all("[data-can]")) {
    const can = view.can[element.dataset.can ?? ""];
    element.hidden = can === undefined;
    element.toggleAttribute("disabled", !can);
  }
  for (const element of all("[data-on]")) element.setAttribute("aria-pressed", String(view.on[element.dataset.on ?? ""]));

  part("notices").hidden = view.notices.length === 0 && !view.can.retry;
  fill(
    part("notice-list"),
    view.notices.map((text) => make("p", { class: "text" }, text)),
  );
  part("count").hidden = !view.count;
  say("count-score", view.count?.score ?? "");
  say("count-sum", view.count?.sum ?? "");
  say("count-note", view.count?.note ?? "");

  renderPlayers(view);
  renderWalk(view);
  part("review").hidden = !view.review;
  if (view.review) renderReview(view.review);
  renderAnalysis(view);
}

let clockTimer = 0;

/** @param {View} view */
function renderPlayers(view) {
  const received = performance.now();
  const show = () => {
    for (const { color, name, prisoners, clock } of view.players) {
      const card = find(`.player[data-subject=${color}]`, HTMLElement);
      card.classList.toggle("turn", color === view.turn);
      const time = clock ? clockFace(clock, clock.running ? (performance.now() - received) / 1000 : 0) : "";
      fill(card, [
        make("span", { class: "name", title: name }, stone(color), name),
        make("span", { class: "spread" }, make("span", { class: "faint" }, `${prisoners} captured`), time),
      ]);
    }
  };
  show();
  window.clearInterval(clockTimer);
  if (view.players.some((player) => player.clock?.running)) clockTimer = window.setInterval(show, 200);
}

/**
 * @param {Clock} clock
 * @param {number} since seconds that have passed since it was read
 */
function clockFace(clock, since) {
  let left = clock.main - clock.used - since;
  let overtime = "";
  if (left <= 0 && clock.periods > 0) {
    const spent = clock.period > 0 ? Math.min(Math.floor(-left / clock.period), clock.periods - 1) : 0;
    left += clock.period * (spent + 1);
    overtime = clock.stones > 0 ? ` / ${clock.stones}` : ` (${clock.periods - spent})`;
  }
  const seconds = Math.max(Math.ceil(left), 0);
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${overtime}`;
  return make("span", { class: seconds <= 10 && clock.running ? "clock short" : "clock" }, text);
}

/** @param {View} view */
function renderWalk(view) {
  const slider = find("#slider", HTMLInputElement);
  slider.max = String(view.moves);
  if (!slider.matches(":active")) slider.value = String(view.number);
  say("number", `${view.number} / ${view.moves}`);
  const branches = view.branches.map((name, i) => make("button", { "data-do": "branch", "data-n": String(i) }, name));
  fill(part("branches"), branches.length > 0 ? [make("span", { class: "faint" }, "Variations"), ...branches] : []);

  part("collection").hidden = view.games < 2;
  say("games", String(view.games));
  const game = find("#game-number", HTMLInputElement);
  game.max = String(view.games);
  if (game !== document.activeElement) game.value = String(view.game);
}

/** @param {Review} review */
function renderReview(review) {
  draw(part("graph"), review.graph);
  say("verdict", review.verdict);
  say("progress", review.progress);
  part("verdict").dataset.grade = review.grade;
  const time = find("#review-time", HTMLSelectElement);
  if (time !== document.activeElement) time.value = String(review.time);
  const lines = review.players.map(({ color, words, worst }) => {
    const links = worst.map((n) => make("button", { "data-do": "gameMove", "data-n": String(n) }, String(n)));
    return make("div", {}, stone(color), words, worst.length > 0 ? ". Worst:" : "", ...links);
  });
  fill(part("summaries"), lines);
}

/** @type {[string, Exclude<keyof Move, "then">][]} */
const moveColumns = [
  ["Score", "score"],
  ["Black wins", "winRate"],
  ["Visits", "visits"],
  ["Prior", "prior"],
  ["Value", "value"],
];

/** @type {Analysis} */
const pending = { score: "", outlook: "Thinking…", doubt: "", choice: "", moves: [], explanation: "", effort: "" };

/** @param {View} view */
function renderAnalysis(view) {
  const asked = !view.on.count && (view.on.live || view.on.hint) && view.on.busy;
  const analysis = view.analysis ?? (asked ? pending : null);
  part("analysis").hidden = !analysis;
  if (!analysis) return;
  const choice = analysis.moves.length === 0 && analysis.choice ? `The engine would play ${analysis.choice}.` : "";
  say("score", analysis.score);
  say("outlook", analysis.outlook);
  say("explanation", [analysis.doubt, choice, analysis.explanation].filter(Boolean).join("\n"));
  say("effort", analysis.effort);

  const used = moveColumns.filter(([, key]) => analysis.moves.some((move) => move[key])).slice(0, 4);
  const heads = ["Best moves", ...used.map(([head]) => head)].map((head) => make("th", {}, head));
  const rows = analysis.moves.map((move, rank) =>
    make(
      "tr",
      { "data-rank": String(rank), title: [move.move, ...move.then].join(" ") },
      make("td", {}, make("span", { class: "badge" }, move.label || "–"), move.move),
      ...used.map(([, key]) => make("td", {}, move[key])),
    ),
  );
  part("moves").hidden = rows.length === 0;
  fill(find("#moves thead", HTMLElement), [make("tr", {}, ...heads)]);
  fill(find("#moves tbody", HTMLElement), rows);
  renderReport(view);
}

/**
 * Lists all that the engine has said, for its author.
 * @param {View} view
 */
export function renderReport(view) {
  if (!find("#whole", HTMLDetailsElement).open) return;
  const lines = Object.entries(view.report ?? {}).map(([key, value]) => {
    const items = key === "best_moves" && Array.isArray(value) ? value.map((move) => `\n  ${JSON.stringify(move)}`) : null;
    return `${key}: ${items ? items.join("") : JSON.stringify(value)}`;
  });
  say("report", lines.join("\n"));
}
