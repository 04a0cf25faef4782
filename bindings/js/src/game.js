// A game: its settings and every step. index.d.ts has the documentation.

import { colors, itemKinds } from "./abi.js";
import { Board, handicapPoints, opponent } from "./board.js";
import { IllegalMove } from "./errors.js";
import { columns, listOf, nameOf, where } from "./points.js";
import { ask, bytesOf } from "./records.js";

/** @import { Position, Rules } from "./abi.js" */
/** @import { Step } from "./board.js" */
/** @import * as Types from "./index.js" */

const maxSteps = 65536;

const japanese = { area: false, ko: 0, suicide: false, bonus: 0, captureDead: false };
/** @type {[string, Rules][]} */
const ruleSets = [
  ["japanese korean jp kr japan", japanese],
  ["chinese cn china", { ...japanese, area: true, ko: 1 }],
  ["aga bga french", { ...japanese, area: true, ko: 2, bonus: 1 }],
  ["nz newzealand ing goe", { ...japanese, area: true, ko: 2, suicide: true, bonus: 2 }],
  ["tromptaylor", { area: true, ko: 1, suicide: true, bonus: 2, captureDead: true }],
];

/** @param {string} name */
function parseRules(name) {
  const key = String(name)
    .toLowerCase()
    .replace(/[^a-z]/g, "");
  const found = ruleSets.find(([names]) => names.split(" ").includes(key));
  if (!found) throw new RangeError(`unknown rules ${JSON.stringify(name)}: want japanese, chinese, aga, nz or tromp-taylor`);
  return found[1];
}

/** @type {(color: string) => Types.Color} */
function parseColor(color) {
  if (!/^(b|w|black|white)$/i.test(color)) throw new RangeError(`${JSON.stringify(color)} is not a color: want B or W`);
  return /^b/i.test(color) ? "B" : "W";
}

const resigns = (/** @type {string} */ move) => String(move).trim().toLowerCase() === "resign";

/** Returns a game as an engine takes it. @type {(game: Types.Game) => Position} */
export let positionOf;

/** @implements {Types.Game} */
export class Game {
  /** @type {string | null} */
  result = null;
  /** @type {Record<string, string>} */
  properties = {};
  /** @type {Record<number, string>} */
  comments = {};
  /** @type {string[]} */
  warnings = [];
  #width = 0;
  #height = 0;
  /** @type {number | undefined} */
  #komi;
  #usualKomi;
  #resigned = false;
  #handicap = 0;
  #rulesName = "";
  #rules = japanese;
  /** @type {Step[]} */
  #steps = [];
  #board;
  /** @type {Types.Color | undefined} */
  #toMove;

