// The comparator in process, on the pairs that comparator/render_pairs.js makes of pages that are slow to judge.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';

import { inBench, run } from './programs.js';

const PAGES = inBench('comparator/busy');

/** @type {(page: string, folder: string) => Promise<number[]>} */
async function timePairs(page, folder) {
  await run([process.execPath, inBench('comparator/render_pairs.js'), '--out', folder, '--choices', '1', page]);
  const report = path.join(folder, 'times.json');
  // Interleaved, so that a slow spell of the machine does not fall on all runs of one pair.
  const options = ['filter=^Pair/', 'min_time=0.05', 'repetitions=5', 'enable_random_interleaving', `out=${report}`];
  await run([inBench('../build/bench/inner_loops'), ...options.map((option) => `--benchmark_${option}`)], {
    env: { ...process.env, RETAKE_BENCH_PAIRS: folder },
  });
  /** @type {{ benchmarks: { aggregate_name?: string, real_time: number }[] }} */
  const { benchmarks } = JSON.parse(await readFile(report, 'utf8'));
  return benchmarks.filter((pair) => pair.aggregate_name === 'median').map((pair) => pair.real_time);
}

/** @type {import('../compare.js').Comparison} */
export async function busy({ folder }) {
  const rows = [];
  for (const page of await readdir(PAGES)) {
    const times = (await timePairs(path.join(PAGES, page), folder)).sort((a, b) => a - b);
    rows.push({
      'Filled with': path.parse(page).name,
      Pairs: `${times.length}`,
      Median: `${times[times.length >> 1].toFixed(1)} ms`,
      Slowest: `${Math.max(...times).toFixed(1)} ms`,
    });
  }
  return rows;
}
