// @ts-check
// Plays and analyzes through @sabaki/gtp, the client inside the board Sabaki.
// Usage: node play.js PROGRAM [ARGUMENT]...
"use strict";

const assert = require("node:assert/strict");
const { Command, Controller, ControllerStateTracker } = require("@sabaki/gtp");

const SIZE = 9;
const KOMI = 6.5;

const controller = new Controller(process.argv[2], process.argv.slice(3));
const tracker = new ControllerStateTracker(controller);
let lastID = 0;

/**
 * Sends a command that must succeed.
 * @param {string} text
 * @param {(line: string) => void} [onLine] gets each line of the reply as it comes
 * @returns {Promise<string>} the reply's text
 */
async function ask(text, onLine = () => {}) {
  const id = ++lastID;
  const reply = await controller.sendCommand({ ...Command.fromString(text), id }, (/** @type {{line: string}} */ event) =>
    onLine(event.line),
  );
  assert.equal(reply.id, id, text);
  assert.ok(!reply.error, `${text}: ${reply.content}`);
  return reply.content;
}

/**
 * Reads a stream for three lines, and ends it as Sabaki does.
 * @param {string} command
 * @returns {Promise<string[]>} the words of the last line
 */
async function watch(command) {
  /** @type {string[]} */
  const lines = [];
  /** @type {Promise<string> | undefined} */
  let next;
  await ask(command, (line) => {
    if (line.startsWith("info move ") && lines.push(line) === 3) next = ask("protocol_version");
  });
  assert.equal(await next, "2");
  const [first, last] = [lines[0], lines[lines.length - 1]].map((line) => line.split(" "));
  assert.ok(visits(last) > visits(first), "the search grows");
  return last;
}

/**
 * @param {string[]} words
 * @returns {number} the visits of all moves
 */
function visits(words) {
  return words.reduce((sum, word, i) => (word === "visits" ? sum + Number(words[i + 1]) : sum), 0);
}

/**
 * @param {string[]} words
 * @param {string} key
 * @returns {number} the first value of a field
 */
function field(words, key) {
  assert.ok(words.includes(key), key);
  return Number(words[words.indexOf(key) + 1]);
}

/** With nine stones Black leads, whoever has the move. */
async function analyzeAHandicapGame() {
  const history = [{ name: "set_free_handicap", args: "C3 C5 C7 E3 E5 E7 G3 G5 G7".split(" ") }];
  await tracker.sync({ boardsize: [SIZE, SIZE], komi: KOMI, history });
  for (const [color, sign] of /** @type {const} */ ([["B", 1], ["W", -1]])) {
    const lz = await watch(`lz-analyze ${color} 5`);
    assert.ok((field(lz, "winrate") - 5000) * sign > 0, `lz-analyze ${color}`);

    const kata = await watch(`kata-analyze ${color} interval 5 ownership true`);
    assert.ok((field(kata, "winrate") - 0.5) * sign > 0, `win rate for ${color}`);
    assert.ok(field(kata, "scoreLead") * sign > 0, `score for ${color}`);
    const ownership = kata.slice(kata.indexOf("ownership") + 1).map(Number);
    assert.equal(ownership.length, SIZE * SIZE);
    assert.ok(ownership[(SIZE * SIZE - 1) / 2] * sign > 0, `ownership of the centre for ${color}`);
  }
}

/** Black moves with genmove and White with lz-genmove_analyze, until both pass. */
async function playAGame() {
  await tracker.sync({ boardsize: [SIZE, SIZE], komi: KOMI, history: [] });
  /** @type {string[]} */
  const moves = [];
  while (moves.slice(-2).join() !== "pass,pass") {
    const reply = await ask(moves.length % 2 === 0 ? "genmove B" : "lz-genmove_analyze W 10");
    const move = reply.replace(/^[^]*^play /m, "");
    assert.match(move, /^([A-HJ][1-9]|pass)$/);
    assert.ok(moves.push(move) < 400, "the game ends");
  }
  assert.ok(moves.length > 20);
  assert.match(await ask("final_score"), /^[BW]\+\d+\.5$/);
  assert.notEqual(await ask("final_status_list alive"), "");

  // The client has followed the game by itself: its own undo and replay must
  // lead to the same board.
  const board = await ask("showboard");
  const history = [...tracker.state.history];
  assert.equal(history.length, moves.length);
  for (const length of [moves.length - 5, 0]) {
    await tracker.sync({ history: history.slice(0, length) });
    assert.notEqual(await ask("showboard"), board);
    await tracker.sync({ history });
    assert.equal(await ask("showboard"), board);
  }
  console.log(`played ${moves.length} moves`);
}

async function main() {
  let stderr = "";
  controller.on("stderr", (/** @type {{content: string}} */ event) => (stderr += event.content + "\n"));
  try {
    assert.ok(await tracker.knowsCommand("kata-analyze"));
    await analyzeAHandicapGame();
    await playAGame();
  } finally {
    await controller.stop();
    process.stderr.write(stderr);
  }
  assert.equal(stderr, "", "Lizzie would read it as protocol");
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