  /** @param {Types.GameOptions} options */
  constructor(options = {}) {
    const { size = 19, komi, rules = "japanese", handicap = 0, ...unknown } = options;
    if (typeof options !== "object" || Object.keys(unknown).length > 0) {
      throw new TypeError(`a game takes { size, komi, rules, handicap }, not ${JSON.stringify(options)}`);
    }
    [this.#width, this.#height] = Array.isArray(size) ? size : [size, size];
    if (![this.#width, this.#height].every((side) => Number.isInteger(side) && side >= 2 && side <= columns.length)) {
      throw new RangeError(`board size ${this.#width}x${this.#height} is out of range: each side must be 2 to 25`);
    }
    this.#board = new Board(this);
    this.rules = rules;
    this.handicap = handicap;
    this.#usualKomi = handicap ? 0.5 : this.#rules.area ? 7.5 : 6.5;
    if (komi !== undefined) this.komi = komi;
  }

  /** @type {(file: Types.RecordFile, options?: Types.RecordOptions) => Promise<Game>} */
  static async fromSgf(file, { moves, game, charset } = {}) {
    for (const [name, n] of Object.entries({ moves, game })) {
      if (n !== undefined && !(Number.isInteger(n) && n >= 0))
        throw new RangeError(`${name} must be a whole number from 0, not ${n}`);
    }
    const record = await ask({ moves: moves && Math.min(moves, maxSteps + 1), game, charset }, await bytesOf(file));
    const { name, capture_dead: captureDead, ...rules } = record.rules;
    const self = new Game({ size: [record.width, record.height], komi: record.komi, handicap: record.handicap });
    [self.#rulesName, self.#rules] = [name, { ...rules, captureDead }];
    for (const [color, vertex, setup] of record.moves) self.#add({ color, index: self.#index(vertex), setup: Boolean(setup) });
    if (self.toMove !== record.to_move) self.toMove = record.to_move;
    const { result = null, properties = {}, comments = {}, warnings } = record;
    return Object.assign(self, { result, properties, comments, warnings });
  }

  /** @type {Types.Game["toSgf"]} */
  async toSgf() {
    const { result, properties, comments } = this;
    return ask({ record: { ...this.#record(), result, properties, comments }, sgf: true });
  }

  /** @type {Types.Game["count"]} */
  async count(dead = []) {
    return ask({ record: this.#record(), dead: listOf(dead).map((vertex) => this.vertex(this.point(vertex))) });
  }

  /** Returns the game as internal/recordjson takes it. */
  #record() {
    const { width, height, komi, handicap, toMove } = this;
    const moves = this.#steps.map(({ color, index, setup }) => [color, this.#name(index), ...(setup ? ["setup"] : [])]);
    const rules = { ...this.#rules, capture_dead: this.#rules.captureDead };
    return { version: 1, width, height, komi, handicap, rules, moves, to_move: toMove };
  }

  static {
    positionOf = (game) => {
      if (!(game instanceof Game)) throw new TypeError("an engine takes a Game");
      const { width, height, komi, handicap, toMove } = game;
      const items = game.#steps.flatMap(({ color, index, setup }) => {
        const kind = setup ? itemKinds.setup : index === null ? itemKinds.pass : itemKinds.play;
        return [kind, colors[color], Number(index) % width, Math.floor(Number(index) / width)];
      });
      return { width, height, komi, handicap, toMove, rules: game.#rules, items };
    };
  }

  get width() {
    return this.#width;
  }

  get height() {
    return this.#height;
  }

  get komi() {
    return this.#komi ?? this.#usualKomi;
  }

  set komi(komi) {
    if (typeof komi !== "number" || !(Math.abs(komi) <= 1000))
      throw new RangeError(`komi must be from -1000 to 1000, not ${komi}`);
    this.#komi = komi;
  }

  get handicap() {
    return this.#handicap;
  }

  set handicap(stones) {
    const most = this.width * this.height;
    if (!(Number.isInteger(stones) && stones >= 0 && stones <= most)) {
      throw new RangeError(`handicap must be from 0 to ${most}, not ${stones}`);
    }
    this.#handicap = stones;
  }

  get rules() {
    return this.#rulesName;
  }

  set rules(name) {
    [this.#rules, this.#rulesName] = [parseRules(name), name];
  }

  /** @returns {Types.Color} */
  get toMove() {
    const last = this.#steps.findLast((step) => !step.setup);
    return this.#toMove ?? (last ? opponent(last.color) : this.handicap >= 2 ? "W" : "B");
  }

  set toMove(color) {
    this.#toMove = parseColor(color);
  }

  /** @returns {[Types.Color, string][]} */
  get moves() {
    return this.#steps.filter((step) => !step.setup).map(({ color, index }) => [parseColor(color), this.#name(index)]);
  }

  /** @returns {Record<string, Types.Color>} */
  get stones() {
    const stones = [...this.#board.stones].flatMap((color, i) => (color === "E" ? [] : [[nameOf(this, i), color]]));
    return Object.fromEntries(stones);
  }

  get prisoners() {
    return { ...this.#board.prisoners };
  }

  get over() {
    return this.#resigned || (this.#steps.length >= 2 && this.#steps.slice(-2).every((step) => step.index === null));
  }

  /** @type {Types.Game["point"]} */
  point(vertex) {
    const name = String(vertex).trim().toUpperCase();
    if (name === "PASS") return null;
    const [x, row] = [columns.indexOf(name[0]), /^.\d+$/.test(name) ? Number(name.slice(1)) : 0];
    if (x < 0 || x >= this.width || row < 1 || row > this.height) {
      throw new RangeError(`${JSON.stringify(vertex)} is no vertex of the ${this.width}x${this.height} board`);
    }
    return [x, this.height - row];
  }

  /** @type {Types.Game["vertex"]} */
  vertex(point) {
    if (point && ![this.width, this.height].every((side, i) => Number.isInteger(point[i]) && point[i] >= 0 && point[i] < side)) {
      throw new RangeError(`${point} is off the ${this.width}x${this.height} board`);
    }
    return this.#name(point && point[1] * this.width + point[0]);
  }

  /** @param {number | null} index */
  #name = (index) => (index === null ? "pass" : nameOf(this, index));

  /** @param {string} vertex */
  #index(vertex) {
    const point = this.point(vertex);
    return point && point[1] * this.width + point[0];
  }

  /** @type {Types.Game["chain"]} */
  chain(vertex) {
    const index = this.#index(vertex);
    const chain = index === null || this.#board.stones[index] === "E" ? [] : this.#board.chain(index);
    return chain.sort((a, b) => a - b).map(this.#name);
  }

  /** @type {Types.Game["isLegal"]} */
  isLegal(move, color = this.toMove) {
    const player = parseColor(color);
    try {
      const index = resigns(move) ? null : this.#index(move);
      return index === null || !this.#board.refusal(player, index, this.#rules);
    } catch {
      return false; // it names no move
    }
  }

  /** @type {Types.Game["legalMoves"]} */
  legalMoves(color = this.toMove) {
    const player = parseColor(color);
    return where(this, [...this.#board.stones].keys(), (i) => !this.#board.refusal(player, i, this.#rules));
  }

  /** @type {Types.Game["play"]} */
  play(move, options) {
    const { color = this.toMove, strict = false } = typeof options === "string" ? { color: options } : (options ?? {});
    if (resigns(move)) return this.resign(color);
    const [player, index] = [parseColor(color), this.#index(move)];
    const checked = index !== null && (strict || this.#board.stones[index] !== "E");
    const reason = checked && this.#board.refusal(player, index, this.#rules);
    if (reason) throw new IllegalMove(this.#name(index), reason);
    this.#add({ color: player, index });
  }

  /** @type {Types.Game["resign"]} */
  resign(color = this.toMove) {
    [this.result, this.#resigned] = [`${opponent(parseColor(color))}+R`, true];
  }

  /** @type {Types.Game["placeHandicap"]} */
  placeHandicap(stones = this.handicap) {
    if (this.#steps.length > 0) throw new RangeError("handicap stones must be placed before any other stone or move");
    if (stones !== 0) {
      this.setup("B", ...handicapPoints(this, stones).map(this.#name));
      [this.#usualKomi, this.#toMove] = [0.5, undefined];
    }
    this.handicap = stones;
  }

  /** @type {Types.Game["setup"]} */
  setup(color, ...vertices) {
    const indexes = vertices.map((vertex) => this.#index(vertex));
    if (indexes.includes(null)) throw new RangeError("a stone cannot be set up on a pass");
    for (const index of indexes) this.#add({ color: color ? parseColor(color) : "E", index, setup: true });
  }

  /** @param {Step} step */
  #add(step) {
    if (this.#steps.length >= maxSteps) throw new RangeError(`the game has reached the limit of ${maxSteps} moves`);
    [this.result, this.#resigned] = [null, false];
    this.#steps.push(step);
    this.#board.apply(step);
    if (!step.setup) this.#toMove = undefined;
  }

  undo() {
    if (!this.#resigned) {
      const last = this.#steps.at(-1);
      if (!last || last.setup) throw new RangeError("there is no move to undo");
      delete this.comments[this.moves.length];
      this.#steps.pop();
      this.#board = new Board(this, this.#steps);
      this.#toMove = parseColor(last.color);
    }
    [this.result, this.#resigned] = [null, false];
  }

  copy() {
    const other = new Game({ size: [this.width, this.height], komi: this.#komi, handicap: this.handicap });
    [other.#rules, other.#rulesName, other.#usualKomi] = [this.#rules, this.#rulesName, this.#usualKomi];
    [other.#steps, other.#board, other.#toMove, other.#resigned] = [
      [...this.#steps],
      this.#board.copy(),
      this.#toMove,
      this.#resigned,
    ];
    const { result, properties, comments, warnings } = this;
    return Object.assign(other, { result, properties: { ...properties }, comments: { ...comments }, warnings: [...warnings] });
  }

  toString() {
    const signs = [...this.#board.stones].map((color) => ({ B: "X", W: "O" })[color] ?? ".");
    const rows = Array.from({ length: this.height }, (_, y) => [
      String(this.height - y).padStart(2),
      ...signs.slice(y * this.width, (y + 1) * this.width),
    ]);
    return [["  ", ...columns.slice(0, this.width)], ...rows].map((row) => row.join(" ")).join("\n");
  }
}
