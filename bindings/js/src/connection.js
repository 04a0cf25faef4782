// Calls the methods of a Server in a worker.

import { Crashed, unpack } from "./errors.js";
import { platform } from "./platform.js";

/** @import { Report } from "./abi.js" */
/** @import * as Types from "./index.js" */
/** @import { Server } from "./worker.js" */

export class Connection {
  /** Why no call can succeed any more. @type {Error | undefined} */
  ended;
  /** @type {(report: Report) => void} */
  onLive = () => {};
  #thread;
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
  #calls = new Map();
  #lastCall = 0;
  #progressed = false;

  /** @param {(progress: Types.Progress) => void} [onProgress] */
  constructor(onProgress) {
    this.#thread = platform.startThread(
      ({ id, value, error, live, progress, crash }) => {
        if (this.ended) return;
        if (crash) return this.end(unpack(crash));
        if (live) return this.onLive(live);
        this.#progressed ||= Boolean(progress);
        if (progress) return onProgress?.(progress);
        const call = this.#calls.get(id);
        this.#calls.delete(id);
        this.#thread.busy(this.#calls.size > 0);
        return error ? call?.reject(unpack(error)) : call?.resolve(value);
      },
      (cause) => this.end(new Crashed(`the engine's worker failed: ${cause}`, "crash")),
    );
  }

  /**
   * @template {keyof Server} Method
   * @param {Method} method
   * @param {Parameters<Server[Method]>} args
   * @returns {Promise<Awaited<ReturnType<Server[Method]>>>}
   */
  call(method, ...args) {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.#thread.post({ id: ++this.#lastCall, method, args });
      this.#calls.set(this.#lastCall, { resolve, reject });
      this.#thread.busy(true);
    });
  }

  /** Tells whether a file has come further since the last time that this was asked. */
  loading() {
    const progressed = this.#progressed;
    this.#progressed = false;
    return progressed;
  }

  /** Ends the worker, whatever it is doing, and fails the calls that are open. @param {Error} cause */
  end(cause) {
    this.ended ??= cause;
    this.#thread.end();
    for (const call of this.#calls.values()) call.reject(this.ended);
    this.#calls.clear();
  }
}
