import { fill, h } from '../dom.js';
import { icon } from '../icons.js';
import { withSwatches } from '../verdict.js';
import { APPROVED_LABEL, countOf, outcomeLabel } from '../words.js';
import { approveButton, copyable } from './controls.js';
import { knownErrorLists } from './known_errors.js';
/** @import { Approver } from "./approver.js" */
/** @import { Review } from "./review.js" */
/** @import { Cause, RunResult } from "../types.js" */

/**
 * Such as "12 flows", or "4 runs of 2 flows" where flows have variants.
 * @param {RunResult[]} runs
 */
function flowCount(runs) {
  const flows = new Set(runs.map((run) => run.flow?.path)).size;
  return flows === runs.length ? countOf(flows, 'flow') : `${runs.length} runs of ${countOf(flows, 'flow')}`;
}

/** @param {Cause[]} causes */
function groupTitle(causes) {
  const count = new Set(causes.map(({ key }) => key)).size;
  if (causes.every(({ kind }) => kind === 'new')) return 'Goldens are missing';
  if (count > 1) return `These ${count} things changed`;
  if (causes[0]?.kind === 'colour') return 'This colour changed';
  return causes[0]?.kind === 'error' ? 'This error is new' : 'This changed';
}

/** Runs that failed for exactly the same causes, with one button for those that the filter shows. */
export class CauseGroup {
  #header = h('div', { class: 'heading row' });
  #lines = h('ul', { class: 'lines' });
  #apartNote = h('p', { class: 'also' });
  #state = h('div', { class: 'column' });
  #label = h('span');
  #toggle = h('summary', { class: 'row' });
  #members = h('details', { class: 'members' }, this.#toggle);
  #command = h('div', { class: 'actions row' });
  #button;
  #approver;

  /**
   * @param {Review[]} reviews
   * @param {Approver} approver
   */
  constructor(reviews, approver) {
    this.reviews = reviews;
    this.#approver = approver;
    const answer = h('div', { class: 'column', 'aria-live': 'polite' });
    const approve = () => approver.approve(this.#pending());
    this.#button = approveButton({ class: 'primary' }, approve, answer, icon('check'), this.#label);
    this.#members.append(h('div', { class: 'column' }, ...reviews.map((review) => review.element)));
    this.#members.addEventListener('toggle', () => {
      if (this.#members.open && !reviews.some(({ element }) => element.open)) this.#shown()[0]?.open();
    });
    this.element = h(
      'section',
      { class: 'group panel' },
      h('div', { class: 'top row' }, this.#header, approver.hasServer && this.#button),
      this.#lines,
      this.#apartNote,
      this.#state,
      this.#command,
      answer,
      this.#members,
    );
    approver.addEventListener('change', () => this.draw());
    this.draw();
  }

  open() {
    this.#members.open = true;
  }

  /** @param {RunResult[]} runs Those that have the group's causes and more. */
  nameApart(runs) {
    const [verb, them] = runs.length === 1 ? ['has', 'it'] : ['have', 'them'];
    const words = `Apart from these, ${flowCount(runs)} ${verb} this and another cause. The button leaves ${them} out.`;
    fill(this.#apartNote, [runs.length > 0 && words]);
  }

  /** Call it after the runs were filtered. */
  draw() {
    const shown = this.#shown();
    const runs = shown.map(({ run }) => run);
    const causes = shown.flatMap((review) => review.causes);
    const pending = this.#pending();
    const approved = runs.filter((run) => this.#approver.stateOf(run).whole).length;
    const outcome = approved === runs.length ? APPROVED_LABEL : outcomeLabel(runs[0]?.outcome);
    this.element.hidden = shown.length === 0;
    fill(this.#header, [
      h('span', { class: `tile ${outcome.tone}` }, icon(outcome.icon)),
      h('h2', {}, `${groupTitle(causes)} in ${flowCount(runs)}`),
      approved > 0 && h('span', { class: 'badge good' }, approved < runs.length ? `${approved} approved` : 'Approved'),
    ]);

    // One colour can be that of many elements, and each is named, since the button accepts them all.
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { text } of causes) counts.set(text, (counts.get(text) ?? 0) + 1);
    const lines = [...counts].map(([text, count]) =>
      h('li', {}, withSwatches(text), count < runs.length && h('span', { class: 'figure' }, ` in ${count} of them`)),
    );
    fill(this.#lines, lines);
    fill(this.#state, knownErrorLists(runs, this.#approver));
    fill(this.#toggle, [icon('next'), `Look at the ${flowCount(runs)}`]);
    fill(this.#label, [pending.length > 0 ? `Approve ${flowCount(pending)}` : 'Approve']);
    this.#button.ariaDisabled = String(this.#approver.busy || pending.length === 0);
    const command = pending.map((run) => run.approve_command).join(' && ');
    fill(this.#command, [!this.#approver.hasServer && command && copyable(command)]);
  }

  #shown() {
    return this.reviews.filter(({ element }) => !element.hidden);
  }

  #pending() {
    return this.#shown()
      .map(({ run }) => run)
      .filter((run) => this.#approver.isPending(run));
  }
}
