// The tools that agents drive a browser with. Each opens a page, and clicks with a PNG as the result.
import { readFile } from 'node:fs/promises';
import path from 'node:path';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

import { BROWSER, launchChromium, VIEWPORT } from './chromium.js';
import { inBench, run } from './programs.js';

/** @typedef {{ click: (x: number, y: number) => Promise<Buffer>, close: () => Promise<unknown> }} OpenPage */
/** @typedef {(url: string, folder: string) => Promise<OpenPage>} Opener */

/** @type {Opener} */
export async function openPlaywright(url) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(url);
  return { click: (x, y) => page.mouse.click(x, y).then(() => page.screenshot()), close: () => browser.close() };
}

/**
 * Starts an MCP server. `call` gives the content of a tool's answer.
 * @param {string[]} words Its command line.
 * @param {string} folder
 */
export async function startMcp([command, ...args], folder) {
  const client = new Client({ name: 'retake-bench', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd: folder }));
  /** @type {(name: string, input: Record<string, unknown>) => Promise<any[]>} */
  const call = async (name, input) => {
    const { content, isError } = /** @type {any} */ (await client.callTool({ name, arguments: input }));
    if (isError) throw new Error(content[0].text);
    return content;
  };
  return { call, close: () => client.close() };
}

/** @type {(folder: string, flags?: string[]) => ReturnType<typeof startMcp>} */
export function startPlaywrightMcp(folder, flags = []) {
  const args = [inBench('node_modules/@playwright/mcp/cli.js'), '--headless', '--isolated', '--no-sandbox'];
  args.push('--caps=vision', `--executable-path=${BROWSER}`, `--viewport-size=${VIEWPORT.width}x${VIEWPORT.height}`);
  return startMcp([process.execPath, ...args, ...flags], folder);
}

/** @type {(url: string, folder: string, flags?: string[]) => Promise<OpenPage>} */
export async function openPlaywrightMcp(url, folder, flags = []) {
  const { call, close } = await startPlaywrightMcp(folder, flags);
  await call('browser_navigate', { url });
  return {
    async click(x, y) {
      await call('browser_mouse_click_xy', { x, y });
      const content = await call('browser_take_screenshot', { type: 'png' });
      return Buffer.from(content.find(({ type }) => type === 'image').data, 'base64');
    },
    close,
  };
}

/** @type {Opener} */
export const openHastyPlaywrightMcp = (url, folder) => openPlaywrightMcp(url, folder, ['--timeout-settle=0']);

/** @type {Opener} */
export async function openAgentBrowser(url, folder) {
  const env = {
    ...process.env,
    HOME: folder,
    AGENT_BROWSER_SESSION: path.basename(folder),
    AGENT_BROWSER_EXECUTABLE_PATH: BROWSER,
    AGENT_BROWSER_ARGS: '--no-sandbox',
  };
  // Its launcher makes the native program executable. Calling that directly spares each command Node's start.
  await run([inBench('node_modules/.bin/agent-browser'), 'open', url], { env });
  const native = inBench('node_modules/agent-browser/bin/agent-browser-linux-x64');
  /** @param {(string | number)[]} words */
  const command = (...words) => run([native, ...words.map(String)], { env, cwd: folder });
  await command('set', 'viewport', VIEWPORT.width, VIEWPORT.height);
  const picture = path.join(folder, 'agent-browser.png');
  return {
    async click(x, y) {
      await command('batch', `mouse move ${x} ${y}`, 'mouse down', 'mouse up', `screenshot ${picture}`);
      return readFile(picture);
    },
    close: () => command('close'),
  };
}
