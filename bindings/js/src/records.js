// Records are read, written and counted by the kit's own Go, in a worker. neural/main_wasip1.go is the other side.

import { Connection } from "./connection.js";
import { EngineError } from "./errors.js";
import { platform } from "./platform.js";

const maxFileSize = 32 << 20;

/** @type {{ connection: Connection, loaded: Promise<void>, questions: number, retire?: boolean } | undefined} */
let current;

/** @type {(file: import("./index.js").RecordFile) => Promise<Uint8Array>} */
export async function bytesOf(file) {
  // A text has been decoded already, and its byte-order mark outranks a CA that no longer holds.
  const blob = new Blob([typeof file === "string" ? file.replace(/^\ufeff?/, "\ufeff") : /** @type {BlobPart} */ (file)]);
  if (blob.size > maxFileSize) throw new RangeError(`the file is larger than the limit of ${maxFileSize >> 20} MiB`);
  return new Uint8Array(await blob.arrayBuffer());
}

/** @type {(question: object, file?: Uint8Array) => Promise<any>} */
export async function ask(question, file = new Uint8Array()) {
  const text = JSON.stringify(question);
  if (!current || current.connection.ended) {
    const connection = new Connection();
    current = { connection, loaded: connection.call("load", platform.neural.engine.href), questions: 0 };
    current.loaded.catch((error) => connection.end(error));
  }
  const worker = current;
  worker.questions++;
  worker.retire ||= file.length > 1 << 20; // a module never gives memory back
  try {
    await worker.loaded;
    const { value, error } = JSON.parse(await worker.connection.call("ask", text, file));
    if (error) throw new RangeError(error);
    return value;
  } finally {
    if (--worker.questions === 0 && worker.retire) worker.connection.end(new EngineError("the worker has retired"));
  }
}
