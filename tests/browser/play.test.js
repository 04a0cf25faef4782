// Whole games and reviews in Chromium. browser_test.go builds the programs and runs this.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { browser, download, open, phone, quick, stones, walk } from "./board.js";
import { click, locate, newGame, press, see, setting } from "./helpers.js";

/** @import { TestContext } from "node:test" */

/** @param {TestContext} t */
async function wholeGame(t) {
  const { page, killAndRestart } = await open(t, [setting("DLL"), ...quick]);
  await newGame(page, { size: "7", handicap: "2", rules: "chinese", clock: "59m+3x30s" });
  await see(page, "#number", "1 / 1");
  await see(page, "#terms", "7x7, komi 0.5, area scoring, handicap 2");
  await see(page, ".clock", /^5\d:\d\d$/);
  const opening = await stones(page);
  assert.equal(opening.length, 3);

  await click(page, opening.includes("A1") ? "A2" : "A1");
  await see(page, "#number", "3 / 3");
  await press(page, "Undo");
  await see(page, "#number", "1 / 1");
  assert.deepEqual(await stones(page), opening);

  // Black follows the hints, and passes in the end.
  for (let moves = 1; (await page.textContent("#status"))?.includes("Your move"); moves += 2) {
    assert.ok(moves < 300, "the game does not end");
    if (moves === 5) {
      const before = await stones(page);
      await killAndRestart();
      assert.deepEqual(await stones(page), before);
    }
    if (moves < 12) {
      await page.keyboard.press("h");
      await see(page, "#effort", /nodes|\d s/);
    }
    const [hint] = moves < 12 ? await page.locator("#moves tbody tr").allInnerTexts() : [];
    const vertex = hint?.match(/[A-G][1-7]/)?.[0];
    await (vertex ? click(page, vertex) : page.keyboard.press("p"));
    await page.waitForFunction(
      (number) => document.title.startsWith("Counting") || document.getElementById("number")?.textContent === number,
      `${moves + 2} / ${moves + 2}`,
    );
  }

  await see(page, "#count-score", /./);
  const [score, dead] = [await page.innerText("#count-score"), await page.locator("#board .dead").count()];
  const [stone] = await stones(page);
  await click(page, stone);
  assert.notEqual(await page.locator("#board .dead").count(), dead);
  await page.reload();
  await see(page, "#count-score", /./);
  assert.notEqual(await page.locator("#board .dead").count(), dead);
  await click(page, stone);
  assert.equal(await page.innerText("#count-score"), score);
  await press(page, "Accept");
  await see(page, "#status", `wins by ${score.slice(2)}`);
  const record = await download(page, "Save");
  assert.ok(record.includes(`RE[${score}]`) && record.includes("HA[2]") && !record.includes("GKE["), record);
}

/** @param {TestContext} t */
async function studyAndReview(t) {
  const { page } = await open(t, [setting("ENGINE"), ...quick]);
  const rude = "<img src=x onerror=alert(1)>";
  const path = join(process.cwd(), "rude.sgf");
  // White's passes are mistakes for any engine.
  await writeFile(path, `(;SZ[7]KM[9]PB[${rude}];B[dd](;W[];B[ce];W[];B[ec]C[${rude}]LB[aa:<i>x])(;W[cd];B[cc]))`);
  await press(page, "Open");
  await page.setInputFiles("#upload", path);
  await see(page, "#comment", rude);
  await see(page, ".name", rude);
  await see(page, "#board text", "<i>x");
  assert.equal(await page.locator("img, #board i").count(), 0);

  await walk(page, "Home", /^0 \/ 5/);
  await walk(page, "ArrowRight", /^1 \/ 5/);
  assert.deepEqual(await page.locator("#branches button").allInnerTexts(), ["pass", "C4"]);
  await walk(page, "ArrowRight", /^2 \/ 5/);
  await walk(page, "ArrowDown", /^2 \/ 3/);
  await click(page, "G7");
  assert.deepEqual(await stones(page), ["G7", "C4", "D4"]);
  await walk(page, "Escape", /^1 \/ 5/);

  await page.keyboard.press("r");
  await page.getByRole("link", { name: "Save review" }).waitFor();
  assert.equal((await page.getAttribute("#graph polyline", "points"))?.trim().split(" ").length, 6);
  for (let at = 1; at % 2 === 1; at = Number.parseInt(await page.innerText("#number"), 10)) {
    await walk(page, "m", new RegExp(`^[${at + 1}-5] /`));
  }
  await see(page, "#verdict", /White loses .* The engine's choice was/);
  assert.match(await download(page, "Save review"), /Played: pass/);
  await page.mouse.move(0, 0); // or a row of the table may come under it
  await page.keyboard.press("r");

  await page.keyboard.press("a");
  await see(page, "#outlook", /^Range .* to /);
  await page.locator("#board .territory rect").first().waitFor();
  await see(page, "#explanation", /\w/);
  await page.hover("#moves tbody", { position: { x: 40, y: 8 } }); // its rows are replaced as the search goes on
  await see(page, "#board .line.shown text", /^1$/);
  await page.click("#whole summary");
  await see(page, "#report", /"visits":\d/);
  await page.keyboard.press("a");

  await press(page, "Set up");
  await page.click("[data-tool=White]");
  await click(page, "A1");
  await page.locator('#board [data-at=A1][fill="url(#White)"]').waitFor();
  assert.match(await download(page, "Save"), /\(;B\[ga\]\)[\s\S]*AW\[ag\]|AW\[ag\][\s\S]*\(;B\[ga\]\)/);
}

/** @param {TestContext} t */
async function crashOnAPhone(t) {
  const { page } = await open(t, [setting("FRAGILE")], phone);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  assert.equal(await page.getByRole("button", { name: /^(Review|Analyze)$/ }).count(), 0, "the engine has no score");

  // A finger first aims. The stone then shows without waiting for the server.
  const aim = await locate(page, "D4");
  await page.touchscreen.tap(...aim);
  await page.locator("#ghost:not(.placed)").waitFor();
  await see(page, "#aim", "Tap D4 again");
  await newGame(page, {});
  assert.ok((await page.isHidden("#aim")) && (await page.isHidden("#ghost")), "the aimed stone has outlived its game");
  for (const target of await page.locator(":is(button, a, input):visible").all()) {
    const box = await target.boundingBox();
    assert.ok(box && Math.min(box.width, box.height) >= 44, await target.evaluate((e) => e.outerHTML));
  }
  await page.touchscreen.tap(...aim);
  await see(page, "#aim", "Tap D4 again");
  /** @type {(value?: unknown) => void} */
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(/action$/, (route) => released.then(() => route.continue()));
  await page.touchscreen.tap(...aim);
  await page.locator("#ghost.placed").waitFor();
  assert.deepEqual(await stones(page), []);
  release();

  await see(page, "#status", "The engine has failed");
  await see(page, "#notices", "last");
  await press(page, "Pass");
  await see(page, "#status", "White passed. Your move");

  await press(page, "Options");
  await page.fill("#options [name=row]", "3");
  await press(page, "Apply");
  await newGame(page, { size: "9", color: "W" });
  await see(page, "#number", "1 / 1");
  assert.deepEqual(await stones(page), ["A6"]);
  await press(page, "Resign");
  await press(page, "Yes, resign");
  await see(page, "#status", "Black wins by resignation");
}

await test("a whole game against the 32-bit DLL, through a killed server", wholeGame);
await test("a record is studied and reviewed, and its text stays text", studyAndReview);
await test("on a phone, a game goes on after a crash, with new options", crashOnAPhone);
await browser.close();
