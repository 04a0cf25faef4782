// One instance of an engine, through the functions and structs of gke.h.

import { EngineError, JobFailed, LoadError, Refused } from "./errors.js";
import { nameOf, where } from "./points.js";

/** @import * as Types from "./index.js" */
/** @import { Library } from "./library.js" */
/** @import { Size } from "./points.js" */

/**
 * @typedef {{ area: boolean, ko: number, suicide: boolean, bonus: number, captureDead: boolean }} Rules with the numbers of gke.h
 * @typedef {Size & { komi: number, handicap: number, rules: Rules, toMove: Types.Color, items: number[] }} Position
 *   whose items have a kind, a color, x and y each
 * @typedef {Position & Pick<Types.AnalysisOptions & Types.MoveOptions, "time" | "nodes" | "seed" | "clock" | "depth" | "moveOwnership">
 *   & { kind: keyof typeof jobKinds, untilStopped?: boolean, restricted?: boolean }} Request
 * @typedef {Omit<Types.Report, "game">} Report
 */

export const itemKinds = { play: 1, pass: 2, resign: 3, setup: 4, allow: 5, avoid: 6, dead: 7 };
export const colors = { E: 0, B: 1, W: 2 };
const jobKinds = { prepare: 1, move: 2, analyze: 3, score: 4 };
const states = { running: 2, stopped: 4, failed: 5 };
const flags = { suicide: 1, clock: 2, untilStopped: 4, captureDead: 8, moveOwnership: 16 };
// biome-ignore format: a table
const has = {
  score: 1, range: 2, winRate: 4, bestMoves: 8, ownership: 16, status: 32, value: 64, prior: 128, lcb: 256, scoreStdev: 512, policy: 1024,
};
const maps = { ownership: 1, status: 2, territory: 3, policy: 4, moveOwnership: 65536 };
const stones = { dead: 2, seki: 3 };
const points = { legal: 4, handicap: 8, dead: 16, seki: 32, blacks: 64, whites: 128 };
const sizes = { info: 276, option: 1928, request: 96, status: 44, result: 80, candidate: 56, label: 28, judgement: 28 };
const optionTypes = /** @type {const} */ (["bool", "int", "float", "choice", "text", "path"]);
const failures = /** @type {const} */ (["other", "start", "bug", "move", "memory", "crash", "hang"]);
const features = `best_moves variations score range win_rate ownership dead_stones labels explanation prior lcb score_stdev policy
  root_visits stop progress nodes clock seed superko rectangular handicap_bonus capture_dead restriction move_ownership
  failure_code judge`.split(/\s+/);

/** @param {string} text */
function cText(text) {
  if (text.includes("\0")) throw new Refused(`${JSON.stringify(text.slice(0, 60))} holds a NUL`);
  return new TextEncoder().encode(`${text}\0`);
}

/** @param {Uint8Array} bytes */
const untilNul = (bytes) => new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));

/**
 * A struct, whose fields are read or written in their order.
 * @extends {DataView<ArrayBuffer>}
 */
class Struct extends DataView {
  #at = 4;

  /** @param {number} size */
  constructor(size) {
    super(new ArrayBuffer(size));
    this.setUint32(0, size, true);
  }

