import { Server } from "./worker.js";

const server = new Server((message) => postMessage(message));
addEventListener("message", (event) => server.receive(event.data));
