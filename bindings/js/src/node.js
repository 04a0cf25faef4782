// The package in Node.

import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { Engine } from "./engine.js";
import { setPlatform } from "./platform.js";

export { Crashed, EngineError, IllegalMove, JobFailed, LoadError, Refused } from "./errors.js";
export { Game } from "./game.js";

setPlatform({
  neural: { engine: new URL("../neural.wasm", import.meta.url), network: new URL("../network.bin", import.meta.url) },
  resolve: (name) => (/^(file|https?|data):/.test(String(name)) ? new URL(name) : pathToFileURL(String(name))).href,
  startThread(receive, fail) {
    // The flags of this process, such as --input-type, may not suit a worker.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", receive);
    worker.on("error", (error) => fail(String(error)));
    worker.on("exit", (status) => fail(`it ended with status ${status}`));
    return {
      post: (message) => worker.postMessage(message),
      busy: (busy) => (busy ? worker.ref() : worker.unref()),
      end: () => worker.terminate(),
    };
  },
});

export const open = Engine.open;
