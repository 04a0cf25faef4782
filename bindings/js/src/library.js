// Runs a module of gke build on this thread. gkeabi/shim/shim_wasip1.go is the other side.

import { Exit, Wasi } from "./wasi.js";

/** @import { System } from "./wasi.js" */

/** How long a goroutine runs before the next, and before this thread looks at its messages, in milliseconds. */
const turn = 5;

/** Calls a function once the messages that are waiting have been handled. A timer would add milliseconds. */
const soon = globalThis.setImmediate ?? throughChannel();

function throughChannel() {
  /** @type {(() => void)[]} */
  const queue = [];
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => queue.shift()?.();
  return (/** @type {() => void} */ then) => port2.postMessage(queue.push(then));
}

/**
 * Makes an instance of a module, and runs none of its code.
 * @param {WebAssembly.Module} module
 * @param {System} system
 * @param {WebAssembly.ModuleImports} more of the imports from "gke"
 */
async function instantiate(module, system, more) {
  const wasi = new Wasi(system);
  /** @type {(kernel: number, operands: number) => void} */
  let kernels;
  const gke = {
    ...more,
    /** Links a network's vector code to the module's memory. @type {(at: number, length: number) => boolean} */
    link(at, length) {
      const code = wasi.bytes(at >>> 0, length).slice();
      if (!WebAssembly.validate(code)) return false; // there is no SIMD here
      const imports = { gke: { memory: /** @type {WebAssembly.Memory} */ (wasi.memory) } };
      kernels = /** @type {typeof kernels} */ (new WebAssembly.Instance(new WebAssembly.Module(code), imports).exports.kernel);
      return true;
    },
    /** @type {typeof kernels} */
    kernel: (kernel, operands) => kernels(kernel, operands),
  };
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi.imports(), gke });
  wasi.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  return { wasi, functions: /** @type {Record<string, (...args: number[]) => number>} */ (exports) };
}

/**
 * Runs a Go program to its end, and returns its exit status.
 * @param {WebAssembly.Module} module
 * @param {System} system
 */
export async function runProgram(module, system) {
  const { functions } = await instantiate(module, system, {});
  try {
    functions._start();
    return 0;
  } catch (error) {
    if (error instanceof Exit) return error.status;
    throw error;
  }
}

/** A gke library. Its goroutines run in slices, between this thread's other events. */
export class Library {
  /** For how many milliseconds after a call the next is awaited, before the goroutines go on. */
  linger = 0;
  /** Hears why the module has died. Every call throws the same from then on. @type {(error: unknown) => void} */
  onCrash = () => {};

  /** @type {Awaited<ReturnType<typeof instantiate>>} */
  #instance = /** @type {never} */ (undefined);
  /** @type {Map<number, (code: number) => void>} */
  #waiting = new Map();
  #lastTicket = 0;
  #turnEnds = Infinity;
  #lastCall = 0;
  #lastRun = 0;
  #running = false;
  #nap = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {unknown} */
  #crash;

  /**
   * Makes an instance. Call start next.
   * @param {WebAssembly.Module} module
   * @param {System} system
   */
  static async load(module, system) {
    const library = new Library();
    library.#instance = await instantiate(module, system, {
      due: () => library.#due(),
      returned: (/** @type {number} */ ticket, /** @type {number} */ code) => library.#waiting.get(ticket)?.(code),
    });
    return library;
  }

  /** Runs Go's init functions. */
  start() {
    this.#enter("_initialize");
  }

  /** The bytes of memory that the module has taken, and the files that it has open. */
  get usage() {
    return { bytes: this.#instance.wasi.memory?.buffer.byteLength ?? 0, files: this.#instance.wasi.files.size };
  }

  /**
   * Calls an export. For an array it gets a pointer to a copy, which is copied back.
   * @param {string} name
   * @param {(number | ArrayBufferView | null)[]} args
   */
  call(name, ...args) {
    const arrays = args.map((a) => (ArrayBuffer.isView(a) ? new Uint8Array(a.buffer, a.byteOffset, a.byteLength) : undefined));
    let size = 0;
    const offsets = arrays.map((array) => {
      const offset = size;
      size += array ? (array.length + 8) & ~7 : 0;
      return offset;
    });
    const room = size && this.#enter("gkekit_room", size) >>> 0;
    const { bytes } = this.#instance.wasi;
    for (const [i, array] of arrays.entries()) if (array) bytes(room + offsets[i], array.length).set(array);
    const code = this.#enter(name, ...args.map((arg, i) => (arrays[i] ? room + offsets[i] : Number(arg))));
    for (const [i, array] of arrays.entries()) array?.set(bytes(room + offsets[i], array.length));

    this.#lastCall = performance.now();
    if (!this.#running) {
      this.#running = true;
      clearTimeout(this.#timer);
      soon(this.#run);
    }
    return code;
  }

  /**
   * Calls gkekit_lend or gkekit_wait, which go on in a goroutine. After a crash it never settles.
   * @param {string} name
   * @param {number[]} args
   * @returns {Promise<number>}
   */
  async begin(name, ...args) {
    const ticket = ++this.#lastTicket;
    const returned = new Promise((resolve) => this.#waiting.set(ticket, resolve));
    this.call(name, ticket, ...args);
    return returned.finally(() => this.#waiting.delete(ticket));
  }

  /** @type {(name: string, ...args: number[]) => number} */
  #enter(name, ...args) {
    if (this.#crash) throw this.#crash;
    this.#turnEnds = performance.now() + turn;
    try {
      return this.#instance.functions[name](...args);
    } catch (error) {
      this.#crash = error;
      this.onCrash(error);
      throw error;
    }
  }

  #due() {
    const now = performance.now();
    if (now < this.#turnEnds) return false;
    this.#turnEnds = now + turn;
    return true;
  }

  #run = () => {
    const now = performance.now();
    if (now - this.#lastCall < this.linger && now - this.#lastRun < 2 * turn) {
      this.#running = true;
      setTimeout(this.#run, this.linger);
      return;
    }
    try {
      this.#running = Boolean(this.#enter("gkekit_run"));
    } catch {
      return; // onCrash has heard
    }
    this.#lastRun = performance.now();
    if (this.#running) {
      this.#nap = 0;
      soon(this.#run);
    } else {
      // Go does not tell when its next timer is due.
      this.#nap = Math.min(2 * this.#nap + 1, this.#waiting.size > 0 ? turn : 1000);
      this.#timer = setTimeout(this.#run, this.#nap);
    }
  };
}
