// Files that come from URLs. A module sees each under a path, and reads it as it would from a disk.

import { systemError } from "./wasi.js";

/** @import * as Types from "./index.js" */

const prefix = "/@";

/** Leaves the signs for at and plus alone, which Vite does not decode. @param {string} path */
const encodePath = (path) => encodeURI(path).replace(/[?#]/g, encodeURIComponent);

/**
 * Downloads a file, and tells how far it has come.
 * @param {string} url
 * @param {(progress: Types.Progress) => void} [tell]
 */
export async function download(url, tell) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answers ${response.status} ${response.statusText}`.trim());
  // The length is that of what was sent, which may have been compressed.
  const total = response.headers.has("content-encoding") ? null : Number(response.headers.get("content-length")) || null;
  const reader = response.body?.getReader();
  const pieces = [];
  let loaded = 0;
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    pieces.push(piece.value);
    loaded += piece.value.length;
    tell?.({ stage: "download", file: url, loaded, total: total && Math.max(total, loaded) });
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

export class Downloads {
  /** @type {Map<string, string>} the URLs that have no folder, such as a Blob's, by their paths */
  #others = new Map();
  /** @type {Map<string, Uint8Array | Error>} by their paths */
  #files = new Map();

  /** Returns the module's path for a URL. @param {string} url */
  pathOf(url) {
    const { protocol, host, pathname, search } = new URL(url);
    if (/^https?:$/.test(protocol) && !search && !/%2f/i.test(pathname)) {
      return `${prefix}${protocol.slice(0, -1)}/${host}${decodeURIComponent(pathname)}`;
    }
    const known = [...this.#others].find(([, other]) => other === url);
    const path =
      known?.[0] ?? `${prefix}${this.#others.size}/${encodeURIComponent(pathname.split("/").pop()?.slice(-64) || "file")}`;
    this.#others.set(path, url);
    return path;
  }

  /** Returns the URL of a path, if it stands for one. @param {string} path */
  urlOf(path) {
    const [, protocol, host, rest] = /^\/@(https?)\/([^/]+)(.*)/s.exec(path) ?? [];
    return host ? `${protocol}://${host}${encodePath(rest)}` : this.#others.get(path);
  }

  /**
   * Gets a file before the module asks, since only so can it tell of its progress.
   * @type {(path: string, tell: (progress: Types.Progress) => void) => Promise<void>}
   */
  async prefetch(path, tell) {
    const url = this.urlOf(path);
    if (url && !this.#files.has(path)) this.#files.set(path, await download(url, tell).catch((error) => error));
  }

  /** Takes a file for absent, without a request. @param {string} path */
  skip(path) {
    this.#files.set(path, new Error());
  }

  /** Says why some files could not be had. */
  get failures() {
    return [...this.#files].flatMap(([path, file]) =>
      file instanceof Error && file.message ? [`${this.urlOf(path)}: ${file.message}`] : [],
    );
  }

  /** Frees what has been downloaded. */
  forget() {
    this.#files.clear();
  }

  /** Returns a file at once, as a module cannot wait. @param {string} path */
  get = (path) => {
    const url = this.urlOf(path);
    if (!url) return undefined;
    const file = this.#files.get(path) ?? downloadNow(url);
    this.#files.set(path, file);
    if (file instanceof Error) throw systemError("ENOENT");
    return file;
  };
}

/** @param {string} url */
function downloadNow(url) {
  try {
    const request = new XMLHttpRequest(); // in a worker it may block
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.send();
    return request.status === 200 ? new Uint8Array(request.response) : new Error(`the server answers ${request.status}`);
  } catch (error) {
    return new Error(String(error));
  }
}
