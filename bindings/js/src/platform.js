// What differs between browsers and Node. The package's entry for each sets it.

/**
 * A worker. It keeps Node running only while it is busy.
 * @typedef {{ post: (message: object) => void, busy: (busy: boolean) => void, end: () => void }} Thread
 */

/**
 * @typedef {object} Platform
 * @property {(receive: (message: any) => void, fail: (cause: string) => void) => Thread} startThread
 * @property {(name: string | URL) => string} resolve turns a path or a relative URL into a whole URL
 * @property {{ engine: URL, network: URL }} neural the files in the package
 */

/** @type {Platform} */
export let platform;

/** @param {Platform} value */
export function setPlatform(value) {
  platform = value;
}
