// Image comparers as commands, with their default settings, on the labelled pairs of tests/compare/rendered and on
// those that comparator/render_pairs.js makes.
import { readFile } from 'node:fs/promises';

import { inBench, RETAKE, run } from './programs.js';
import { elapsedMs, race } from './timing.js';

const PAIRS = inBench('../tests/compare/rendered');
const COMPARERS = {
  Retake: { command: [RETAKE, 'diff'], different: 1 },
  odiff: { command: [inBench('node_modules/@odiff/linux-x64/odiff')], different: 22 },
  blazediff: { command: [inBench('node_modules/@blazediff/core-native-linux-x64/blazediff')], different: 1 },
};

/** @type {(name: string, folder: string, first: string, second: string) => Promise<boolean>} */
async function differ(name, folder, first, second) {
  const { command, different } = COMPARERS[/** @type {keyof typeof COMPARERS} */ (name)];
  return (await run([...command, first, second], { cwd: folder, allowed: [0, different] })) === different;
}

/** @type {(name: string, folders: string[], label: string) => Promise<string>} */
async function mistakes(name, folders, label) {
  let wrong = 0;
  let labelled = 0;
  for (const folder of folders) {
    const pairs = (await readFile(`${folder}/pairs.tsv`, 'utf8')).trim().split('\n').map((line) => line.split('\t'));
    for (const [first, second] of pairs.filter((pair) => pair[2] === label)) {
      labelled++;
      if ((await differ(name, folder, first, second)) === (label === 'same')) wrong++;
    }
  }
  return `${wrong} of ${labelled}`;
}

/** @type {import('../compare.js').Comparison} */
export async function images({ folder }) {
  await run([process.execPath, inBench('comparator/render_pairs.js'), '--out', folder, '--choices', '7']);
  const names = Object.keys(COMPARERS);
  const timed = names.map((name) => [name, () => elapsedMs(() => differ(name, PAIRS, 'base.plain.png', 'one-digit.gpu.png'))]);
  const ms = await race(50, Object.fromEntries(timed));
  const rows = [];
  for (const name of names) {
    rows.push({
      Comparer: name,
      'Changes missed': await mistakes(name, [PAIRS, folder], 'different'),
      'False alarms': await mistakes(name, [PAIRS, folder], 'same'),
      'One pair, start to exit': `${ms[name].toFixed(1)} ms`,
    });
  }
  return rows;
}
