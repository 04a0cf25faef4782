// What a player does on the board is kept, and is taken as it was meant.

import assert from "node:assert/strict";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { act, answered, browser, download, open, quick, upload, walk } from "./board.js";
import { click, locate, newGame, press, see, setting } from "./helpers.js";

/** @import { Page } from "playwright-core" */

const engine = [setting("ENGINE"), ...quick];

/** @param {Page} page */
const reviewed = (page) => page.getByRole("link", { name: "Save review" }).waitFor();

/**
 * Returns the record's moves and setup stones, with the brackets of its branches.
 * @param {Page} page
 */
const tree = async (page) => (await download(page, "Save")).match(/[()]|\bA?[BW](\[\w*\])+/g)?.join("");

/**
 * @param {Page} page
 * @param {string} name
 */
const option = (page, name) => page.locator(`#options [name=${name}]`);

/**
 * @param {Page} page
 * @param {string} name
 */
async function optionValue(page, name) {
  await press(page, "Options");
  const value = await option(page, name).inputValue();
  await press(page, "Cancel");
  return value;
}

/** @param {Page} page */
async function apply(page) {
  await press(page, "Apply");
  await page.locator("#options").waitFor({ state: "hidden" });
}

/** @param {Page} page */
const clocks = (page) => page.locator(".clock").allInnerTexts();

await test("a new game has the opponent's rank, and keeps it", async (t) => {
  const { page, killAndRestart } = await open(t, [setting("NEURAL"), "-o", `network=${setting("NETWORK")}`, ...quick]);
  await newGame(page, { size: "9", rank: "15k" });
  await click(page, "E5");
  await see(page, "#number", /2/);
  assert.match(await download(page, "Save"), /WR\[15k\]/);
  await killAndRestart();
  assert.equal(await optionValue(page, "rank"), "15k");
  await press(page, "New game");
  assert.equal(await page.locator("#new-game [name=rank]").inputValue(), "15k");
});

await test("a review is of the game, and is kept", async (t) => {
  const { page, games, killAndRestart } = await open(t, engine);
  // White's passes are mistakes for any engine.
  const game = "(;SZ[7]KM[9];B[dd];W[];B[ce];W[];B[ec]C[The end.])";
  const collection = `${game}(;SZ[5]PB[Ann]PW[Bo]DT[2001-02-03]EV[Club night]RE[B+R];B[cc])`;
  const answers = async () => {
    const files = (await readdir(join(games, ".reviews"))).map((name) => join(games, ".reviews", name));
    for (const file of files) assert.equal((await stat(file)).mode & 0o777, 0o600);
    return Promise.all(files.map((file) => readFile(file, "utf8")));
  };
  await upload(page, "two.sgf", collection);
  await press(page, "Review");
  await reviewed(page);
  const [summary, saved] = [await page.innerText("#summaries"), await download(page, "Save review")];
  const comment = await page.locator("#comment").boundingBox();
  assert.ok(comment && Math.floor(comment.y + comment.height) <= 768, "the comment is out of sight");

  await click(page, "A1");
  await see(page, "#status", "Variation");
  await walk(page, "Home", /^0 /);
  await click(page, "A7");
  await see(page, "#verdict", "Black loses");
  assert.equal(await tree(page), "((B[dd]W[]B[ce]W[]B[ec]()(W[ag]))(B[aa]))(B[cc])");
  assert.equal(await download(page, "Save review"), saved);
  await walk(page, "m", /^[1-5] \/ 5/);

  await answered(page, () => page.selectOption("#review-time", "100"));
  await reviewed(page);
  const asked = await answers();
  const same = async () => {
    await reviewed(page);
    assert.equal(await page.innerText("#summaries"), summary);
    assert.deepEqual(await answers(), asked, "the engine was asked again");
  };
  await answered(page, () => page.selectOption("#review-time", "0"));
  await same();

  await press(page, "All games");
  await page.getByRole("button", { name: /Ann – Bo\s*B\+R\s*2001-02-03/ }).click();
  await see(page, "#about", "Club night · 2001-02-03");
  await press(page, "All games");
  await page.getByRole("button", { name: /game 1/ }).click();
  await same();

  await upload(page, "other.sgf", "(;SZ[5]PB[Cy]PW[Di]RE[W+2]DT[1999-09-09])");
  await upload(page, "two.sgf", collection);
  await same();
  assert.match(await download(page, "Save"), /B\[aa\]/, "the same file opens with the work on it");
  await killAndRestart();
  await same();

  await press(page, "Options");
  await option(page, "cpuct").fill("2");
  await apply(page);
  await reviewed(page);
  assert.equal((await answers()).length, 2, "other options make another engine");
  await press(page, "Open");
  await see(page, "#saved button", /Cy – Di\s*W\+2\s*1999-09-09/);
});

