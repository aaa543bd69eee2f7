// Applications, as whole commands from their start to their exit.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';

import { startOrders } from './orders/server.js';
import { ORDERS_STEPS } from './orders/steps.js';
import { inBench, RETAKE, run } from './programs.js';
import { listen } from './site.js';
import { elapsedMs, race, versus } from './timing.js';
/** @import { Comparison } from "../compare.js" */

const PEER = 'Playwright, shooting as toHaveScreenshot does';
const TURNS = 5;
const IMPORTS_PER_MODULE = 10;
const STEP_TO_REACH = 50;

/**
 * Writes a flow, and returns the timed commands that take its steps.
 * @param {string} cwd
 * @param {string} site
 * @param {import('./orders/steps.js').Step[]} steps
 */
async function players(cwd, site, steps) {
  await writeFile(path.join(cwd, 'flow.json'), JSON.stringify({ base_url: site, steps }));
  return {
    ours: () => elapsedMs(() => run([RETAKE, 'record', 'flow.json', '-o', 'run.retake'], { cwd })),
    theirs: () => elapsedMs(() => run([process.execPath, inBench('peers/play_flow.js'), 'flow.json'], { cwd })),
  };
}

/** @type {Comparison} */
export async function orders({ folder }) {
  const site = await startOrders(folder);
  const ms = await race(TURNS, await players(folder, site.url, ORDERS_STEPS)).finally(site.stop);
  return [versus(`record the ${ORDERS_STEPS.length} steps of the order desk`, ms.ours, PEER, ms.theirs)];
}

/**
 * Times a page that loads a tree of small modules, each by a request of its own, as from a dev server.
 * @param {string} folder
 * @param {number} count
 */
async function loadModules(folder, count) {
  /** @type {Set<number>} */
  const loaded = new Set();
  const site = await listen(async ({ pathname }) => {
    if (!pathname.endsWith('.js')) {
      return ['.html', `<body><script type="module">import size from '/0.js'; document.body.append(size)</script>`];
    }
    const number = parseInt(pathname.slice(1));
    loaded.add(number);
    const children = Array.from({ length: IMPORTS_PER_MODULE }, (_, i) => number * IMPORTS_PER_MODULE + i + 1)
      .filter((child) => child < count);
    const imports = children.map((child) => `import m${child} from './${child}.js';\n`).join('');
    return ['.js', `${imports}export default ${[1, ...children.map((child) => `m${child}`)].join(' + ')};\n`];
  });
  /** @param {() => Promise<number>} play */
  const loadingAll = (play) => async () => {
    loaded.clear();
    const ms = await play();
    assert.equal(loaded.size, count);
    return ms;
  };
  const { ours, theirs } = await players(folder, site.url, [{ launch: '/' }]);
  return race(TURNS, { ours: loadingAll(ours), theirs: loadingAll(theirs) }).finally(site.stop);
}

/** @type {Comparison} */
export async function modules({ folder }) {
  const [few, many] = [await loadModules(folder, 500), await loadModules(folder, 2000)];
  return [
    versus('record a page of 500 modules', few.ours, PEER, few.theirs),
    versus('record a page of 2,000 modules', many.ours, PEER, many.theirs),
    versus('the same, which is linear up to a ratio of 4', many.ours, 'Retake on 500 modules', few.ours),
  ];
}

/** @type {Comparison} */
export async function takeover({ folder }) {
  const site = await startOrders(folder);
  const again = [{ navigate: '/' }, ...ORDERS_STEPS.slice(1)];
  const { ours } = await players(folder, site.url, [...ORDERS_STEPS, ...again, ...again].slice(0, STEP_TO_REACH));
  const reach = [RETAKE, 'takeover', 'run.retake', '--step', `${STEP_TO_REACH}`, '--offline', '-o', 'taken.retake'];
  const ms = await race(TURNS, { record: ours, reach: () => elapsedMs(() => run(reach, { cwd: folder })) }).finally(site.stop);
  return [versus(`takeover at step ${STEP_TO_REACH} of the order desk`, ms.reach, 'recording those steps', ms.record)];
}