  /** @param {number} bytes */
  #next(bytes) {
    this.#at += bytes;
    return this.#at - bytes;
  }

  int = () => this.getUint32(this.#next(4), true);
  count = () => this.int() + this.int() * 2 ** 32;
  float = () => this.getFloat32(this.#next(4), true);
  move = () => [this.int(), this.int(), this.int(), this.int()];
  text = (/** @type {number} */ bytes) => untilNul(new Uint8Array(this.buffer, this.#next(bytes), bytes));
  putFloat = (/** @type {number} */ x) => this.setFloat32(this.#next(4), x, true);

  /** @param {number[]} numbers */
  putInts(...numbers) {
    for (const n of numbers) this.setUint32(this.#next(4), n, true);
  }
}

const milliseconds = (seconds = 0) => Math.ceil(Math.min(seconds * 1000, 2 ** 32 - 1));

/** @param {Request} request */
function encode({ rules, clock, nodes = 0, ...r }) {
  const wanted = { ...rules, ...r, clock };
  const bits = Object.entries(flags).reduce((all, [name, bit]) => (Reflect.get(wanted, name) ? all | bit : all), 0);
  const s = new Struct(sizes.request);
  s.putInts(jobKinds[r.kind], r.width, r.height, colors[r.toMove]);
  s.putFloat(r.komi);
  s.putInts(r.handicap, Number(rules.area), rules.ko, bits, 0, 0, r.seed ?? 0, 1, milliseconds(r.time), nodes, nodes / 2 ** 32);
  s.putInts(...[clock?.main, clock?.increment, clock?.period].map(milliseconds), clock?.periods ?? 0, clock?.stones ?? 1);
  s.putInts(rules.bonus, r.depth ?? 1);
  return s;
}

/** @type {(size: Size, move: ArrayLike<number>) => string | null} */
function moveName(size, move) {
  const [kind, , x, y] = Array.from(move);
  if (kind === itemKinds.play) return nameOf(size, y * size.width + x);
  return kind === itemKinds.pass ? "pass" : kind === itemKinds.resign ? "resign" : null;
}

export class Instance {
  #library;
  #handle = 0;
  /** @type {string[]} */
  #features = [];

  /** @param {Library} library */
  constructor(library) {
    this.#library = library;
    const handle = new Uint32Array(1);
    if (library.call("gke_open", handle) < 0) throw new LoadError(this.#text("gke_error"));
    [this.#handle] = handle;
  }

  /** @type {(name: string, ...args: (number | ArrayBufferView | null)[]) => number} */
  #call(name, ...args) {
    const code = this.#library.call(name, this.#handle, ...args);
    if (code >= 0) return code;
    if (name === "gke_start" || name === "gke_set_option") throw new Refused(this.#text("gke_error"));
    throw new EngineError(`${name} returned ${code}`);
  }

  /** @type {(name: string, ...args: (number | ArrayBufferView)[]) => string} */
  #text(name, ...args) {
    const buffer = new Uint8Array(this.#call(name, ...args, null, 0) + 1);
    this.#call(name, ...args, buffer, buffer.length);
    return untilNul(buffer);
  }

  /** @type {(name: string, size: number, ...args: number[]) => Struct} */
  #struct(name, size, ...args) {
    const struct = new Struct(size);
    this.#call(name, ...args, struct);
    return struct;
  }

  /** @returns {Types.Info} */
  describe() {
    const s = this.#struct("gke_describe", sizes.info);
    const [minSize, maxSize, maxThreads, count] = [s.int(), s.int(), s.int(), s.int()];
    const [name, version, author] = [64, 64, 128].map(s.text);
    this.#features = features.filter((feature) => this.#call("gke_supports", cText(feature)));
    const options = Array.from({ length: count }, (_, index) => {
      const o = this.#struct("gke_option", sizes.option, index);
      const type = optionTypes[o.int() - 1];
      const [name, value, low, high, choices, help] = [64, 256, 32, 32, 1024, 512].map(o.text);
      const [min, max] = [low, high].map((end) => (end ? Number(end) : null));
      return { name, type, default: value, help, min, max, choices: choices ? choices.split("\n") : [] };
    }).filter((option) => option.type);
    const abiRevision = this.#library.call("gke_version");
    return { name, version, author, abiRevision, minSize, maxSize, maxThreads, features: new Set(this.#features), options };
  }

  /** @type {(name: string, value: string) => void} */
  setOption(name, value) {
    this.#call("gke_set_option", cText(name), cText(value));
  }

  /** @param {string} name */
  getOption(name) {
    if (this.#library.call("gke_get_option", this.#handle, cText(name), null, 0) < 0) {
      throw new Refused(`there is no option ${JSON.stringify(name)}`);
    }
    return this.#text("gke_get_option", cText(name));
  }

  /** Returns the nearest request that the engine takes. @type {(request: Request) => Request} */
  #simplify(request) {
    const lacks = (/** @type {string} */ feature) => !this.#features.includes(feature);
    const r = { ...request, rules: { ...request.rules }, moveOwnership: request.moveOwnership && !lacks("move_ownership") };
    if (lacks("handicap_bonus")) {
      if (r.rules.area && r.handicap >= 2) r.komi -= [0, 1, r.handicap][r.rules.bonus]; // the engine gives White all N points
      r.rules.bonus = 0;
    }
    if (r.rules.captureDead && lacks("capture_dead")) {
      if (r.kind === "score") throw new Refused("the engine cannot count the board as it stands: judge does that");
      r.rules.captureDead = false;
    }
    if (r.restricted && lacks("restriction")) throw new Refused("the engine cannot be kept to some moves");
    return r;
  }

  /** Begins a job, and returns its id. @param {Request} request */
  start(request) {
    const job = new Uint32Array(1);
    this.#call("gke_start", encode(this.#simplify(request)), new Int32Array(request.items), request.items.length / 4, job);
    return job[0];
  }

  /** Returns when the job has ended. @param {number} job */
  work = (job) => this.#library.begin("gkekit_lend", this.#handle, job);

  /** @param {number} job */
  stop = (job) => this.#call("gke_stop", job);

  /** Returns the serial of a running job's newest report, or 0 if that says nothing. @param {number} job */
  poll(job) {
    const s = this.#struct("gke_poll", sizes.status, job);
    const [state, serial, known, [moveKind]] = [s.int(), s.int(), s.int(), s.move()];
    return state === states.running && (known || moveKind) ? serial : 0;
  }

  /** @type {(job: number, size: Size) => Report} */
  report(job, size) {
    const s = this.#struct("gke_result", sizes.result, job);
    const [state, serial, known, move] = [s.int(), s.int(), s.int(), s.move()];
    const [score, low, high, winRate, nodes] = [s.float(), s.float(), s.float(), s.float(), s.count()];
    const [moves, labels, scoreStdev, failure, rootVisits] = [s.int(), s.int(), s.float(), s.int(), s.count()];
    const explanation = this.#text("gke_result_text", serial);
    if (state === states.failed) throw new JobFailed(explanation.trim(), failures[failure - 1]);
    const [status, territory] = [maps.status, maps.territory].map((which) => this.#map(Int32Array, serial, which) ?? []);
    /** @type {(map: number[], value: number) => string[]} */
    const having = (map, value) => where(size, map, (entry) => entry === value);
    return {
      move: moveName(size, move),
      score: known & has.score ? score : null,
      scoreStdev: known & has.scoreStdev ? scoreStdev : null,
      range: known & has.range ? [low, high] : null,
      winRate: known & has.winRate ? winRate : null,
      bestMoves: known & has.bestMoves ? Array.from({ length: moves }, (_, i) => this.#candidate(serial, i, size)) : null,
      ownership: this.#map(Float32Array, serial, maps.ownership),
      policy: this.#map(Float32Array, serial, maps.policy),
      dead: known & has.status ? having(status, stones.dead) : null,
      seki: known & has.status ? having(status, stones.seki) : null,
      territory: known & has.status ? { B: having(territory, colors.B), W: having(territory, colors.W) } : null,
      labels: Object.fromEntries(Array.from({ length: labels }, (_, i) => this.#label(serial, i, size))),
      explanation,
      nodes,
      rootVisits,
      stopped: state === states.stopped,
      finished: Boolean(known & has.range && known & has.bestMoves) && low === high && moves === 0,
    };
  }

  /** @type {(Entries: Int32ArrayConstructor | Float32ArrayConstructor, serial: number, which: number) => number[] | null} */
  #map(Entries, serial, which) {
    const entries = new Entries(this.#call("gke_result_map", serial, which, null, 0));
    return entries.length > 0 && this.#call("gke_result_map", serial, which, entries, entries.length) ? [...entries] : null;
  }

  /** @type {(serial: number, index: number, size: Size) => [string, string]} */
  #label(serial, index, size) {
    const s = this.#struct("gke_result_label", sizes.label, serial, index);
    return [nameOf(size, s.int() + s.int() * size.width), s.text(16)];
  }

  /** @type {(serial: number, index: number, size: Size) => Types.Candidate} */
  #candidate(serial, index, size) {
    const s = new Struct(sizes.candidate);
    const length = this.#call("gke_result_move", serial, index, s, null, 0);
    const moves = new Int32Array(4 * length);
    this.#call("gke_result_move", serial, index, s, moves, length);
    const [known, move, visits] = [s.int(), moveName(size, s.move()) ?? "pass", s.count()];
    const [winRate, score, value, prior, lcb, scoreStdev] = [
      has.winRate,
      has.score,
      has.value,
      has.prior,
      has.lcb,
      has.scoreStdev,
    ]
      .map((bit) => [bit, s.float()])
      .map(([bit, x]) => (known & bit ? x : null));
    const variation = Array.from({ length }, (_, i) => moveName(size, moves.subarray(4 * i, 4 * i + 4)) ?? "pass");
    const ownership = this.#map(Float32Array, serial, maps.moveOwnership + index);
    return { move, visits, score, winRate, value, prior, lcb, scoreStdev, variation, ownership };
  }

  /** @type {(position: Position) => Types.Judgement} */
  judge(position) {
    const [s, map] = [new Struct(sizes.judgement), new Int32Array(position.width * position.height)];
    const [request, items] = [encode({ ...position, kind: "score" }), new Int32Array(position.items)];
    const code = this.#library.call("gke_judge", request, items, items.length / 4, s, map, map.length);
    if (code < 0) throw new Refused(`gke_judge returned ${code}`);
    const having = (/** @type {number} */ bit) => where(position, map, (entry) => entry & bit);
    return {
      toMove: s.int() === colors.B ? "B" : "W",
      prisoners: { B: s.int(), W: s.int() },
      score: s.float(),
      points: { B: s.int(), W: s.int() },
      stones: { B: having(colors.B), W: having(colors.W) },
      legal: having(points.legal),
      handicap: having(points.handicap),
      dead: having(points.dead),
      seki: having(points.seki),
      territory: { B: having(points.blacks), W: having(points.whites) },
    };
  }

  /** Returns once the engine has been released. */
  close() {
    this.#call("gke_close");
    return this.#library.begin("gkekit_wait");
  }
}
