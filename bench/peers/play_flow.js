// Takes a flow's steps with Playwright, and a picture after each: node play_flow.js FLOW.json
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

import { launchChromium, VIEWPORT } from './chromium.js';

// Those of toHaveScreenshot. The last repeats.
const PAUSES_MS = [0, 100, 250, 500, 1000];

/** @type {{ base_url: string, steps: import('./orders/steps.js').Step[] }} */
const { base_url: baseURL, steps } = JSON.parse(await readFile(process.argv[2], 'utf8'));
const browser = await launchChromium();
const page = await browser.newPage({ baseURL, viewport: VIEWPORT });

/** @param {import('./orders/steps.js').Target} target */
const locate = ({ selector, text = '' }) => (selector ? page.locator(selector) : page.getByText(text, { exact: true }));

/**
 * Shoots as toHaveScreenshot does for a new golden: until two pictures in a row are equal.
 * @param {boolean} fullPage
 */
async function shoot(fullPage) {
  for (let tries = 0, last = Buffer.alloc(0); ; tries++) {
    await sleep(PAUSES_MS[Math.min(tries, PAUSES_MS.length - 1)]);
    const picture = await page.screenshot({ animations: 'disabled', caret: 'hide', scale: 'css', fullPage });
    if (picture.equals(last)) return;
    last = picture;
  }
}

for (const step of steps) {
  if (step.launch) await page.goto(step.launch);
  if (step.click) await locate(step.click).click();
  if (step.fill) await locate(step.fill).fill(step.fill.value ?? '');
  if (step.type) await page.keyboard.type(step.type);
  if (typeof step.hover === 'object') await locate(step.hover).hover();
  if (typeof step.hover === 'string') {
    const [x, y] = step.hover.split(',').map(Number);
    await page.mouse.move(x, y);
  }
  if ('back' in step) await page.goBack();
  await shoot(step.screenshot === 'full_page');
}
await browser.close();
