// Starts gke play and Chromium, and uses the page as a person would.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

/** @param {string} name of a variable that the Go test has set */
export function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

export const launch = () => chromium.launch({ executablePath: setting("CHROMIUM"), args: ["--disable-gpu", "--disable-quic"] });

/**
 * Runs gke play until it has printed its address.
 * @param {string} games the folder of saved games
 * @param {string[]} args
 */
export async function serve(games, ...args) {
  const env = { ...process.env, GKE_GAMES: games };
  const child = spawn(setting("GKE"), ["play", "--no-browser", ...args], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  for await (const url of createInterface(child.stdout)) {
    /** @param {NodeJS.Signals} signal */
    const end = (signal) => child.kill(signal) && exited;
    return { url, end };
  }
  throw new Error("gke play printed no address");
}

/**
 * Returns where a vertex such as "D4" is in the window.
 * @param {Page} page
 * @param {string} vertex
 * @returns {Promise<[number, number]>}
 */
export const locate = (page, vertex) =>
  page.evaluate((name) => {
    const svg = /** @type {SVGSVGElement} */ (document.querySelector("#board > svg"));
    const [first, step] = [Number(svg.dataset.first), Number(svg.dataset.step)];
    const x = first + step * "ABCDEFGHJKLMNOPQRSTUVWXYZ".indexOf(name[0]);
    const y = svg.viewBox.baseVal.height - first - step * (Number(name.slice(1)) - 1);
    const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM() ?? undefined);
    return /** @type {[number, number]} */ ([at.x, at.y]);
  }, vertex);

/**
 * Clicks a vertex, and waits for the server's answer.
 * @param {Page} page
 * @param {string} vertex
 */
export async function click(page, vertex) {
  const answered = page.waitForResponse(/action$/);
  await page.mouse.click(...(await locate(page, vertex)));
  await answered;
  await page.locator("#ghost:not(.placed)").waitFor({ state: "attached" });
}

/**
 * Presses a button by its name.
 * @param {Page} page
 * @param {string} name
 */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * Waits until an element's text is as wanted.
 * @param {Page} page
 * @param {string} selector
 * @param {RegExp | string} text
 */
export const see = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

/**
 * Starts a game through the dialog.
 * @param {Page} page
 * @param {Record<string, string>} fields
 */
export async function newGame(page, fields) {
  await press(page, "New game");
  for (const [name, value] of Object.entries(fields)) {
    const field = page.locator(`#new-game [name=${name}]`);
    await (["color", "rank", "rules"].includes(name) ? field.selectOption(value) : field.fill(value));
  }
  await press(page, "Start");
  await page.locator("#new-game").waitFor({ state: "hidden" });
}
