// Measures the time from a click to the frame that shows its stone, while the engine analyzes on all cores.
// After npm ci in a copy of this folder:
//
//   CHROMIUM=/usr/bin/chromium GKE=gke node latency.js neural

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { click, launch, locate, newGame, press, see, serve } from "./helpers.js";

const games = await mkdtemp(join(tmpdir(), "games"));
const [browser, server] = await Promise.all([launch(), serve(games, ...process.argv.slice(2))]);
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.goto(server.url);
await see(page, "#status", /./);
await newGame(page, { size: "19", color: "" });
await press(page, "Analyze");

const times = await page.evaluateHandle(() => {
  /** @type {Record<string, number[]>} */
  const times = { "the stone": [], "the server's board": [] };
  /** @type {(name: string, since: number) => void} */
  const atNextFrame = (name, since) => {
    const { port1, port2 } = new MessageChannel(); // its message comes once the frame has been painted
    port1.onmessage = () => times[name].push(performance.now() - since);
    requestAnimationFrame(() => port2.postMessage(0));
  };
  document.addEventListener("mousedown", ({ timeStamp }) => {
    if (document.querySelector("#ghost.placed")) atNextFrame("the stone", timeStamp);
    const count = () => document.querySelectorAll("#board [data-at]").length;
    const before = count();
    const observer = new MutationObserver(() => {
      if (count() === before) return;
      observer.disconnect();
      atNextFrame("the server's board", timeStamp);
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  return times;
});

for (let i = 0; i < 100; i++) {
  const vertex = "ACEGJLNPRT"[i % 10] + (1 + 2 * Math.floor(i / 10));
  await page.mouse.move(...(await locate(page, vertex)));
  await see(page, "#effort", "nodes");
  await page.waitForTimeout(200);
  await click(page, vertex);
}
await page.waitForTimeout(500);
for (const [name, list] of Object.entries(await times.jsonValue())) {
  list.sort((a, b) => a - b);
  const [median, high, most] = [0.5, 0.95, 1].map((share) => list[Math.ceil(share * list.length) - 1].toFixed(0));
  console.log(`${name}: median ${median} ms, 95% within ${high} ms, at most ${most} ms, of ${list.length} clicks`);
}
await browser.close();
await server.end("SIGINT");
await rm(games, { recursive: true });
