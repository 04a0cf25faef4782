import assert from "node:assert/strict";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { after, test } from "node:test";
import * as gkekit from "gkekit";
import { serve, setting } from "./helpers.js";
import { faultsOf, tour } from "./tour.js";

const { Crashed, Game, open } = gkekit;
const small = new Game({ size: 9 });
const neural = await open("neural", { memory: 1 });
after(() => neural.close());

test("the tour", async () => assert.deepEqual(faultsOf(await tour(gkekit), "read"), []));

test("the manual's example", async () => {
  const [, code] = /```js\n(.*?)```/s.exec(await readFile(`${setting("KIT")}/docs/web.md`, "utf8")) ?? [];
  await writeFile("manual.js", code);
  await import(resolve("manual.js"));
});

test("a report has all its parts", async () => {
  const game = new Game({ size: [7, 5], rules: "aga" });
  game.play("D3");
  const report = await neural.analyze(game, { nodes: 40, allow: "A1 C3 E3", avoid: ["E3"], moveOwnership: true });
  const [best] = report.bestMoves ?? [];
  assert.deepEqual(report.bestMoves?.map((c) => c.move).sort(), ["A1", "C3"]);
  assert.deepEqual([report.move, best.move, report.nodes, report.stopped, report.finished], ["C3", "C3", 40, false, false]);
  assert.deepEqual(
    [report.ownership?.length, best.ownership?.length, report.policy?.length, report.policy?.[17]],
    [35, 35, 36, -1],
  );
  assert.ok(best.visits > 1 && best.visits <= report.rootVisits && best.variation.length > 0);
  assert.ok([report.winRate, best.winRate, best.prior, best.lcb].every((x) => x !== null && x >= 0 && x <= 1));
  assert.ok(report.range && report.score && report.range[0] <= report.score && report.score <= report.range[1]);
  assert.ok(Number(report.scoreStdev) > 0 && report.explanation && Object.keys(report.labels).length > 0);
  assert.deepEqual(report.game.moves, game.moves);

  const header = await readFile(`${setting("KIT")}/include/gke.h`, "utf8");
  const features = [...header.matchAll(/GKE_FEATURE_\w+ "(\w+)"/g)].map(([, name]) => name);
  assert.deepEqual(
    [...neural.info.features],
    features.filter((name) => name !== "clock"),
  );
  const { help, ...strength } = neural.info.options.find((o) => o.name === "strength") ?? {};
  assert.deepEqual(strength, { name: "strength", type: "int", default: "9", min: 1, max: 9, choices: [] });
});

test("the engine, its library and the game count alike", async () => {
  const game = new Game({ size: 7, komi: 0.5 });
  for (let row = 1; row <= 7; row++) {
    game.play(`D${row}`);
    game.play(`E${row}`);
  }
  for (const move of ["pass", "A1", "pass", "pass"]) game.play(move);
  const [report, judged, counted] = await Promise.all([
    neural.count(game, { nodes: 60 }),
    neural.judge(game, "A1"),
    game.count("A1"),
  ]);
  assert.deepEqual([report.dead, report.score, report.territory], [["A1"], 7.5, counted.territory]);
  assert.deepEqual([judged.dead, judged.score, judged.points, counted.result], [["A1"], 7.5, { B: 22, W: 14 }, "B+7.5"]);
  assert.deepEqual([judged.legal, judged.toMove], [game.legalMoves(), "B"]);
});

test("options hold for one job, and what is refused changes nothing", async () => {
  const moves = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((seed) => neural.move(small, { seed, time: 60, options: { strength: 1 } })),
  );
  assert.ok(new Set(moves).size > 2, String(moves));
  await assert.rejects(neural.move(small, { options: { resign: 0, strength: 10 } }), { name: "Refused", message: /strength/ });
  await assert.rejects(neural.setOption("nonsense", 1), /has no option "nonsense"/);
  await assert.rejects(neural.analyze(small, { nodes: -1 }), /nodes must be a whole number/);
  await assert.rejects(neural.analyze(small, Object({ visits: 5 })), /takes no "visits"/);
  assert.deepEqual([await neural.getOption("strength"), await neural.getOption("resign")], ["9", "0.02"]);
});

