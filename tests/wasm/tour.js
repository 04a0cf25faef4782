// Uses the package once in each way that depends on where it runs. Node, pages and bundles all run this.

/** @param {typeof import("gkekit")} gkekit */
export async function tour({ open, Game }) {
  const stages = new Set();
  const engine = await open("neural", { onProgress: ({ stage, loaded, total }) => loaded === total && stages.add(stage) });
  const game = new Game({ size: 9 });
  game.play("E5");
  const { nodes, move, score } = await engine.analyze(game, { nodes: 30, seed: 1 });

  let [longestPause, last] = [0, performance.now()];
  const ticker = setInterval(() => {
    longestPause = Math.max(longestPause, performance.now() - last);
    last = performance.now();
  }, 5);
  const stops = [];
  for (let round = 0; round < 3; round++) {
    let [live, asked] = [0, 0];
    for await (const report of engine.watch(new Game({ size: 19, komi: round }))) {
      if (report.stopped) stops.push(performance.now() - asked);
      else if (++live === 2) {
        asked = performance.now();
        engine.stop();
      }
    }
  }
  clearInterval(ticker);
  await engine.close();
  const read = await Game.fromSgf(await game.toSgf());
  return { stages: [...stages].sort(), nodes, move, score, stops, longestPause, moves: read.moves };
}

/**
 * Returns what is wrong with a tour. Only the best stop is held to its limit, since a busy machine may delay any one.
 * @param {Awaited<ReturnType<typeof tour>>} t
 * @param {string} stages
 */
export const faultsOf = (t, stages) =>
  Object.entries({
    stages: t.stages.join() === stages,
    answer: t.nodes === 30 && /^[C-G][3-7]$/.test(t.move ?? "") && Math.abs(t.score ?? 99) < 3,
    stop: t.stops.length === 3 && Math.min(...t.stops) < 150,
    record: t.moves.join() === "B,E5",
  }).flatMap(([name, right]) => (right ? [] : [`${name} in ${JSON.stringify(t)}`]));
