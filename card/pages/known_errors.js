import { h } from '../dom.js';
import { countOf } from '../words.js';
/** @import { Approver } from "./approver.js" */
/** @import { RunResult } from "../types.js" */

/**
 * Lists the page errors that approving these runs makes known, and those that it has made known.
 * @param {RunResult[]} runs
 * @param {Approver} approver
 */
export function knownErrorLists(runs, approver) {
  /** @type {Set<string>} */
  const pending = new Set();
  /** @type {Set<string>} */
  const known = new Set();
  for (const run of runs.filter((one) => one.approve_command)) {
    const approved = approver.stateOf(run).steps ?? [];
    const errors = (run.steps ?? []).flatMap(({ index = 0, differences = [] }) =>
      differences
        .filter(({ aspect }) => aspect === 'ASPECT_LOGS')
        .flatMap(({ unexpected = [] }) => unexpected.map((line) => ({ line, isKnown: approved.includes(index) }))),
    );
    // An error is known for the whole run once any step that had it is approved.
    const made = new Set(errors.filter(({ isKnown }) => isKnown).map(({ line }) => line));
    for (const { line } of errors) (made.has(line) ? known : pending).add(line);
  }
  const count = countOf(pending.size, 'page error');
  return [
    errorList('warn', pending, `Approving makes ${count} known, which later checks excuse:`),
    errorList('info', known, `Approving made ${countOf(known.size, 'page error')} known:`),
  ];
}

/**
 * @param {string} tone
 * @param {Set<string>} lines
 * @param {string} heading
 */
function errorList(tone, lines, heading) {
  const items = [...lines].map((line) => h('li', { class: 'mono wrap' }, line));
  return (
    lines.size > 0 &&
    h('div', { class: `known notice ${tone}` }, h('p', {}, heading), h('ul', { class: 'lines' }, ...items))
  );
}
