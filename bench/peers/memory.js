// The service's own memory, its browsers aside.
import { readFile } from 'node:fs/promises';

import { startService } from './service.js';

const SESSIONS = 8;
const STEPS_PER_READING = 1000;
const READINGS = 5;

/** @type {import('../compare.js').Comparison} */
export async function memory({ site, folder }) {
  const service = await startService(folder);
  const pages = await Promise.all(Array.from({ length: SESSIONS }, () => service.launch(`${site}/table.html`)));
  const rows = [];
  for (let reading = 0; reading <= READINGS; reading++) {
    for (let turn = 0; reading > 0 && turn < STEPS_PER_READING / SESSIONS; turn++) {
      await Promise.all(pages.map((page) => page.click(100, 25)));
    }
    const status = await readFile(`/proc/${service.pid}/status`, 'utf8');
    const kib = Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]);
    rows.push({ Steps: String(reading * STEPS_PER_READING), 'Resident MiB': (kib / 1024).toFixed(1) });
  }
  await service.stop();
  return rows;
}
