// Measures Retake beside its peers, and prints Markdown tables: node compare.js [COMPARISON...]
import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';

import { modules, orders, takeover } from './peers/applications.js';
import { busy } from './peers/busy.js';
import { images } from './peers/images.js';
import { memory } from './peers/memory.js';
import { outlines } from './peers/outlines.js';
import { replays } from './peers/replays.js';
import { scaling } from './peers/scaling.js';
import { startSite } from './peers/site.js';
import { launch, steps } from './peers/steps.js';
import { check } from './peers/suite.js';

/**
 * Gets the address of peers/site and an empty folder, and returns the rows of a table.
 * @typedef {(place: { site: string, folder: string }) => Promise<Record<string, string>[]>} Comparison
 */

/** @type {Record<string, Comparison>} */
const COMPARISONS = { orders, modules, steps, launch, takeover, outlines, check, memory, replays, images, busy, scaling };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(COMPARISONS);
if (!names.every((name) => Object.hasOwn(COMPARISONS, name))) {
  console.error(`The comparisons are ${Object.keys(COMPARISONS).join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}`);
const site = await startSite();
for (const name of names) {
  const folder = await mkdtemp(path.join(tmpdir(), 'retake-bench-'));
  const rows = await COMPARISONS[name]({ site: site.url, folder }).finally(() => rm(folder, { recursive: true }));
  const columns = Object.keys(rows[0]);
  const lines = [columns, columns.map(() => '---'), ...rows.map(Object.values)];
  console.log(`\n## ${name}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
site.stop();
