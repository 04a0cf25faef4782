// What runs in a worker: one instance of one engine. connection.js is the other side.

import { Instance } from "./abi.js";
import { Downloads, download } from "./downloads.js";
import { Crashed, JobFailed, LoadError, pack } from "./errors.js";
import { Library } from "./library.js";
import { Exit } from "./wasi.js";

/** @import { Position, Request } from "./abi.js" */
/** @import * as Types from "./index.js" */
/** @import { System } from "./wasi.js" */

/**
 * What Node has and a browser lacks.
 * @typedef {Pick<System, "disk" | "env"> & { pathOf: (url: string) => string }} Local
 */

/** An option's value as text, and where that leads if the option names a file. @typedef {{ text: string, url: string }} Value */

/** The standard options whose files an engine writes. */
const written = ["log_file", "cpu_profile", "memory_profile"];
const pollEvery = 20;

/** The methods that a connection may call. */
export class Server {
  #post;
  #local;
  #downloads = new Downloads();
  /** @type {Instance} */
  #instance = /** @type {never} */ (undefined);
  /** @type {Library | undefined} */
  #library;
  #folder = "";
  /** @type {Set<string>} the options that name a file */
  #paths = new Set();
  /** @type {Set<string>} the files that the engine has had */
  #given = new Set();
  #job = 0;
  #stopped = false;
  /** @type {string[]} */
  #output = [];
  #line = "";

  /** @param {(message: object) => void} post @param {Local} [local] */
  constructor(post, local) {
    this.#post = post;
    this.#local = local;
  }

  /** Answers a message. @param {{ id: number, method: string, args: unknown[] }} message */
  receive = async ({ id, method, args }) => {
    try {
      this.#post({ id, value: await Reflect.apply(Reflect.get(Server.prototype, method), this, args) });
    } catch (error) {
      this.#post({ id, error: pack(error) });
    }
  };

  /** @param {Types.Progress} progress */
  #tell = (progress) => this.#post({ progress });

  /** @param {string} url */
  #pathOf = (url) => (this.#local && url.startsWith("file:") ? this.#local.pathOf(url) : this.#downloads.pathOf(url));

  /** @param {string} path */
  #nameOf = (path) => this.#downloads.urlOf(path) ?? (path.startsWith("/") ? this.#local?.disk?.name(path) : path) ?? path;

