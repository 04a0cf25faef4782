// Runs a .wasm for gke. It is no part of the npm package.
//
//   node gkerun.js serve LIBRARY        answers the calls of internal/loader/module.go
//   node gkerun.js run PROGRAM ARGS...  runs a program, such as a test

import { readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { disk, environment } from "./src/disk.js";
import { Library, runProgram } from "./src/library.js";
import { Exit } from "./src/wasi.js";

const [mode, ...args] = process.argv.slice(2);

/** Writes all, so that nothing is lost at an exit. @type {(stream: number, bytes: Uint8Array) => void} */
function write(stream, bytes) {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(stream, bytes, done);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
    }
  }
}

/** @param {object} message */
const send = (message) => write(1, Buffer.from(`${JSON.stringify(message)}\n`));

/** @param {unknown} error */
function die(error) {
  if (!(error instanceof Exit)) write(2, Buffer.from(`fatal error: ${error}\n`));
  process.exit(2);
}

/** The host sees only its copy of an argument, so a write past the end is caught here. */
const guard = Buffer.alloc(64, 0xa5);

/** @type {(library: Library, name: string, args: (number | string | null)[]) => object} */
function callWithCopies(library, name, args) {
  const copies = args.map((arg) => (typeof arg === "string" ? Buffer.concat([Buffer.from(arg, "base64"), guard]) : arg));
  const code = library.call(name, ...copies);
  const buffers = copies.map((copy) => {
    if (typeof copy !== "object" || !copy) return null;
    if (!copy.subarray(-guard.length).equals(guard)) die(`${name} wrote past the end of an argument`);
    return copy.subarray(0, -guard.length).toString("base64");
  });
  return { code, buffers };
}

async function serve() {
  let printed = "";
  /** @type {(stream: number, bytes: Uint8Array) => void} */
  const print = (stream, bytes) => {
    if (stream === 1) printed ||= Buffer.from(bytes).toString();
    write(2, bytes);
  };
  let library;
  try {
    library = await Library.load(await WebAssembly.compile(readFileSync(disk.name(args[0]))), {
      args,
      env: environment(),
      disk,
      print,
    });
  } catch (error) {
    return send({ error: `Node cannot load it: ${error}` });
  }
  library.onCrash = die;
  library.linger = 1; // reading a report takes many calls
  library.start();
  send({});
  const calls = createInterface(process.stdin).on("close", () => process.exit());
  calls.on("line", async (line) => {
    const { id, call, args } = JSON.parse(line);
    if (call === "usage") send({ id, kib: library.usage.bytes / 1024, files: library.usage.files, printed });
    else if (call === "gkekit_lend" || call === "gkekit_wait") send({ id, code: await library.begin(call, ...args) });
    else send({ id, ...callWithCopies(library, call, args) });
  });
}

if (mode === "serve") {
  await serve();
} else {
  const program = await WebAssembly.compile(readFileSync(args[0]));
  process.exitCode = await runProgram(program, { args, env: environment(), disk, print: write });
}