test("a signal ends a job, running or queued, and so does leaving the loop", async () => {
  const jobs = [AbortSignal.timeout(100), AbortSignal.abort()].map((signal) => neural.analyze(small, { time: 600, signal }));
  await Promise.all([assert.rejects(jobs[0], { name: "TimeoutError" }), assert.rejects(jobs[1], { name: "AbortError" })]);
  for await (const report of neural.watch(small)) if (report.nodes > 0) break;
  assert.ok(small.isLegal(await neural.move(small, { clock: { main: 1 } })));
  await assert.rejects(open("neural", { signal: AbortSignal.timeout(20) }), { name: "TimeoutError" });
});

test("memory stays within its option", async () => {
  const growth = [];
  for (const memory of [2, 128]) {
    const engine = await open(setting("REFENGINE"), { memory });
    await engine.analyze(new Game({ size: 5 }), { nodes: 10 });
    const before = await engine.memory();
    await engine.analyze(new Game({ size: 5 }), { nodes: 25000, seed: 1 });
    growth.push(((await engine.memory()) - before) / 2 ** 20);
    await engine.close();
  }
  const garbage = 2;
  assert.ok(growth[0] <= 2 + garbage && growth[1] > 2 + garbage, String(growth));
});

test("calls keep their order, and a second stop spares the next job", async () => {
  const engine = await open("neural");
  const game = new Game({ size: 9 });
  const before = engine.analyze(game, { nodes: 2 });
  const set = engine.setOption("best_moves", 30);
  const after = engine.analyze(game, { nodes: 2 });
  assert.deepEqual([(await before).bestMoves?.length, await set, (await after).bestMoves?.length], [20, undefined, 30]);

  const jobs = [engine.analyze(game, { time: 600 }), engine.analyze(game, { nodes: 3 })];
  engine.stop();
  engine.stop();
  const stopped = (await Promise.all(jobs)).map((report) => report.stopped);
  assert.deepEqual(stopped, [true, false]);
  await assert.rejects(engine.move(game, { clock: Object({ mainTime: 300 }) }), /takes no "mainTime"/);
  await engine.close();
});

test("an engine sees its stop and its time limit, however it looks for them", async () => {
  const engine = await open(setting("MOODY"));
  for (const manner of ["err", "channel", "derived", "flag", "goroutine", "sleep"]) {
    await engine.setOption("manner", manner);
    assert.equal(await engine.move(small, { time: 0.03 }), "pass");
    const stopped = [];
    for await (const report of engine.watch(small)) {
      stopped.push(report.stopped);
      engine.stop();
    }
    assert.deepEqual(stopped, [false, true], manner);
  }
  const job = engine.analyze(small, { time: 600 });
  await Promise.all([assert.rejects(job, /closed/), engine.close()]);
  await assert.rejects(engine.move(small), /closed/);
});

test("a failure costs one job", async () => {
  await copyFile(setting("MOODY"), "moody.wasm");
  await writeFile("mood é.txt", "calm");
  const engine = await open("moody.wasm", { manner: "file", log_file: "moody.log", hangAfter: 1 });
  for (const [manner, failure, message] of /** @type {const} */ ([
    ["panic", "bug", /on purpose/],
    ["crash", "crash", /out of reach/],
    ["recursion", "crash", /stack/],
    ["deaf", "hang", /time was up/],
    ["frozen", "hang", /time was up/],
  ])) {
    const [failing, next] = [engine.analyze(small, { time: 0.01, options: { manner } }), engine.analyze(small)];
    await assert.rejects(failing, { failure, message });
    assert.equal(await failing.catch((error) => error instanceof Crashed), failure !== "bug");
    assert.deepEqual([(await next).nodes, (await next).explanation], [1, "calm"], manner);
  }
  assert.equal(await engine.getOption("log_file"), resolve("moody.log"));
  await engine.close();
  assert.match(await readFile("moody.log", "utf8"), /on purpose/);
});

test("what does not load is named", async () => {
  const { url } = await serve(".");
  await (await open(`${url}moody.wasm`)).close();
  for (const [name, message] of /** @type {const} */ ([
    ["gnugo", /no engine is named/],
    ["absent.wasm", /absent\.wasm: ENOENT/],
    ["package.json", /no WebAssembly module/],
    [`${url}absent.wasm`, /absent\.wasm: the server answers 404/],
  ])) {
    await assert.rejects(open(name), { name: "LoadError", message });
  }
  await assert.rejects(open("neural", { network: `${url}absent.bin` }), {
    failure: "start",
    message: /absent\.bin: the server answers 404/,
  });
  await assert.rejects(open("neural", { strength: 0 }), { name: "Refused" });
});