await test("the author's record stays, beside what the user adds", async (t) => {
  const { page, games, killAndRestart } = await open(t, engine);
  await upload(page, "lesson.sgf", "(;SZ[7](;B[dd];W[cc]LB[aa:A][gg:B]C[A or B?](;B[aa])(;B[gg]C[Right]))(;B[cd]))");
  const original = await tree(page);
  assert.ok(await page.isDisabled("[data-do=undo]"));
  await walk(page, "ArrowLeft", /^2 /);

  await press(page, "Analyze");
  await see(page, "#explanation", /\w/);
  const labels = await page.locator("#board .marks text").allTextContents();
  assert.deepEqual(labels.filter((text) => /^[AB]$/.test(text)).sort(), ["A", "B"]);
  const [x, y] = await locate(page, "A7");
  const a = await page.locator("#board .marks text", { hasText: /^A$/ }).boundingBox();
  assert.ok(a && Math.hypot(a.x + a.width / 2 - x, a.y + a.height / 2 - y) < 20, "A has moved");
  await act(page, "Analyze");

  await walk(page, "ArrowDown", /^3 /);
  await see(page, "#comment", "Right");
  await click(page, "B2");
  await click(page, "B3");
  await killAndRestart();
  const tried = await tree(page);
  await act(page, "Undo");
  await act(page, "Undo");
  assert.ok(await page.isDisabled("[data-do=undo]"));
  assert.equal(await tree(page), original);
  await act(page, "Redo");
  await act(page, "Redo");
  assert.equal(await tree(page), tried);

  await press(page, "Comment");
  await page.fill("#write textarea", "Mine [1]\n<b>");
  await act(page, "Keep");
  await press(page, "Mark");
  await click(page, "C1");
  await click(page, "D1");
  await press(page, "Triangle");
  for (const vertex of ["D1", "E1", "E1"]) await click(page, vertex);
  await killAndRestart(engine, () => writeFile(join(games, "newest.sgf"), "\0\0\0"));
  await see(page, "#notices", /cannot be opened.*newest\.sgf/);
  await see(page, "#comment", "Mine [1]");
  const record = await download(page, "Save");
  assert.ok(record.includes("LB[cg:A]") && /TR\[dg\](?!\[)/.test(record) && !/GK[EN]/.test(record), record);
});

await test("a problem is set up, and analyzed where it is", async (t) => {
  const { page } = await open(t, engine);
  await press(page, "Set up");
  await click(page, "A2");
  await press(page, "Set up");
  await click(page, "K10");
  await walk(page, "Home", /^0 /);
  await press(page, "Set up");
  await click(page, "B1");
  await page.click("[data-tool=White]");
  await click(page, "A1");
  await see(page, "#toast", "A1 without liberties");
  assert.equal(await tree(page), "(AB[ar][bs]B[jj])");

  /** @param {RegExp} within */
  const bestMoves = async (within) => {
    await see(page, "#moves tbody", /\d/);
    for (const move of await page.locator("#moves tbody td:first-child").allTextContents()) assert.match(move, within);
  };
  await upload(page, "problem.sgf", "(;SZ[19]AB[aq][bq][cq][dq][eq][er][es]AW[ar][br][cr][dr][ds];B[bs])");
  await press(page, "Analyze");
  await bestMoves(/([A-F][1-4]|pass)$/);
  await press(page, "Region");
  await page.mouse.move(...(await locate(page, "Q16")));
  await page.mouse.down();
  await page.mouse.move(...(await locate(page, "S18")));
  await page.mouse.up();
  await page.locator("[data-tools=region]").waitFor({ state: "hidden" });
  await bestMoves(/([Q-S]1[6-8]|pass)$/);
  await press(page, "Region");
  await act(page, "Whole board");
  await see(page, "#moves tbody", /\d/);
  assert.equal(await page.locator("#board .outside").count(), 0);
});

await test("a count keeps its corrections, and a double click is one", async (t) => {
  const { page, killAndRestart } = await open(t, engine);
  await newGame(page, { size: "5", color: "" });
  for (const vertex of ["C3", "A1"]) await click(page, vertex);
  await page.dblclick("[data-do=pass]", { delay: 60 });
  await act(page, "Count");
  await see(page, "#count-sum", /Black: \d+ territory[\s\S]*6\.5 komi[\s\S]*Japanese/);
  await see(page, "#number", "3 / 3");
  await click(page, "C3");
  const corrected = await page.innerText("#count-sum");
  await killAndRestart();
  for (let i = 0; i < 3; i++) await act(page, "Count");
  assert.equal(await page.innerText("#count-sum"), corrected);
  await act(page, "Count");

  await act(page, "Pass");
  await see(page, "#count-score", /./);
  await click(page, "C3");
  const score = await page.innerText("#count-score");
  await page.dblclick("[data-do=accept]", { delay: 60 });
  await see(page, "#status", "wins by");
  await act(page, "Count");
  await see(page, "#number", "4 / 4");
  assert.equal(await page.innerText("#count-score"), score);
  await see(page, "#count-sum", `The record's result: ${score}`);
});

await test("clocks give no time away", async (t) => {
  const { page, killAndRestart } = await open(t, engine);
  await newGame(page, { size: "5", color: "", clock: "10 min + 1 h" });
  for (const vertex of ["C3", "A1"]) await click(page, vertex);
  await act(page, "Undo");
  assert.match((await clocks(page)).join(), /^(70:00|69:\d\d),(10:00|9:\d\d)$/);
  await see(page, ".clock", /^9:(5[0-7]|[0-4]\d)$/);
  await killAndRestart();
  assert.match((await clocks(page))[1], /^9:/);

  await newGame(page, { color: "B", name: "Ann", clock: "0 + 3x30s" });
  await click(page, "C3");
  await see(page, "#number", "2 / 2");
  const record = await download(page, "Save");
  for (const property of ["PB[Ann]", "OT[3x30 byo-yomi]", "OB[3]", "OW[3]"]) assert.ok(record.includes(property), record);
  await newGame(page, { clock: "0 + 2 x 0.1" });
  await see(page, "#status", "White wins on time");
  assert.equal((await clocks(page))[0], "0:00");
  await page.click(".player[data-subject=Black]");
  await page.fill("#rename input", "Anna");
  await act(page, "Keep");
  await see(page, ".name", "Anna");
});

await test("a game goes on with its settings and options", async (t) => {
  const { page, killAndRestart } = await open(t, [...engine, "-o", "memory=32"]);
  await newGame(page, { size: "7", komi: "3", handicap: "2", rules: "aga", color: "W", clock: "10" });
  await see(page, "#terms", "komi 3");
  await see(page, "#status", "Your move");
  await press(page, "Options");
  await option(page, "cpuct").fill("2");
  await apply(page);

  await killAndRestart([...engine, "-o", "cpuct=0.9"]);
  assert.deepEqual([await optionValue(page, "memory"), await optionValue(page, "cpuct")], ["32", "0.9"]);
  await press(page, "Options");
  await press(page, "Default of memory");
  await option(page, "log_file").fill(join(process.cwd(), "no", "such", "folder", "log"));
  await press(page, "Apply");
  await see(page, "#options .error", "folder");
  await press(page, "Default of log_file");
  await apply(page);
  assert.ok(await page.isHidden("#notices"));
  assert.equal(await optionValue(page, "memory"), "128");

  await killAndRestart([setting("FRAGILE")]);
  await see(page, ".player[data-subject=Black]", "Fragile");
  await click(page, "D4");
  await see(page, "#comment", "Fragile takes over from");
  await press(page, "New game");
  const fields = await page.$eval("#new-game form", (form) => [...new FormData(/** @type {HTMLFormElement} */ (form)).values()]);
  assert.deepEqual(fields, ["", "W", "7", "2", "aga", "3", "", "10"]);
});

await test("a dialog that was left open does not act on another tab's work", async (t) => {
  const { page, games } = await open(t, engine);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await see(other, "#status", /./);
  await press(other, "Options");
  await press(page, "Options");
  await option(page, "cpuct").fill("2");
  await apply(page);
  await option(other, "memory").fill("32");
  await apply(other);
  assert.equal(await optionValue(other, "cpuct"), "2");

  await press(other, "Resign");
  await newGame(page, { size: "5", color: "" });
  await see(other, "#terms", "5x5");
  await press(other, "Yes, resign");
  await see(other, "#resign .error", "another game");
  assert.equal(await page.innerText("#status"), "Black to play");

  await rename(games, `${games}-away`);
  await writeFile(games, "");
  await click(page, "C3");
  await see(page, "#notices", "not saved");
  assert.doesNotMatch(await page.innerText("body"), /is saved/);
  await rm(games);
  await mkdir(games);
});

await browser.close();