  /** @param {string} url */
  async load(url) {
    const path = this.#pathOf(url);
    const decoder = new TextDecoder();
    /** @type {System} */
    const system = {
      env: {},
      ...this.#local,
      args: [path],
      download: this.#downloads.get,
      print: (_, bytes) => this.#print(decoder.decode(bytes, { stream: true })),
      onRead: (file, loaded, total) => total >= 1 << 20 && this.#tell({ stage: "read", file: this.#nameOf(file), loaded, total }),
    };
    try {
      const onDisk = !this.#downloads.urlOf(path) && system.disk;
      const bytes = onDisk ? onDisk.fs.readFileSync(onDisk.name(path)) : await download(url, this.#tell);
      if (decoder.decode(bytes.subarray(0, 4)) !== "\0asm") throw new Error("it is no WebAssembly module");
      const module = await WebAssembly.compile(bytes);
      const exports = WebAssembly.Module.exports(module);
      if (!exports.some(({ name }) => name === "gkekit_run")) throw new Error("it is no engine from gke build --target wasm");
      this.#library = await Library.load(module, system);
    } catch (error) {
      throw new LoadError(`${this.#nameOf(path)}: ${error instanceof Error ? error.message : error}`);
    }
    this.#library.onCrash = (error) => this.#crashed(error);
    this.#folder = path.slice(0, path.lastIndexOf("/"));
    this.#downloads.skip(`${path.replace(/\.wasm$/i, "")}.ini`); // a page sets its options itself
    this.#library.start();
    this.#instance = new Instance(this.#library);
    this.#paths = new Set(this.describe().options.flatMap(({ name, type }) => (type === "path" ? [name] : [])));
  }

  /** Passes whole lines on, and keeps the end of the output. @param {string} text */
  #print(text) {
    const lines = (this.#line + text).split("\n");
    this.#line = lines.pop() ?? "";
    for (const line of lines) console.warn(line);
    this.#output = [...this.#output, ...lines].slice(-1000);
  }

  /** @param {unknown} error */
  #crashed(error) {
    const lines = [...this.#output, this.#line].filter(Boolean);
    const start = lines.findIndex((line) => /^(panic|fatal error|runtime): /.test(line)); // Go tells the cause first
    const words = (start < 0 ? lines.slice(-12) : lines.slice(start, start + 12)).join("\n");
    const cause = error instanceof Exit ? error.message : error;
    this.#post({ crash: pack(new Crashed(`the engine crashed (${cause})${words && `; its last output:\n${words}`}`, "crash")) });
  }

  describe() {
    return this.#instance.describe();
  }

  /** @type {(name: string, value: Value) => void} */
  setOption(name, value) {
    this.#instance.setOption(name, this.#spell(name, value));
  }

  /** @type {(name: string, value: Value) => string} */
  #spell = (name, { text, url }) => (this.#paths.has(name) && text && url ? this.#pathOf(url) : text);

  /** @param {string} name */
  getOption(name) {
    const value = this.#instance.getOption(name);
    return this.#paths.has(name) ? this.#nameOf(value) : value;
  }

  /** @param {Position} position */
  judge(position) {
    return this.#instance.judge(position);
  }

  /** Asks the package's own module about a record, and returns JSON. @type {(question: string, file: Uint8Array) => string} */
  ask(question, file) {
    const [library, text] = [/** @type {Library} */ (this.#library), new TextEncoder().encode(question)];
    const reply = new Uint8Array(library.call("gkekit_ask", text, text.length, file, file.length));
    library.call("gkekit_reply", reply);
    return new TextDecoder().decode(reply);
  }

  /** The bytes of memory that the module has taken. */
  memory() {
    return this.#library?.usage.bytes ?? 0;
  }

  /**
   * Does a job, with some options for it alone.
   * @type {(request: Request, options: Record<string, Value>, live: boolean) => Promise<import("./abi.js").Report>}
   */
  async run(request, options, live) {
    const instance = this.#instance;
    const own = new Map(Object.entries(options).map(([name, value]) => [name, this.#spell(name, value)]));
    this.#stopped = false;
    const files = await this.#prefetch(own);
    let timer;
    try {
      this.#job = this.#start(request, own);
      const ended = instance.work(this.#job);
      if (this.#stopped) this.stop();
      let seen = 0;
      const poll = () => {
        try {
          const serial = instance.poll(this.#job);
          if (serial && serial !== seen) this.#post({ live: instance.report(this.#job, request) });
          seen = serial;
        } catch {
          // The job has just failed, and its end tells why.
        }
      };
      timer = live ? setInterval(poll, pollEvery) : undefined;
      await ended;
      const report = instance.report(this.#job, request);
      this.#given = new Set(report.stopped ? [...this.#given].filter((file) => files.includes(file)) : files);
      return report;
    } catch (error) {
      if (error instanceof JobFailed) {
        this.#given.clear(); // the engine may be made anew
        error.message = [error.message, ...this.#downloads.failures].join("\n");
      }
      throw error;
    } finally {
      clearInterval(timer);
      this.#job = 0;
      this.#downloads.forget();
    }
  }

  /** Downloads the files that the options name, and returns their paths. @param {Map<string, string>} own */
  async #prefetch(own) {
    const files = [...this.#paths]
      .filter((name) => !written.includes(name))
      .map((name) => own.get(name) ?? this.#instance.getOption(name))
      .filter(Boolean)
      .map((path) => (path.startsWith("/") ? path : `${this.#folder}/${path}`));
    for (const file of files) if (!this.#given.has(file)) await this.#downloads.prefetch(file, this.#tell);
    return files;
  }

  /** A job keeps the options that it was started with. @type {(request: Request, own: Map<string, string>) => number} */
  #start(request, own) {
    const before = [...own.keys()].map((name) => [name, this.#instance.getOption(name)]);
    try {
      for (const [name, value] of own) this.#instance.setOption(name, value);
      return this.#instance.start(request);
    } finally {
      for (const [name, value] of before) this.#instance.setOption(name, value);
    }
  }

  stop() {
    this.#stopped = true;
    if (this.#job) this.#instance.stop(this.#job);
  }

  close() {
    return this.#instance.close();
  }
}
