import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @import { AddressInfo } from "node:net" */

/** Returns a variable that the Go test has set. */
export const setting = (/** @type {string} */ name) => process.env[name] ?? `${name} is not set`;

/**
 * Serves a folder as plainly as can be: with the types that a browser insists on, and only the headers given.
 * @param {string} folder
 * @param {Record<string, string>} headers
 */
export async function serve(folder, headers = {}) {
  /** @type {Map<string, Buffer>} */
  const sent = new Map();
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname).replace(/\/$/, "/index.html");
    const data = await readFile(join(folder, path)).catch(() => undefined);
    if (!data) return response.writeHead(404, headers).end();
    sent.set(path, data);
    const type = { ".html": "text/html", ".js": "text/javascript" }[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-length": data.length, ...headers }).end(data);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  return { url: `http://127.0.0.1:${/** @type {AddressInfo} */ (server.unref().address()).port}/`, sent };
}

export async function launch() {
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: setting("CHROMIUM"), args: ["--disable-gpu", "--disable-quic"] });
}
