// TypeScript fails here if an entry of the package is not what index.d.ts declares.

import * as node from "../../bindings/js/src/node.js";
import * as web from "../../bindings/js/src/web.js";

/** @type {(typeof import("gkekit"))[]} */
export const entries = [node, web];
