// The package in a browser. Bundlers find the worker and the files by the form of these lines.

import { Engine } from "./engine.js";
import { setPlatform } from "./platform.js";

export { Crashed, EngineError, IllegalMove, JobFailed, LoadError, Refused } from "./errors.js";
export { Game } from "./game.js";

function newWorker() {
  const here = import.meta.url;
  if (!here.startsWith("http") || new URL(here).origin === location.origin) {
    return new Worker(new URL("./web-worker.js", import.meta.url), { type: "module" });
  }
  // A worker's own script may not come from another site, such as a CDN, but what it imports may.
  const script = new Blob([`import ${JSON.stringify(new URL("./web-worker.js", here))};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), { type: "module" });
}

setPlatform({
  neural: { engine: new URL("../neural.wasm", import.meta.url), network: new URL("../network.bin", import.meta.url) },
  resolve: (name) => new URL(name, globalThis.document?.baseURI ?? location.href).href,
  startThread(receive, fail) {
    const worker = newWorker();
    worker.onmessage = (event) => receive(event.data);
    worker.onerror = (event) => {
      event.preventDefault(); // a call fails with it
      fail(event.message ?? "its script does not load");
    };
    return { post: (message) => worker.postMessage(message), busy() {}, end: () => worker.terminate() };
  },
});

export const open = Engine.open;
