// Why runs failed, and which of them failed for the same reasons.

import { hasFailedVerdict } from '../words.js';
/** @import { Cause, Difference, RunResult, StepResult } from "../types.js" */

/** How an explanation ends when it counts its elements or tells one from its namesakes. That varies with the page. */
const WHICH_ELEMENTS = / \((\d+ elements|in "([^"\\]|\\.)*")\)$/;
/** What check/explain/ says of a region whose cause it did not find. */
const NO_CAUSE = /^(its picture changed$|moved by |size \d|(changed|recolored|added|removed) \d+x\d+ at )/;
/** A region with this many explanations may have had more. */
const MAX_EXPLANATIONS = 50;
const LINE_NOUNS = new Map([
  ['ASPECT_LOGS', 'log line'],
  ['ASPECT_EVENTS', 'event'],
  ['ASPECT_NETWORK', 'request'],
  ['ASPECT_OUTLINE', 'outline line'],
]);
const COLOUR = /#[0-9a-f]{6}(?:[0-9a-f]{2})?\b/g;

/**
 * Such as "#0d6efd → #3d5afe", if a style's value changed in that one colour and in nothing else.
 * @param {string} change Such as "border 1px solid #0d6efd → 1px solid #3d5afe".
 */
function colourChange(change) {
  const [, before, after] = /^[\w-]+ ([^"]+) → ([^"]+)$/.exec(change) ?? [];
  if (!before || !after || before.replace(COLOUR, '#') !== after.replace(COLOUR, '#')) return undefined;
  const now = after.match(COLOUR) ?? [];
  const pairs = new Set(before.match(COLOUR)?.flatMap((old, i) => (old === now[i] ? [] : `${old} → ${now[i]}`)));
  return pairs.size === 1 ? [...pairs][0] : undefined;
}

/**
 * @param {string} explanation
 * @returns {Cause}
 */
function explainedCause(explanation) {
  const text = explanation.replace(WHICH_ELEMENTS, '');
  const change = text.slice(text.indexOf(': ') + 2);
  if (NO_CAUSE.test(change)) return { kind: 'own', key: text, text };
  const colour = colourChange(change);
  return { kind: colour ? 'colour' : 'edit', key: colour ?? text, text };
}

/**
 * @param {Cause['kind']} kind
 * @param {string} text
 * @returns {Cause}
 */
function plainCause(kind, text) {
  return { kind, key: text, text };
}

/** @param {StepResult} step */
function pictureCauses({ index, comparison }) {
  if (!comparison) return [plainCause('new', 'no golden yet')];
  const { regions = [], expected_size: before, actual_size: after } = comparison;
  const unexplained = plainCause('own', `an unexplained change in step ${index}`);
  const causes = regions.flatMap(({ explanations = [] }) => [
    ...explanations.map(explainedCause),
    ...(explanations.length === 0 || explanations.length >= MAX_EXPLANATIONS ? [unexplained] : []),
  ]);
  if (causes.length === 0) causes.push(unexplained);
  const [wider, higher] = [(after?.width ?? 0) - (before?.width ?? 0), (after?.height ?? 0) - (before?.height ?? 0)];
  if (wider || higher) causes.push(plainCause('edit', `the picture's size changed by ${wider}, ${higher}`));
  return causes;
}

/**
 * @param {StepResult} step
 * @param {Difference} difference
 */
function differenceCauses(step, { aspect = '', summary = '', missing = [], unexpected = [] }) {
  if (aspect === 'ASPECT_PIXELS') return pictureCauses(step);
  const kind = aspect === 'ASPECT_LOGS' ? 'error' : aspect === 'ASPECT_EVENTS' || aspect === 'ASPECT_OUTLINE' ? 'edit' : 'own';
  const noun = LINE_NOUNS.get(aspect) ?? 'line';
  const lines = [
    ...missing.map((line) => `missing ${noun}: ${line}`),
    ...unexpected.map((line) => `new ${noun}: ${line}`),
  ];
  return lines.length > 0 ? lines.map((line) => plainCause(kind, line)) : [plainCause('own', summary)];
}

/**
 * All that approving the run would accept, each line once.
 * @param {RunResult} run
 */
export function causesOf({ steps = [], flow }) {
  const causes = steps
    .filter(hasFailedVerdict)
    .flatMap((step) => (step.differences ?? []).flatMap((difference) => differenceCauses(step, difference)));
  if (flow?.tape_path) causes.push(plainCause('new', 'a new tape'));
  return [...new Map(causes.map((cause) => [cause.text, cause])).values()];
}

/**
 * The sets of two or more runs that can be approved and have exactly the same causes, the largest first.
 * @template {{ run: RunResult, causes: Cause[] }} Item
 * @param {Item[]} items
 */
export function groupByCauses(items) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const { run, causes } = item;
    if (!run.approve_command || causes.length === 0 || causes.some(({ kind }) => kind === 'own')) continue;
    const signature = JSON.stringify([...new Set(causes.map(({ key }) => key))].sort());
    if (!groups.has(signature)) groups.set(signature, []);
    groups.get(signature)?.push(item);
  }
  return [...groups.values()].filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
}

/**
 * The causes beyond `shared`. None unless `causes` has all of those.
 * @param {Cause[]} causes
 * @param {Cause[]} shared
 */
export function furtherCauses(causes, shared) {
  if (!shared.every(({ key }) => causes.some((cause) => cause.key === key))) return [];
  return causes.filter(({ key }) => !shared.some((cause) => cause.key === key));
}
