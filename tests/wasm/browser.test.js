import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Game } from "gkekit";
import { launch, serve, setting } from "./helpers.js";
import { faultsOf } from "./tour.js";

const browser = await launch();
after(() => browser.close());
const vite = "node_modules/vite/bin/vite.js";
const entry = "node_modules/gkekit/src/web.js";

/** @type {(file: string, from: string) => Promise<void>} */
const writePage = (file, from) =>
  writeFile(
    file,
    `<!doctype html><link rel="icon" href="data:,"><script type="module">
      import * as gkekit from "${from}";
      import { tour } from "./tour.js";
      tour(gkekit).catch(String).then((result) => { window.result = result; });
    </script>`,
  );

/** Opens a page, on which nothing may go wrong. @param {string} url */
async function visit(url, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(180_000);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}

/** @param {string} url */
async function takeTour(url) {
  const { page, errors } = await visit(url);
  const result = await (await page.waitForFunction("window.result")).jsonValue();
  assert.deepEqual([errors, typeof result === "string" ? result : faultsOf(result, "download,read")], [[], []]);
  assert.equal(await page.evaluate("crossOriginIsolated"), false);
  console.log(JSON.stringify(result));
  await page.close();
}

test("a plain page, with under 2.5 MB besides the network", async () => {
  const { url, sent } = await serve(".");
  await writePage("plain.html", `./${entry}`);
  await takeTour(`${url}plain.html`);
  assert.ok(sent.delete("/node_modules/gkekit/network.bin"));
  const bytes = [...sent.values()].reduce((sum, data) => sum + gzipSync(data).length, 0);
  assert.ok(bytes > 1e6 && bytes < 2.5e6, `${bytes} bytes`);
  console.log(bytes, "bytes");
});

test("a Vite project, built and in development", async () => {
  await writePage("index.html", "gkekit");
  assert.doesNotMatch(execFileSync("node", [vite, "build", "--base=./"], { encoding: "utf8" }), /externalized/);
  await takeTour(`${(await serve(".")).url}dist/`);

  const server = spawn("node", [vite, "--host=127.0.0.1", "--port=0"], { env: { ...process.env, NO_COLOR: "1" } });
  try {
    for await (const line of createInterface(server.stdout)) {
      const [url] = /http:\S+/.exec(line) ?? [];
      if (url) return await takeTour(url);
    }
    assert.fail("Vite printed no address");
  } finally {
    server.kill();
  }
});

test("an author's engine, with the package on another site", async () => {
  const [ours, theirs] = [await serve("."), await serve(".", { "access-control-allow-origin": "*" })];
  await mkdir("my engine");
  await copyFile(setting("MOODY"), "my engine/moody.wasm");
  await writeFile("my engine/mood é.txt", "calm");
  await writeFile("my engine/index.html", '<!doctype html><link rel="icon" href="data:,">');
  const { page, errors } = await visit(`${ours.url}my engine/`);
  const outcome = await page.evaluate(async (from) => {
    const { open, Game } = await import(from);
    const engine = await open("moody.wasm", { manner: "file" });
    const crash = await engine.move(new Game(), { options: { manner: "crash" } }).catch(String);
    const move = await engine.move(new Game(), { time: 0.05, options: { manner: "flag" } });
    return `${crash} ${move} ${(await engine.analyze(new Game())).explanation}`;
  }, theirs.url + entry);
  assert.match(outcome, /^Crashed: .*out of reach.* pass calm$/s);
  assert.deepEqual(errors, []);
  await page.close();
});

test("a whole game on the example page, at a phone's width", async () => {
  const text = await readFile(`${setting("KIT")}/examples/web/index.html`, "utf8");
  assert.ok(text.split("\n").length < 150);
  await writeFile("example.html", text);
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const { page, errors } = await visit(`${(await serve(".")).url}example.html`, phone);
  const see = (/** @type {RegExp} */ hasText) => page.locator("output").filter({ hasText }).textContent();
  const press = (/** @type {string} */ name) => page.getByRole("button", { name }).tap();
  const shoot = (/** @type {string} */ name) =>
    process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });
  /** @param {string} vertex */
  async function tap(vertex) {
    const [x, y] = new Game({ size: 9 }).point(vertex) ?? [0, 0];
    const side = (await page.locator("svg").boundingBox())?.width ?? 0;
    await page.locator("svg").tap({ position: { x: ((x + 0.6) * side) / 9.2, y: ((y + 0.6) * side) / 9.2 } });
  }
  async function save() {
    const [download] = await Promise.all([page.waitForEvent("download"), press("Save")]);
    return Game.fromSgf(await readFile(await download.path()));
  }

  await see(/Your move/);
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= 360 && document.body.scrollHeight <= 640"));
  await press("Resign");
  await see(/W\+R/);
  await page.locator("[name=handicap]").selectOption("2");
  await page.locator("[name=strength]").selectOption("7");
  await press("New game");
  await see(/Your move/);
  await tap("C3");
  await see(/C3 is on a stone/);
  await tap("A1");
  await see(/Your move/);
  await shoot("playing");
  await press("Undo");
  assert.deepEqual([(await save()).moves.length, (await save()).handicap], [1, 2]);
  for (let said = ""; !said.includes("Result"); said = (await see(/Your move|Result/)) ?? "") await press("Pass");
  await shoot("counted");
  const [before, game] = [await see(/Result/), await save()];
  assert.ok(game.over && before?.includes(`Result: ${game.result}`), String(before));
  await tap(Object.keys(game.stones)[0]);
  await page.waitForFunction((old) => document.querySelector("output")?.textContent !== old, before);
  assert.notEqual((await save()).result, game.result);
  assert.deepEqual(errors, []);
});
