// The names of points, as in GTP: "A1" is the bottom left.

/** @typedef {{ width: number, height: number }} Size */

export const columns = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

/** Names the point at y * width + x. @type {(size: Size, index: number) => string} */
export const nameOf = ({ width, height }, index) => columns[index % width] + (height - Math.floor(index / width));

/** Names the points whose entries in a map pass a test. @type {<T>(size: Size, map: Iterable<T>, test: (entry: T) => unknown) => string[]} */
export const where = (size, map, test) => [...map].flatMap((entry, i) => (test(entry) ? [nameOf(size, i)] : []));

/** Takes moves as a list, or as one text with spaces. @type {(moves: import("./index.js").Moves) => string[]} */
export const listOf = (moves) => (typeof moves === "string" ? moves.split(/\s+/).filter(Boolean) : [...moves]);
