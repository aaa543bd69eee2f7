// Single steps, as a gRPC client sees them.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

import { openAgentBrowser, openHastyPlaywrightMcp, openPlaywright, openPlaywrightMcp } from './agents.js';
import { launchChromium, VIEWPORT } from './chromium.js';
import { startService } from './service.js';
import { elapsedMs, race, versus } from './timing.js';
/** @import { Comparison } from "../compare.js" */

const BUTTON = { x: 100, y: 25 };
const BLANK = { x: 900, y: 25 };
// Lets what a turn left running, such as the start of a spare browser, end before the next is timed.
const REST_MS = 600;

/**
 * Times a click, and checks that its picture shows what it should.
 * @param {import('./agents.js').OpenPage} page
 * @param {{ x: number, y: number }} point
 */
async function clicker(page, point) {
  let picture = await page.click(point.x, point.y);
  return async () => {
    const last = picture;
    const ms = await elapsedMs(async () => (picture = await page.click(point.x, point.y)));
    assert.equal(picture.equals(last), point === BLANK);
    return ms;
  };
}

/** @type {Comparison} */
export async function steps({ site, folder }) {
  const service = await startService(folder);
  const table = `${site}/table.html`;
  const [ours, still] = [await service.launch(table), await service.launch(table)];
  const playwright = await openPlaywright(table, folder);
  const ms = await race(200, {
    click: await clicker(ours, BUTTON),
    playwright: await clicker(playwright, BUTTON),
    unchanged: await clicker(still, BLANK),
    wait: () => elapsedMs(() => still.wait(60_000)),
  });
  const peer = 'Playwright click + screenshot';
  const rows = [
    versus('click', ms.click, peer, ms.playwright),
    versus('click that changes nothing', ms.unchanged, 'the click above', ms.click),
    versus('wait: 60s', ms.wait, 'the wall clock', 60_000),
  ];
  await Promise.all([playwright.close(), still.close()]);

  for (const [work, url, name, open] of /** @type {const} */ ([
    ['click, page animating for ever', `${table}?animated`, peer, openPlaywright],
    ['click', table, 'Playwright MCP', openPlaywrightMcp],
    ['click', table, 'Playwright MCP with --timeout-settle=0', openHastyPlaywrightMcp],
    ['click', table, 'agent-browser', openAgentBrowser],
  ])) {
    const pages = [await service.launch(url), await open(url, folder)];
    try {
      const pair = await race(30, { ours: await clicker(pages[0], BUTTON), theirs: await clicker(pages[1], BUTTON) });
      rows.push(versus(work, pair.ours, name, pair.theirs));
    } finally {
      await Promise.all(pages.map((page) => page.close()));
    }
  }
  await service.stop();
  return rows;
}

/** @type {Comparison} */
export async function launch({ site, folder }) {
  const [service, browser] = [await startService(folder), await launchChromium()];
  /** @param {() => Promise<{ close: () => Promise<unknown> }>} open */
  const opening = (open) => async () => {
    await sleep(REST_MS);
    const start = performance.now();
    const page = await open();
    const ms = performance.now() - start;
    await page.close();
    return ms;
  };
  const ms = await race(30, {
    ours: opening(() => service.launch(`${site}/table.html`)),
    theirs: opening(async () => {
      const page = await browser.newPage({ viewport: VIEWPORT });
      await page.goto(`${site}/table.html`);
      await page.screenshot();
      return page;
    }),
  });
  await Promise.all([service.stop(), browser.close()]);
  return [versus('launch', ms.ours, 'Playwright new page + goto + screenshot', ms.theirs)];
}
