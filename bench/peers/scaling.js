// Time and memory at a usual size of each input, and at ten times that.
import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';

import { inBench, RETAKE, run } from './programs.js';
import { elapsedMs } from './timing.js';

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/**
 * Writes the inputs of one size into the folder, and returns the commands to measure, in order, by what they handle.
 * @param {string} folder
 * @param {number} scale
 */
async function prepare(folder, scale) {
  /** @type {(name: string, content: string | Buffer) => Promise<void>} */
  const write = (name, content) => writeFile(path.join(folder, name), content);
  /** @type {(name: string, page: string, steps: unknown[]) => Promise<unknown>} */
  const writeFlow = async (name, page, steps) => {
    await write(`${name}.html`, page);
    return write(`${name}.yaml`, JSON.stringify({ serve: '.', step_timeout: '5m', steps: [{ launch: `/${name}.html` }, ...steps] }));
  };

  // The mistake ends the command once it has read the flow.
  await write('long.yaml', `steps:\n  - launch: http://localhost/\n${'  - click: {text: Buy}\n'.repeat(5000 * scale)}  - clik\n`);
  await writeFlow('clicks', await readFile(inBench('peers/site/table.html'), 'utf8'), repeat(100 * scale, () => ({ click: '100,25' })));
  await write('body.bin', randomBytes(5e6 * scale));
  await writeFlow('body', '<script>fetch("body.bin").then((reply) => reply.blob())</script>', []);
  await writeFlow('requests', `<script>for (let i = 0; i < ${100 * scale}; i++) fetch('body.html?' + i)</script>`, []);

  for (const [name, extra] of [['before', ''], ['after', '<p>An inserted line']]) {
    const lines = repeat(45 * scale, (line) => `<p>Line ${line * 7919}${line === 9 ? extra : ''}`);
    await writeFlow(name, lines.join(''), [{ screenshot: 'full_page' }]);
    await run([RETAKE, 'record', `${name}.yaml`, '-o', `${name}.retake`], { cwd: folder });
    await run([RETAKE, 'export', `${name}.retake`, '-o', name], { cwd: folder });
  }

  const screenshot = `data:image/png;base64,${await readFile(inBench('../tests/compare/rendered/base.plain.png'), 'base64')}`;
  /** @type {(say: string, content: object) => object} */
  const message = (say, content) => ({ type: 'say', say, text: JSON.stringify(content) });
  const turn = [message('browser_action', { action: 'click', coordinate: '90,40' }), message('browser_action_result', { screenshot })];
  const launch = { type: 'ask', ask: 'browser_action_launch', text: 'http://localhost/' };
  await write('ui_messages.json', JSON.stringify([launch, ...repeat(100 * scale, () => turn).flat()]));

  return {
    'read a flow of 5,000 steps': 'record long.yaml -o long.retake',
    'import 100 steps with screenshots': 'import ui_messages.json -o imported.yaml',
    'record 100 steps': 'record clicks.yaml -o clicks.retake',
    'replay them': 'replay clicks.retake',
    'export them': 'export clicks.retake -o clicks',
    'show them': 'show clicks.retake -o card.html',
    'record a body of 5 MB': 'record body.yaml -o body.retake',
    'replay it': 'replay body.retake',
    'record 100 requests': 'record requests.yaml -o requests.retake',
    'replay those': 'replay requests.retake',
    'compare pictures of 1.6 megapixels': 'diff before/002.png after/002.png',
  };
}

/**
 * A command's time, and the peak memory of its own process.
 * @param {string} folder
 * @param {string} command
 */
async function measure(folder, command) {
  let mib = 0;
  /** @param {number} pid */
  const watch = async (pid) => {
    const status = await readFile(`/proc/${pid}/status`, 'utf8').catch(() => '');
    mib = Math.max(mib, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024);
  };
  const allowed = command.includes('long.yaml') ? [2] : command.startsWith('diff') ? [1] : [0];
  const ms = await elapsedMs(() => run([RETAKE, ...command.split(' ')], { cwd: folder, allowed, watch }));
  return { ms, mib };
}

/** @type {import('../compare.js').Comparison} */
export async function scaling({ folder }) {
  const [usual, tenfold] = [path.join(folder, '1'), path.join(folder, '10')];
  await Promise.all([mkdir(usual), mkdir(tenfold)]);
  await prepare(tenfold, 10);
  const rows = [];
  for (const [work, command] of Object.entries(await prepare(usual, 1))) {
    const [small, large] = [await measure(usual, command), await measure(tenfold, command)];
    rows.push({
      Work: work,
      Takes: `${small.ms.toFixed(0)} ms, ${small.mib.toFixed(0)} MiB`,
      'Time at ten times the size': `${(large.ms / small.ms).toFixed(1)}×`,
      Memory: `${(large.mib / small.mib).toFixed(1)}×`,
    });
  }
  return rows;
}
