// A suite of visual checks, from the command's start to its exit.
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';

import { BROWSER, VIEWPORT } from './chromium.js';
import { inBench, RETAKE, run } from './programs.js';
import { elapsedMs, race, versus } from './timing.js';

const FLOWS = 20;
const CLICKS = 4;

/** @type {import('../compare.js').Comparison} */
export async function check({ site, folder }) {
  /** @type {(name: string, text: string) => Promise<void>} */
  const write = (name, text) => writeFile(path.join(folder, name), text);
  await mkdir(path.join(folder, 'flows'));
  await symlink(inBench('node_modules'), path.join(folder, 'node_modules'));
  const use = { baseURL: site, viewport: VIEWPORT, launchOptions: { executablePath: BROWSER } };
  await write('playwright.config.mjs', `export default ${JSON.stringify({ fullyParallel: true, workers: 2, use })}`);
  await write(
    'table.spec.mjs',
    `import { expect, test } from '@playwright/test';
     for (let flow = 0; flow < ${FLOWS}; flow++) test('flow ' + flow, async ({ page }) => {
       await page.goto('/table.html');
       await expect(page).toHaveScreenshot();
       for (let click = 0; click < ${CLICKS}; click++) {
         await page.mouse.click(100, 25);
         await expect(page).toHaveScreenshot();
       }
     });`,
  );
  const steps = [{ launch: '/table.html' }, ...new Array(CLICKS).fill({ click: '100,25' })];
  for (let flow = 0; flow < FLOWS; flow++) await write(`flows/${flow}.yaml`, JSON.stringify({ base_url: site, steps }));

  const ours = [RETAKE, 'check', 'flows', '--jobs', '2'];
  const theirs = [inBench('node_modules/.bin/playwright'), 'test'];
  await run(ours, { cwd: folder, allowed: [1] });
  await run([RETAKE, 'approve', 'flows'], { cwd: folder });
  await run([...theirs, '--update-snapshots'], { cwd: folder });
  const ms = await race(3, {
    ours: () => elapsedMs(() => run(ours, { cwd: folder })),
    theirs: () => elapsedMs(() => run(theirs, { cwd: folder })),
  });
  return [versus(`check of ${FLOWS} five-step flows`, ms.ours, '@playwright/test with toHaveScreenshot', ms.theirs)];
}
