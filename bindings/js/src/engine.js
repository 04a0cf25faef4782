// The engine as a user sees it. index.d.ts has the documentation.

import { colors, itemKinds } from "./abi.js";
import { Connection } from "./connection.js";
import { Crashed, EngineError, LoadError, Refused } from "./errors.js";
import { Game, positionOf } from "./game.js";
import { platform } from "./platform.js";
import { listOf } from "./points.js";

/** @import { Request } from "./abi.js" */
/** @import * as Types from "./index.js" */
/** @import { Value } from "./worker.js" */

const ignore = () => {};

/** @type {(name: string, value: unknown, most: number, whole?: boolean) => void} */
function check(name, value, most, whole = true) {
  if (value === undefined || (typeof value === "number" && value >= 0 && value <= most && !(whole && value % 1))) return;
  throw new Refused(`${name} must be a ${whole ? "whole " : ""}number from 0 to ${most}, not ${String(value)}`);
}

/** @type {(what: string, given: object, keys: string[]) => void} */
function refuseUnknown(what, given, keys) {
  const unknown = Object.keys(given).find((key) => !keys.includes(key));
  if (unknown) throw new Refused(`${what} takes no ${JSON.stringify(unknown)}, but ${keys.join(", ")}`);
}

const queryKeys = ["time", "nodes", "threads", "seed", "options", "signal", "clock", "allow", "avoid", "depth", "moveOwnership"];

/** @type {(kind: Request["kind"], game: Game, query: Types.AnalysisOptions & Types.MoveOptions) => Request} */
function requestFor(kind, game, query) {
  refuseUnknown("a job", query, queryKeys);
  const { time, nodes, seed = Math.floor(Math.random() * 2 ** 32), clock, allow = [], avoid = [], depth, moveOwnership } = query;
  check("time", time, 2 ** 30, false);
  check("nodes", nodes, 2 ** 50);
  check("seed", seed, 2 ** 32 - 1);
  check("depth", depth, 2 ** 30);
  refuseUnknown("a clock", clock ?? {}, ["main", "increment", "period", "periods", "stones"]);
  for (const [name, value] of Object.entries(clock ?? {})) check(name, value, 2 ** 30, name === "periods" || name === "stones");
  const position = positionOf(game);
  const restriction = Object.entries({ allow, avoid }).flatMap(([kind, moves]) =>
    [...new Set(listOf(moves))].flatMap((move) =>
      [colors.B, colors.W].flatMap((color) => [Reflect.get(itemKinds, kind), color, ...(game.point(move) ?? [-1, -1])]),
    ),
  );
  const items = position.items.concat(restriction);
  return { ...position, items, restricted: restriction.length > 0, kind, time, nodes, seed, clock, depth, moveOwnership };
}

/** Returns the seconds after which a job is over by its limits. @param {Request} request */
function timeAllowed({ time, clock }) {
  const flagFalls = clock ? (clock.main ?? 0) + (clock.period ?? 0) * (clock.periods ?? 0) : Infinity;
  return Math.min(time || Infinity, flagFalls);
}

/** Settles as the promise does, or fails as soon as the signal aborts. @type {<T>(promise: Promise<T>, signal?: AbortSignal) => Promise<T>} */
const unlessAborted = (promise, signal) =>
  new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });

