// How often a replay with the server gone gives the recording's pictures, byte for byte.
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { launchChromium, VIEWPORT } from './chromium.js';
import { RETAKE, run } from './programs.js';
import { startSite } from './site.js';

const REPLAYS = 5;
// Playwright has no notion of a settled step, so it is given the pause that browser tools usually take.
const PAUSE_MS = 500;

/**
 * A step, as a flow spells it.
 * @typedef {{ launch?: string, click?: number[], hover?: number[], type?: string, press?: string, wait?: string }} Step
 */

const next = { press: 'ArrowRight' };
const go = { click: [100, 25] };

/** @type {Record<string, Step[]>} */
const APPLICATIONS = {
  'TodoMVC (React)': [
    { launch: '/lib/todomvc/examples/react/index.html' },
    ...[{ type: 'buy milk\n' }, { type: 'walk the dog\n' }, { click: [417, 243] }, { hover: [600, 301] }],
  ],
  'reveal.js': [{ launch: '/apps/reveal.html' }, next, next, next, { press: 'Escape' }],
  'Chart.js': [{ launch: '/apps/chart.html' }, { hover: [300, 470] }, { wait: '1700ms' }, { click: [520, 15] }],
  'Swagger UI': [{ launch: '/apps/swagger.html' }, { click: [500, 215] }, { click: [500, 375] }, { press: 'PageDown' }],
  Leaflet: [{ launch: '/apps/leaflet.html' }, { click: [512, 340] }, { click: [26, 26] }, next],
  Monaco: [{ launch: '/apps/monaco.html' }, { click: [500, 300] }, { type: 'answer.' }, { wait: '2000ms' }],
  Bootstrap: [{ launch: '/apps/bootstrap.html' }, go, { click: [500, 72] }, { type: 'hello' }],
  'CSS, SMIL and canvas': [{ launch: '/apps/kinetic.html' }, go, go, go],
};

/**
 * Records if `site.record`, and otherwise replays. Returns the pictures.
 * @typedef {(steps: Step[], site: { url: string, record: boolean }, folder: string) => Promise<Buffer[]>} Replayer
 */

/** @type {Replayer} */
async function withRetake(steps, { url, record }, cwd) {
  await writeFile(path.join(cwd, 'flow.yaml'), JSON.stringify({ base_url: url, steps }));
  const file = record ? 'run.retake' : 'again.retake';
  await run([RETAKE, ...(record ? ['record', 'flow.yaml'] : ['replay', 'run.retake']), '-o', file], {
    cwd,
    allowed: [0, 1],
  });
  const folder = path.join(cwd, 'pictures');
  await rm(folder, { recursive: true, force: true });
  await run([RETAKE, 'export', file, '-o', folder], { cwd });
  const names = (await readdir(folder)).filter((name) => name.endsWith('.png')).sort();
  return Promise.all(names.map((name) => readFile(path.join(folder, name))));
}

/** @type {Replayer} */
async function withPlaywright(steps, { url, record }, folder) {
  const browser = await launchChromium();
  const context = await browser.newContext({ baseURL: url, viewport: VIEWPORT });
  await context.routeFromHAR(path.join(folder, 'run.har'), { update: record });
  const page = await context.newPage();
  const pictures = [];
  for (const { launch, click, hover, type, press, wait } of steps) {
    if (launch) await page.goto(launch, { waitUntil: 'networkidle' });
    if (click) await page.mouse.click(click[0], click[1]);
    if (hover) await page.mouse.move(hover[0], hover[1]);
    if (type) await page.keyboard.type(type);
    if (press) await page.keyboard.press(press);
    await page.waitForTimeout(parseInt(wait ?? '0') + PAUSE_MS);
    pictures.push(await page.screenshot({ animations: 'disabled' }));
  }
  await context.close();
  await browser.close();
  return pictures;
}

/** @type {(replayer: Replayer, steps: Step[], folder: string) => Promise<number>} */
async function countIdentical(replayer, steps, folder) {
  const { url, stop } = await startSite();
  const recorded = await replayer(steps, { url, record: true }, folder).finally(stop);
  if (recorded.length !== steps.length) throw new Error(`${steps[0].launch} lacks pictures`);
  let identical = 0;
  for (let replay = 0; replay < REPLAYS; replay++) {
    if (isDeepStrictEqual(await replayer(steps, { url, record: false }, folder), recorded)) identical++;
  }
  return identical;
}

/** @type {import('../compare.js').Comparison} */
export async function replays({ folder }) {
  /** @type {(name: string, ours: number, theirs: number, of: number) => Record<string, string>} */
  const row = (name, ours, theirs, of) => ({ Page: name, Retake: `${ours} of ${of}`, Playwright: `${theirs} of ${of}` });
  const rows = [];
  const total = { ours: 0, theirs: 0 };
  for (const [name, steps] of Object.entries(APPLICATIONS)) {
    const ours = await countIdentical(withRetake, steps, folder);
    const theirs = await countIdentical(withPlaywright, steps, folder);
    rows.push(row(name, ours, theirs, REPLAYS));
    total.ours += ours;
    total.theirs += theirs;
  }
  return [...rows, row('All', total.ours, total.theirs, rows.length * REPLAYS)];
}
