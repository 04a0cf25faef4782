// The rules of play, for answers that a page needs at once. bindings/referee.json holds them to the kit's.

/** @import { Rules } from "./abi.js" */
/** @import { Color, IllegalMove } from "./index.js" */
/** @import { Size } from "./points.js" */

/** A play, a pass (with no index), or a setup stone, whose color may be "E", for empty. @typedef {{ color: Color | "E", index: number | null, setup?: boolean }} Step */

export const opponent = (/** @type {string} */ color) => (color === "B" ? "W" : "B");

export class Board {
  /** "B", "W" or "E" for each point, row by row from the top left. */
  stones;
  prisoners = { B: 0, W: 0 };
  /** The color and index of the recapture that simple ko forbids. */
  #ko = "";
  /** @type {Set<string>} the earlier boards, each after the player who had the move */
  #seen = new Set();
  #size;

  /** @param {Size} size @param {Step[]} steps */
  constructor({ width, height }, steps = []) {
    this.#size = { width, height };
    this.stones = "E".repeat(width * height);
    for (const step of steps) this.apply(step);
  }

  copy() {
    const other = new Board(this.#size);
    [other.stones, other.prisoners, other.#ko, other.#seen] = [this.stones, { ...this.prisoners }, this.#ko, new Set(this.#seen)];
    return other;
  }

  /** Takes a step as a record has it, legal or not. @param {Step} step */
  apply({ color, index, setup }) {
    this.#ko = "";
    if (setup) {
      this.stones = put(this.stones, color, [Number(index)]);
      return;
    }
    this.#seen.add(color + this.stones);
    if (index !== null) {
      const { stones, taken, suicide } = this.#after(color, index);
      const around = this.#neighbors(index).filter((i) => stones[i] !== opponent(color));
      if (taken.length === 1 && !suicide && around.length === 1) this.#ko = opponent(color) + taken[0];
      this.stones = stones;
      this.prisoners[opponent(suicide ? color : opponent(color))] += taken.length;
    }
    this.#seen.add(opponent(color) + this.stones);
  }

  /** Says why the rules forbid a play, if they do. @type {(color: Color, index: number, rules: Rules) => IllegalMove["reason"] | null} */
  refusal(color, index, rules) {
    if (this.stones[index] !== "E") return "occupied";
    const { stones, taken, suicide } = this.#after(color, index);
    if (suicide && (!rules.suicide || taken.length === 1)) return "suicide";
    const players = [[], ["B", "W"], [opponent(color)]][rules.ko];
    return this.#ko === color + index || players.some((player) => this.#seen.has(player + stones)) ? "ko" : null;
  }

  /** Returns the stones that are connected with one. @param {number} start */
  chain(start, stones = this.stones) {
    const chain = new Set([start]);
    for (const stone of chain) for (const i of this.#neighbors(stone)) if (stones[i] === stones[start]) chain.add(i);
    return [...chain];
  }

  /** @type {(color: string, index: number) => { stones: string, taken: number[], suicide: boolean }} */
  #after(color, index) {
    const stones = put(this.stones, color, [index]);
    const enemies = this.#neighbors(index).filter((i) => stones[i] === opponent(color));
    const captured = [...new Set(enemies.flatMap((i) => this.#withoutLiberty(stones, i)))];
    const taken = captured.length > 0 ? captured : this.#withoutLiberty(stones, index);
    return { stones: put(stones, "E", taken), taken, suicide: taken.includes(index) };
  }

  /** Returns a chain if it has no liberty, and else nothing. @type {(stones: string, start: number) => number[]} */
  #withoutLiberty(stones, start) {
    const chain = this.chain(start, stones);
    return chain.some((stone) => this.#neighbors(stone).some((i) => stones[i] === "E")) ? [] : chain;
  }

  /** @param {number} index */
  #neighbors(index) {
    const { width } = this.#size;
    const around = [index - width, index + width, index % width > 0 ? index - 1 : -1, (index + 1) % width > 0 ? index + 1 : -1];
    return around.filter((i) => i >= 0 && i < this.stones.length);
  }
}

/** @type {(stones: string, color: string, indexes: number[]) => string} */
const put = (stones, color, indexes) => indexes.reduce((all, i) => all.slice(0, i) + color + all.slice(i + 1), stones);

/** Returns the indexes of GTP's fixed points for a handicap. @type {(size: Size, stones: number) => number[]} */
export function handicapPoints({ width, height }, stones) {
  const side = Math.min(width, height);
  const most = side === 7 || width % 2 === 0 || height % 2 === 0 ? 4 : 9;
  if (side < 7) throw new RangeError(`a ${width}x${height} board has no fixed handicap`);
  if (!(Number.isInteger(stones) && stones >= 2 && stones <= most)) {
    throw new RangeError(`a fixed handicap on ${width}x${height} is 2 to ${most} stones, not ${stones}`);
  }
  const edge = side >= 13 ? 3 : 2;
  const [left, center, right] = [edge, width >> 1, width - 1 - edge];
  const [top, middle, bottom] = [edge, height >> 1, height - 1 - edge].map((y) => y * width);
  const points = [
    left + bottom,
    right + top,
    left + top,
    right + bottom,
    left + middle,
    right + middle,
    center + bottom,
    center + top,
  ];
  return stones >= 5 && stones % 2 === 1 ? [...points.slice(0, stones - 1), center + middle] : points.slice(0, stones);
}
