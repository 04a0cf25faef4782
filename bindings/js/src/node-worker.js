import { fileURLToPath } from "node:url";
import { parentPort } from "node:worker_threads";
import { disk, environment, modulePath } from "./disk.js";
import { Server } from "./worker.js";

const pathOf = (/** @type {string} */ url) => modulePath(fileURLToPath(url));
const server = new Server((message) => parentPort?.postMessage(message), { disk, env: environment(), pathOf });
parentPort?.on("message", server.receive);
