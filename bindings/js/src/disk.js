// What Node gives a module: the disk and the environment.

import { webcrypto } from "node:crypto";
import * as fs from "node:fs";
import { resolve, sep } from "node:path";

globalThis.crypto ??= /** @type {Crypto} */ (webcrypto); // for Debian 12's Node 18

/** A module's paths are those of file URLs, which differ on Windows. @param {string} name */
export const modulePath = (name) => (sep === "/" ? resolve(name) : `/${resolve(name).replaceAll(sep, "/")}`);

export const disk = { fs, name: (/** @type {string} */ path) => (sep === "/" ? path : path.slice(1)) };

export const environment = () => ({ ...process.env, PWD: modulePath(".") });
