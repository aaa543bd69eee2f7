/** @param {() => Promise<unknown>} work */
export async function elapsedMs(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * The median of each contestant's times. They take turns, so that a change in the machine's load meets them all.
 * A tenth as many turns come first, as a warm-up, unless there is only one.
 * @template {string} Name
 * @param {number} usualTurns RETAKE_BENCH_TURNS replaces it.
 * @param {Record<Name, () => Promise<number>>} contestants Each returns the milliseconds that count.
 */
export async function race(usualTurns, contestants) {
  const turns = Number(process.env.RETAKE_BENCH_TURNS) || usualTurns;
  const entries = Object.entries(contestants).map(([name, run]) => ({ name, run, times: new Array() }));
  for (let turn = turns === 1 ? 0 : -Math.ceil(turns / 10); turn < turns; turn++) {
    for (const { run, times } of entries) times.push(await run());
  }
  const medians = entries.map(({ name, times }) => [name, times.slice(-turns).sort((a, b) => a - b)[turns >> 1]]);
  return /** @type {Record<Name, number>} */ (Object.fromEntries(medians));
}

/**
 * A row of a table that sets Retake against a peer.
 * @param {string} work
 * @param {number} ours
 * @param {string} peer
 * @param {number} theirs
 */
export function versus(work, ours, peer, theirs) {
  /** @param {number} ms */
  const time = (ms) => (ms < 1000 ? `${ms.toFixed(1)} ms` : `${(ms / 1000).toFixed(1)} s`);
  return { Work: work, Retake: time(ours), Against: peer, Takes: time(theirs), Ratio: (ours / theirs).toFixed(2) };
}
