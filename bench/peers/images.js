// Image comparers as commands, with their default settings, on the labelled pairs of tests/diff/rendered.
import { readFile } from 'node:fs/promises';

import { inBench, RETAKE, run } from './programs.js';
import { elapsedMs, race } from './timing.js';

const PAIRS = inBench('../tests/diff/rendered');
const COMPARERS = {
  Retake: { command: [RETAKE, 'diff'], different: 1 },
  odiff: { command: [inBench('node_modules/@odiff/linux-x64/odiff')], different: 22 },
  blazediff: { command: [inBench('node_modules/@blazediff/core-native-linux-x64/blazediff')], different: 1 },
};

/** @type {import('../compare.js').Comparison} */
export async function images() {
  const pairs = (await readFile(`${PAIRS}/pairs.tsv`, 'utf8')).trim().split('\n').map((line) => line.split('\t'));
  /** @type {(name: string, first: string, second: string) => Promise<boolean>} */
  const differ = async (name, first, second) => {
    const { command, different } = COMPARERS[/** @type {keyof typeof COMPARERS} */ (name)];
    return (await run([...command, first, second], { cwd: PAIRS, allowed: [0, different] })) === different;
  };
  /** @type {(name: string, label: string) => Promise<string>} */
  const mistakes = async (name, label) => {
    const labelled = pairs.filter((pair) => pair[2] === label);
    let wrong = 0;
    for (const [first, second] of labelled) if ((await differ(name, first, second)) === (label === 'same')) wrong++;
    return `${wrong} of ${labelled.length}`;
  };

  const names = Object.keys(COMPARERS);
  const timed = names.map((name) => [name, () => elapsedMs(() => differ(name, 'base.plain.png', 'one-digit.gpu.png'))]);
  const ms = await race(50, Object.fromEntries(timed));
  const rows = [];
  for (const name of names) {
    rows.push({
      Comparer: name,
      'Changes missed': await mistakes(name, 'different'),
      'False alarms': await mistakes(name, 'same'),
      'One pair, start to exit': `${ms[name].toFixed(1)} ms`,
    });
  }
  return rows;
}