/** @implements {Types.Engine} */
export class Engine {
  /** @type {Types.Info} */
  info = /** @type {never} */ (undefined);
  #url;
  #settings;
  /** @type {Map<string, Value>} for each new worker */
  #options = new Map();
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Promise<Connection> | undefined} the same, once it is ready */
  #ready;
  /** @type {Promise<unknown>} the end of the last job in the queue */
  #queue = Promise.resolve();
  /** @type {AbortController[]} stop the jobs in the queue */
  #stops = [];
  /** @type {WeakSet<AbortController>} those whose answer nobody waits for */
  #abandoned = new WeakSet();
  /** @type {Promise<unknown>} settles once all jobs so far have begun and all options are set, which keeps them in order */
  #backlog = Promise.resolve();
  #prepared = false;
  #closed = false;

  /** @param {string} url @param {Pick<Types.OpenOptions, "onProgress" | "hangAfter">} settings */
  constructor(url, settings) {
    this.#url = url;
    this.#settings = settings;
  }

  /** @type {(name: string | URL, options?: Types.OpenOptions) => Promise<Engine>} */
  static async open(name, { signal, onProgress, hangAfter, ...options } = {}) {
    signal?.throwIfAborted();
    check("hangAfter", hangAfter, 2 ** 20, false);
    if (name !== "neural" && typeof name === "string" && !/[./\\:]/.test(name)) {
      throw new LoadError(`no engine is named ${JSON.stringify(name)}: want "neural", or the URL or path of a .wasm`);
    }
    if (name === "neural") {
      name = platform.neural.engine;
      options.network ??= platform.neural.network;
    }
    const engine = new Engine(platform.resolve(name), { onProgress, hangAfter });
    engine.#options = new Map(Object.entries(engine.#values(options)));
    try {
      await unlessAborted(engine.#prepare(), signal);
    } catch (error) {
      engine.#connection?.end(new EngineError("the engine is closed"));
      throw error instanceof Crashed ? new LoadError(error.message) : error;
    }
    return engine;
  }

  /** @type {(options: Record<string, unknown>) => Record<string, Value>} */
  #values(options) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    return Object.fromEntries(given.map(([name, value]) => [name, this.#value(value)]));
  }

  /** Only the worker knows which options name a file, and only this thread where a relative name starts. @param {unknown} value */
  #value(value) {
    const text = String(value);
    try {
      return { text, url: platform.resolve(text) };
    } catch {
      return { text, url: "" };
    }
  }

  /** Returns the worker, which it starts if there is none or the last has died. */
  async #connect() {
    if (this.#closed) throw new EngineError("the engine is closed");
    if (!this.#ready || this.#connection?.ended) {
      const connection = new Connection(this.#settings.onProgress);
      this.#connection = connection;
      this.#ready = this.#load(connection);
      this.#ready.catch((error) => connection.end(error));
    }
    return this.#ready;
  }

  /** @param {Connection} connection */
  async #load(connection) {
    await connection.call("load", this.#url);
    for (const [name, value] of this.#options) await connection.call("setOption", name, value);
    this.#prepared = false;
    return connection;
  }

  /** Has the engine do its slow set-up now, so that this does not count against a job's time. */
  async #prepare() {
    const connection = await this.#connect();
    this.#prepared = true;
    await connection.call("run", requestFor("prepare", new Game(), {}), {}, false);
    this.info = await connection.call("describe");
  }

  /** @type {Types.Engine["setOption"]} */
  setOption(name, value) {
    const spelt = this.#value(value);
    const set = this.#backlog.then(async () => {
      await (await this.#connect()).call("setOption", name, spelt);
      this.#options.set(name, spelt);
      this.#prepared = false;
    });
    this.#backlog = set.catch(ignore);
    return set;
  }

  /** @type {Types.Engine["getOption"]} */
  async getOption(name) {
    return (await this.#connect()).call("getOption", name);
  }

  /** @type {Types.Engine["memory"]} */
  async memory() {
    return (await this.#connect()).call("memory");
  }

  /** @type {Types.Engine["judge"]} */
  async judge(game, dead = []) {
    const position = positionOf(game);
    for (const point of listOf(dead).map((vertex) => game.point(vertex)))
      if (point) position.items.push(itemKinds.dead, 0, ...point);
    return (await this.#connect()).call("judge", position);
  }

  /**
   * Does a job once those before it have ended. Aborting the controller stops it.
   * @param {Request["kind"]} kind
   * @param {Types.Game} given
   * @param {Types.AnalysisOptions & Types.MoveOptions} query
   * @param {(report: Types.Report) => void} [onLive]
   * @returns {Promise<Types.Report>}
   */
  async #run(kind, given, query, onLive, controller = new AbortController()) {
    if (!(given instanceof Game)) throw new TypeError("a job takes a Game");
    const game = given.copy();
    const request = { ...requestFor(kind, game, query), untilStopped: Boolean(onLive) && !query.time && !query.nodes };
    const options = this.#values(query.options ?? {});
    this.#stops.push(controller);
    const before = this.#backlog;
    let begun = ignore;
    this.#backlog = new Promise((resolve) => (begun = () => resolve(null)));
    const job = this.#queue.then(async () => {
      try {
        await before;
        query.signal?.throwIfAborted();
        const connection = await this.#connect();
        if (!this.#prepared) {
          // If this fails, so will the job, unless its own options mend that.
          await this.#oversee(connection, this.#prepare(), Infinity, controller.signal).catch(ignore);
        }
        connection.onLive = (report) => onLive?.({ ...report, game });
        const answer = connection.call("run", request, options, Boolean(onLive));
        begun();
        return { ...(await this.#oversee(connection, answer, timeAllowed(request), controller.signal)), game };
      } finally {
        begun();
        this.#stops.shift();
      }
    });
    this.#queue = job.catch(ignore);
    return unlessAborted(job, query.signal).finally(() => this.#abandon(controller));
  }

  /** @param {AbortController} controller */
  #abandon(controller) {
    this.#abandoned.add(controller);
    controller.abort();
  }

  /**
   * Passes a stop on, and gives up an engine that goes on for long after that or its time.
   * @type {<T>(connection: Connection, answer: Promise<T>, allowed: number, stop: AbortSignal) => Promise<T>}
   */
  #oversee(connection, answer, allowed, stop) {
    const grace = this.#settings.hangAfter ?? (this.info.features.has("stop") ? 10 : 120);
    const look = 250;
    let left = allowed + grace;
    let after = "its time was up";
    // Counting looks leaves out the time for which a page was frozen, or a network was still on its way.
    const timer = setInterval(() => {
      left = connection.loading() ? Math.max(left, grace) : left - look / 1000;
      if (left <= 0) connection.end(new Crashed(`the engine hung: no answer ${grace} s after ${after}`, "hang"));
    }, look);
    const onStop = () => {
      if (left > grace) [left, after] = [grace, "it was told to stop"];
      connection.call("stop").catch(ignore); // the job fails too
    };
    if (stop.aborted) onStop();
    stop.addEventListener("abort", onStop);
    return answer.finally(() => {
      clearInterval(timer);
      stop.removeEventListener("abort", onStop);
    });
  }

  /** @type {Types.Engine["analyze"]} */
  analyze(game, query = {}) {
    return this.#run("analyze", game, query);
  }

  /** @type {Types.Engine["count"]} */
  count(game, query = {}) {
    return this.#run("score", game, query);
  }

  /** @type {Types.Engine["move"]} */
  async move(game, query = {}) {
    const { move } = await this.#run("move", game, query);
    if (!move) throw new EngineError("the engine was stopped before it had a move");
    return move;
  }

  /** @type {Types.Engine["watch"]} */
  watch(game, query = {}) {
    return this.#reports(game instanceof Game ? game.copy() : game, query);
  }

  /** @type {Types.Engine["watch"]} */
  async *#reports(game, query = {}) {
    /** @type {Types.Report | undefined} a slow reader misses those before */
    let newest;
    let [wake, ended] = [ignore, false];
    const controller = new AbortController();
    /** @param {Types.Report} report */
    const onLive = (report) => {
      newest = report;
      wake();
    };
    const last = this.#run("analyze", game, query, onLive, controller);
    last.catch(ignore).then(() => {
      ended = true;
      wake();
    });
    try {
      while (!ended) {
        const report = newest;
        newest = undefined;
        if (report) yield report;
        else await new Promise((resolve) => (wake = () => resolve(null)));
      }
      yield await last;
    } finally {
      this.#abandon(controller);
    }
  }

  stop() {
    this.#stops.find((controller) => !this.#abandoned.has(controller))?.abort();
  }

  async close() {
    const connection = this.#connection;
    if (this.#closed || !connection) return;
    this.#closed = true;
    const end = () => connection.end(new EngineError("the engine is closed"));
    // An engine that is idle or about to be may have files to write, and gets a moment for that.
    if (this.#stops.every(({ signal }) => signal.aborted)) {
      const timer = setTimeout(end, 2000);
      await this.#queue.then(() => connection.call("close")).catch(ignore);
      clearTimeout(timer);
    }
    end();
  }
}

if (Symbol.asyncDispose) Reflect.set(Engine.prototype, Symbol.asyncDispose, Engine.prototype.close);
