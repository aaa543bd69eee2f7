// What a model is sent to read a page, by Retake and by Playwright MCP, and how long that takes.
import path from 'node:path';

import { startMcp, startPlaywrightMcp } from './agents.js';
import { BROWSER } from './chromium.js';
import { startOrders } from './orders/server.js';
import { RETAKE } from './programs.js';
import { elapsedMs, race } from './timing.js';

const TURNS = 15;

/**
 * The size of an outline without the rest of its reply, in characters.
 * @param {{text: string}[]} content
 * @param {RegExp} pattern Its one group is the outline.
 */
function sizeOf([{ text }], pattern) {
  const found = pattern.exec(text);
  if (!found) throw new Error(`no outline in: ${text.slice(0, 500)}`);
  return found[1].length.toLocaleString('en');
}

/** @type {import('../compare.js').Comparison} */
export async function outlines({ site, folder }) {
  const orders = await startOrders(path.join(folder, 'orders'));
  /** Each page has a text that shows once it has loaded, and a target whose click changes it. */
  const pages = [
    { page: 'A table of 300 rows', url: `${site}/table.html`, text: 'Order 300', click: { role: 'button' } },
    { page: 'The order desk (MUI)', url: `${orders.url}/`, text: 'Radia Perlman', click: { test_id: 'new' } },
    { page: 'Swagger UI', url: `${site}/apps/swagger.html`, text: 'GET', click: { selector: '.opblock-summary-control' } },
    { page: 'Monaco', url: `${site}/apps/monaco.html`, text: 'answer', click: { coordinate: '500,300' } },
  ];
  const ours = await startMcp([RETAKE, 'mcp', '--dir', folder, '--no-screenshots', '--browser', BROWSER], folder);
  const theirs = await startPlaywrightMcp(folder);
  /** @param {Record<string, unknown>} input */
  const act = (input) => ours.call('browser_action', input);
  const readView = () => act({ action: 'outline', in_view: true });
  const readPage = () => act({ action: 'outline' });
  const snapshot = () => theirs.call('browser_snapshot', {});
  const OUTLINE = /^Outline(?: changes)?:\s(.*)/ms;

  const rows = [];
  for (const { page, url, text, click } of pages) {
    await act({ action: 'launch', url });
    await theirs.call('browser_navigate', { url });
    await theirs.call('browser_wait_for', { text });
    const times = await race(TURNS, {
      view: () => elapsedMs(readView),
      whole: () => elapsedMs(readPage),
      peer: () => elapsedMs(snapshot),
    });
    /** @type {(size: string, ms: number) => string} */
    const cell = (size, ms) => `${size} in ${ms.toFixed(0)} ms`;
    rows.push({
      Page: page,
      'In view': cell(sizeOf(await readView(), OUTLINE), times.view),
      'Whole page': cell(sizeOf(await readPage(), OUTLINE), times.whole),
      'After a click': sizeOf(await act({ action: 'click', ...click }), OUTLINE),
      'Playwright MCP': cell(sizeOf(await snapshot(), /```yaml\n(.*)```/s), times.peer),
    });
  }
  await Promise.all([ours.close(), theirs.close()]);
  orders.stop();
  return rows;
}
