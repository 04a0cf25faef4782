// A page on a server of its own, for a test.

import assert from "node:assert/strict";
import { mkdtemp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { launch, press, see, serve } from "./helpers.js";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const quick = ["--nodes", "200", "--threads", "1", "--seed", "1", "-o", "resign=0"];
export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const browser = await launch();

/**
 * Opens a page on a new server. The test fails if the page throws, or asks anyone else for anything.
 * @param {TestContext} t
 * @param {string[]} args
 * @param {BrowserContextOptions} [device]
 */
export async function open(t, args, device = { viewport: { width: 1200, height: 768 } }) {
  const games = await mkdtemp(join(process.cwd(), "games"));
  let server = await serve(games, ...args);
  const context = await browser.newContext(device);
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith("http://127.0.0.1:") || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    await server.end("SIGINT");
    assert.deepEqual(faults, []);
  });
  const visit = async () => {
    await page.goto(server.url);
    await see(page, "#status", /./);
  };
  await visit();
  /** Kills the server, and starts it with the same arguments or with others. */
  const killAndRestart = async (next = args, meanwhile = async () => {}) => {
    await server.end("SIGKILL");
    await see(page, "#toast", "gke play has ended");
    await meanwhile();
    server = await serve(games, ...next);
    await visit();
  };
  return { page, games, killAndRestart };
}

/** @param {Page} page */
export const stones = (page) =>
  page.locator("#board [data-at]").evaluateAll((all) => all.map((e) => e.getAttribute("data-at") ?? ""));

/**
 * @param {Page} page
 * @param {string} name of a link
 */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name, exact: true }).click()]);
  return readFile(await file.path(), "utf8");
}

/**
 * @param {Page} page
 * @param {string} key
 * @param {RegExp} number of the move that it must lead to
 */
export async function walk(page, key, number) {
  await Promise.all([page.waitForResponse(/action$/), page.keyboard.press(key)]);
  await see(page, "#number", number);
}

/**
 * Does what sends an action, and waits until the page shows the server's answer.
 * @param {Page} page
 * @param {() => Promise<unknown>} send
 */
export async function answered(page, send) {
  const [response] = await Promise.all([page.waitForResponse(/action$/), send()]);
  assert.ok(response.ok(), await response.text());
  const { version } = await response.json();
  await page.evaluate(`import("./server.js").then(({ until }) => until((view) => view.version >= ${version})).then(() => {})`);
}

/**
 * @param {Page} page
 * @param {string} name of a button
 */
export const act = (page, name) => answered(page, () => press(page, name));

/**
 * Opens a record as a file of the user's.
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 */
export async function upload(page, name, text) {
  await press(page, "Open");
  await page.setInputFiles("#upload", { name, mimeType: "application/x-go-sgf", buffer: Buffer.from(text) });
  await page.locator("#open-record").waitFor({ state: "hidden" });
}
