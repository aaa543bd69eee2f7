import { RetakeCard } from '../card.js';
import { fill, h } from '../dom.js';
import { icon } from '../icons.js';
import { APPROVED_LABEL, countOf, duration, hasFailedVerdict, outcomeLabel } from '../words.js';
import { causesOf } from './causes.js';
import { approveButton, copyable } from './controls.js';
import { knownErrorLists } from './known_errors.js';
import { embeddedPicture, linkSteps, notice } from './shell.js';
/** @import { Approver } from "./approver.js" */
/** @import { Cause, RunResult } from "../types.js" */

/** One run of a report. Its card is made when it is first opened, so a report may hold thousands. */
export class Review {
  /** @type {RetakeCard | undefined} */
  card;
  #summary = h('summary', { class: 'row' });
  element = h('details', { class: 'run panel' }, this.#summary);
  #approver;
  /** @type {Cause[]} */
  #further = [];
  #searched;

  /**
   * @param {RunResult} run
   * @param {Approver} approver
   */
  constructor(run, approver) {
    this.run = run;
    this.causes = causesOf(run);
    this.#approver = approver;
    const explanations = (run.steps ?? [])
      .flatMap((step) => step.comparison?.regions ?? [])
      .flatMap((region) => region.explanations ?? []);
    const causes = this.causes.flatMap(({ key, text }) => [key, text]);
    this.#searched = [run.name, run.error, ...causes, ...explanations].join('\n').toLowerCase();
    this.#summarize();
    approver.addEventListener('change', () => this.#summarize());
    this.element.addEventListener('toggle', () => this.element.open && this.open());
  }

  /** @param {number} [index] The step to show. At first it is the first that differs. */
  open(index) {
    this.element.open = true;
    this.card ??= this.#build();
    if (index) this.card.index = index;
  }

  /**
   * Hides the run unless its name or a cause has this text.
   * @param {string} wanted In lower case.
   */
  filter(wanted) {
    this.element.hidden = !this.#searched.includes(wanted);
  }

  /**
   * Says that the run has the causes of a group, and these too. Call it before the run is opened.
   * @param {Cause[]} further
   */
  standApart(further) {
    this.#further = further;
    this.#summarize();
  }

  #headline() {
    if (this.run.outcome === 'OUTCOME_SKIPPED') return this.run.skip_reason ?? 'Nothing has changed since it passed';
    if (this.run.finding) return this.run.finding.sentence;
    const failed = this.run.steps?.find(hasFailedVerdict);
    const [first, ...rest] = this.#further.length > 0 ? this.#further : this.causes;
    const lead = this.#further.length > 0 ? 'Also: ' : failed ? `Step ${failed.index}: ` : '';
    return first && `${lead}${first.text}${rest.length > 0 ? `, and ${rest.length} more` : ''}`;
  }

  #summarize() {
    const { name, steps = [], error, duration_ms: time } = this.run;
    const { whole, steps: approved = [], obstacle } = this.#approver.stateOf(this.run);
    const outcome = whole ? APPROVED_LABEL : outcomeLabel(this.run.outcome);
    const partly = `${approved.length} of ${steps.filter(hasFailedVerdict).length} approved`;
    const tone = this.#further.length > 0 ? 'also' : 'muted';
    fill(this.#summary, [
      h('span', { class: `tile ${outcome.tone}` }, icon(outcome.icon)),
      h('h2', { class: 'clip' }, name),
      h('span', { class: `headline grow clip ${tone}` }, error ?? this.#headline()),
      h('span', { class: 'figure' }, `${countOf(steps.length, 'step')} · ${duration(time)}`),
      obstacle && h('span', { class: 'badge warn' }, 'Outdated'),
      !obstacle && !whole && approved.length > 0 && h('span', { class: 'badge info' }, partly),
      h('span', { class: `badge ${outcome.tone}` }, outcome.word),
      icon('next'),
    ]);
  }

  #build() {
    const { name = '', steps = [], warnings = [], error, first_difference: first } = this.run;
    const { approve_command: approve, replay_command: replay } = this.run;
    const card = new RetakeCard();
    card.hidden = steps.length === 0;
    card.pictureUrl = embeddedPicture;
    if (!approve) card.expectedCaption = 'Expected';
    card.showVerdicts(steps);
    if (first) card.index = first;
    linkSteps(card, { run: name });

    const state = h('div', { class: 'column' });
    const showState = () => {
      const { steps: approved = [], obstacle } = this.#approver.stateOf(this.run);
      card.markApproved(approved);
      fill(state, [
        obstacle && notice('warn', `It cannot be approved: ${obstacle}`),
        ...knownErrorLists([this.run], this.#approver),
      ]);
    };
    this.#approver.addEventListener('change', showState);
    showState();

    const answer = h('div', { class: 'column', 'aria-live': 'polite' });
    const buttons = approve && this.#approver.hasServer ? this.#approveButtons(card, answer) : [];
    const commands = [approve, replay].map((command) => command && copyable(command));
    const further = this.#further.map(({ text }) => text).join('\n');
    const last = steps.findLast(({ step }) => !step?.action?.close);
    this.element.append(
      h(
        'div',
        { class: 'review' },
        error && notice('bad', error),
        this.run.finding?.sentence && notice('bad', this.run.finding.sentence),
        ...warnings.map((warning) => notice('warn', warning)),
        !!this.run.flow && last?.step?.error && notice('info', `The run stopped at step ${last.index}, which failed.`),
        further && notice('warn', `Beside what it shares with other flows, this one has:\n${further}`),
        state,
        (approve || replay) && h('div', { class: 'actions row' }, ...commands, ...buttons),
        answer,
        card,
      ),
    );
    return card;
  }

  /**
   * @param {RetakeCard} card
   * @param {HTMLElement} answer
   */
  #approveButtons(card, answer) {
    const { run } = this;
    const approver = this.#approver;
    const one = approveButton({}, () => approver.approve([run], card.index), answer, 'Approve this step');
    const all = approveButton({ class: 'primary' }, () => approver.approve([run]), answer, icon('check'), 'Approve');
    const enable = () => {
      const off = approver.busy || !approver.isPending(run);
      const failed = run.steps?.some((step) => step.index === card.index && hasFailedVerdict(step));
      all.ariaDisabled = String(off);
      one.ariaDisabled = String(off || !failed || !!approver.stateOf(run).steps?.includes(card.index));
    };
    card.addEventListener('stepchange', enable);
    approver.addEventListener('change', enable);
    enable();
    return [one, all];
  }
}
