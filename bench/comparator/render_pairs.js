// Renders labelled pairs of screenshots. The labels hold by construction: a second rasteriser is "same", and an edit to
// the page is "different", with or without that rasteriser's noise on top.
//
// Usage: node render_pairs.js --out DIR [--photo FILE] [--scale N] [--choices N] [PAGE...]
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';

import { launchChromium } from '../peers/chromium.js';
import { EDIT_KINDS, editPage } from './edits.js';

const RASTERISERS = {
  plain: ['--disable-gpu'],
  gpu: ['--use-angle=swiftshader', '--enable-gpu', '--enable-gpu-rasterization', '--ignore-gpu-blocklist'],
};

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string', default: 'pairs' },
    photo: { type: 'string' },
    scale: { type: 'string', default: '1' },
    choices: { type: 'string', default: '2' },
  },
});
const ownPages = path.join(import.meta.dirname, 'pages');
const files = positionals.length > 0 ? positionals : readdirSync(ownPages).map((name) => path.join(ownPages, name));

/** @param {string[]} flags */
async function openPage(flags) {
  const browser = await launchChromium(['--disable-lcd-text', ...flags]);
  const page = await browser.newPage({ viewport: { width: 1024, height: 720 }, deviceScaleFactor: +options.scale });
  await page.route('**/photo', (route) => (options.photo ? route.fulfill({ path: options.photo }) : route.abort()));
  return { browser, page };
}

/**
 * @param {import('@playwright/test').Page} page
 * @param {string} file
 * @param {Parameters<typeof editPage>[0]} [edit]
 */
async function render(page, file, edit) {
  await page.goto(pathToFileURL(file).href);
  if (edit && !(await page.evaluate(editPage, edit))) return undefined;
  return page.screenshot({ animations: 'disabled' });
}

const [plain, gpu] = await Promise.all([openPage(RASTERISERS.plain), openPage(RASTERISERS.gpu)]);
mkdirSync(options.out, { recursive: true });
/** @type {string[][]} */
const pairs = [];
for (const file of files) {
  const stem = path.parse(file).name;
  /** @type {Buffer[]} */
  const seen = [];
  /** @type {(name: string, edit?: Parameters<typeof editPage>[0]) => Promise<void>} */
  const add = async (name, edit) => {
    const picture = await render(plain.page, file, edit);
    if (!picture || seen.some((other) => other.equals(picture))) return;
    seen.push(picture);
    const [first, second] = [`${stem}.${name}.plain.png`, `${stem}.${name}.gpu.png`];
    writeFileSync(path.join(options.out, first), picture);
    writeFileSync(path.join(options.out, second), (await render(gpu.page, file, edit)) ?? '');
    pairs.push([first, second, 'same']);
    if (edit) pairs.push(...[first, second].map((edited) => [`${stem}.base.plain.png`, edited, 'different']));
  };
  await add('base');
  for (const kind of EDIT_KINDS) {
    for (let index = 0; index < +options.choices; index++) {
      await add(`${kind}-${index}`, { kind, choice: (index + 0.5) / +options.choices });
    }
  }
}
writeFileSync(path.join(options.out, 'pairs.tsv'), pairs.map((pair) => `${pair.join('\t')}\n`).join(''));
await Promise.all([plain.browser.close(), gpu.browser.close()]);
console.log(`Wrote ${pairs.length} pairs to ${options.out}`);
