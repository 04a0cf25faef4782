// Holds Game to the answers of the kit's own rules.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { Game, IllegalMove } from "gkekit";
import { setting } from "./helpers.js";

const cases = JSON.parse(await readFile(`${setting("KIT")}/bindings/referee.json`, "utf8"));

/** @param {Game} game */
const vertices = (game) =>
  Array.from({ length: game.width * game.height }, (_, i) => game.vertex([i % game.width, Math.floor(i / game.width)]));

/** @param {Game} game */
function forbidden(game) {
  const { stones } = game;
  const plays = [];
  for (const color of /** @type {const} */ (["B", "W"])) {
    const legal = game.legalMoves(color);
    for (const vertex of vertices(game)) {
      assert.equal(game.isLegal(vertex, color), legal.includes(vertex));
      if (legal.includes(vertex)) continue;
      try {
        game.play(vertex, { color, strict: true });
        assert.fail(`${vertex} was played`);
      } catch (error) {
        if (!(error instanceof IllegalMove)) throw error;
        assert.equal(error.reason === "occupied", vertex in stones);
        if (!stones[vertex]) plays.push(`${color} ${vertex} ${error.reason}`);
      }
    }
  }
  return plays.join(", ");
}

test("games", async () => {
  assert.ok(cases.games.length > 40);
  for (const c of cases.games) {
    const game = new Game({ size: [c.width, c.height], komi: c.komi, rules: c.rules, handicap: c.handicap });
    for (const [i, [color, move, setup]] of c.steps.entries()) {
      if (setup) game.setup(color === "E" ? null : color, move);
      else game.play(move, color);
      assert.equal(forbidden(game), c.forbidden[i], `${c.name}, ${c.rules}, step ${i}`);
    }
    const other = game.copy();
    other.play(other.legalMoves()[0] ?? "pass");
    other.undo();
    assert.deepEqual([forbidden(other), other.prisoners], [c.forbidden.at(-1) ?? "", c.prisoners]);

    if (c.resigns) game.resign(c.resigns);
    const { stones } = game;
    const board = vertices(game).map((vertex) => ({ B: "X", W: "O" })[stones[vertex]] ?? ".");
    assert.deepEqual(
      [board.join(""), game.prisoners, game.toMove, game.over, game.result],
      [c.board, c.prisoners, c.to_move, c.over, c.result ?? null],
    );
    if (c.count) assert.deepEqual(await game.count(c.dead), c.count);
    if (!c.sgf) continue;
    Object.assign(game, { properties: c.properties ?? {}, comments: c.comments ?? {} });
    assert.equal(await game.toSgf(), c.sgf);
    const back = await Game.fromSgf(c.sgf);
    for (const name of ["stones", "moves", "komi", "handicap", "toMove", "result", "properties", "comments", "warnings"]) {
      assert.deepEqual(Reflect.get(back, name), Reflect.get(game, name));
    }
    assert.equal(await back.toSgf(), c.sgf);
  }
});

test("handicaps", () => {
  for (const c of cases.handicaps) {
    for (let stones = 1; stones <= 10; stones++) {
      const [game, points] = [new Game({ size: [c.width, c.height] }), c.points[stones - 2]?.split(" ")];
      if (points) game.placeHandicap(stones);
      else assert.throws(() => game.placeHandicap(stones), /fixed handicap/);
      assert.deepEqual(Object.keys(game.stones).sort(), points?.sort() ?? []);
      assert.deepEqual([game.handicap, game.toMove, game.komi], points ? [stones, "W", 0.5] : [0, "B", 6.5]);
    }
  }
});

test("resignation, chains and wrong input", async () => {
  const game = new Game({ size: 5 });
  game.setup("W", "A1", "A2", "B3");
  for (const move of ["e5", "Resign"]) game.play(move);
  assert.deepEqual([game.over, game.result, game.chain("a1"), game.chain("C1")], [true, "B+R", ["A2", "A1"], []]);
  game.undo();
  assert.deepEqual([game.over, game.result, game.moves], [false, null, [["B", "E5"]]]);
  assert.equal(String(game), "   A B C D E\n 5 . . . . X\n 4 . . . . .\n 3 . O . . .\n 2 O . . . .\n 1 O . . . .");
  assert.deepEqual(
    ["pass", "resign", "F1", "I5", "", "E00019"].filter((move) => game.isLegal(move)),
    ["pass", "resign"],
  );
  assert.throws(() => game.play("A1"), /A1 is on a stone/);
  assert.throws(() => new Game(Object({ width: 9 })), /a game takes/);
  assert.throws(() => new Game({ size: 26 }), /2 to 25/);
  assert.throws(() => new Game({ komi: Number.NaN }), /komi must be/);
  await assert.rejects(game.count("C1"), /C1 cannot be dead/);
});

test("records as people save them", async () => {
  const gbk = Buffer.concat([Buffer.from("(;CA[gb2312]SZ[9]PB["), Buffer.from("bfc2bde0", "hex"), Buffer.from("];B[ee];W[cc])")]);
  const text = "(;CA[gb2312]SZ[9]\r\nPB[柯洁];B[ee];W[cc])";
  for (const file of [gbk, new Blob([gbk]), text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")]) {
    const game = await Game.fromSgf(file, { moves: 1 });
    assert.deepEqual([game.properties, game.moves], [{ PB: "柯洁" }, [["B", "E5"]]]);
  }
  assert.equal((await Game.fromSgf("(;SZ[9])(;SZ[13])", { game: 2 })).width, 13);
  assert.match((await Game.fromSgf("(;SZ[9];B[ee];W[ee])")).warnings.join(), /on a stone/);
  await assert.rejects(Game.fromSgf("(;SZ[9];B[ee];W[c"), /cut short/);
  await assert.rejects(Game.fromSgf(""), RangeError);
  await assert.rejects(Game.fromSgf(new Uint8Array(33 << 20)), /limit of 32 MiB/);
});
