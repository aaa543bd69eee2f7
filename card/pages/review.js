import { RetakeCard } from '../card.js';
import { button, fill, h } from '../dom.js';
import { icon } from '../icons.js';
import { countOf, duration, outcomeLabel } from '../words.js';
import { embeddedPicture, linkSteps, notice, serverUrl } from './shell.js';
/** @import { RunResult, StepResult } from "../types.js" */

/** One run of a report. Its card is made when it is first opened, so a report may hold thousands. */
export class Review {
  /** @type {RetakeCard | undefined} */
  card;
  #summary = h('summary', { class: 'row' });
  #answer = h('div', { hidden: '' });
  element = h('details', { class: 'run panel' }, this.#summary);
  #run;
  #canApprove;

  /**
   * @param {RunResult} run
   * @param {boolean} canApprove
   */
  constructor(run, canApprove) {
    this.#run = run;
    this.#canApprove = canApprove;
    this.#summarize(outcomeLabel(run.outcome));
    this.element.addEventListener('toggle', () => this.element.open && this.open());
  }

  /** @param {number} [index] The step to show. At first it is the first that differs. */
  open(index) {
    this.element.open = true;
    this.card ??= this.#build();
    if (index) this.card.index = index;
  }

  /** @param {ReturnType<typeof outcomeLabel>} outcome */
  #summarize(outcome) {
    const { name, steps = [], error, duration_ms: time } = this.#run;
    const failed = steps.find(needsReview);
    const cause = failed?.comparison?.regions?.flatMap((region) => region.explanations ?? [])[0];
    const headline = failed && `Step ${failed.index}: ${cause ?? failed.differences?.[0]?.summary ?? 'no golden yet'}`;
    fill(this.#summary, [
      h('span', { class: `tile ${outcome.tone}` }, icon(outcome.icon)),
      h('h2', { class: 'clip' }, name),
      h('span', { class: 'grow clip muted' }, error ?? headline),
      h('span', { class: 'figure' }, `${countOf(steps.length, 'step')} · ${duration(time)}`),
      h('span', { class: `badge ${outcome.tone}` }, outcome.word),
      icon('next'),
    ]);
  }

  #build() {
    const { name = '', steps = [], warnings = [], error, first_difference: first } = this.#run;
    const { approve_command: approve, replay_command: replay } = this.#run;
    const card = new RetakeCard();
    card.hidden = steps.length === 0;
    card.pictureUrl = embeddedPicture;
    if (!approve) card.expectedCaption = 'Expected';
    card.showVerdicts(steps);
    if (first) card.index = first;
    linkSteps(card, { run: name });

    const buttons = approve && this.#canApprove ? this.#approveButtons(card) : [];
    const commands = [approve, replay].map((command) => command && copyable(command));
    this.element.append(
      h(
        'div',
        { class: 'review' },
        error && notice('bad', error),
        ...warnings.map((warning) => notice('warn', warning)),
        (approve || replay) && h('div', { class: 'actions row' }, ...commands, ...buttons),
        this.#answer,
        card,
      ),
    );
    return card;
  }

  /** @param {RetakeCard} card */
  #approveButtons(card) {
    const pending = new Set(this.#run.steps?.filter(needsReview).map((step) => step.index));
    const one = button({}, () => approve(card.index), 'Approve this step');
    const all = button({ class: 'primary' }, () => approve(), icon('check'), 'Approve');
    const enable = () => {
      one.disabled = !pending.has(card.index);
      all.disabled = pending.size === 0;
    };

    /** @param {number} [step] */
    const approve = async (step) => {
      one.disabled = all.disabled = true;
      const { message, error } = await postApproval({ run: this.#run.name, step });
      if (!error && step) pending.delete(step);
      if (!error && !step) pending.clear();
      if (pending.size === 0) this.#summarize({ word: 'Approved', tone: 'good', icon: 'check' });
      this.#answer.hidden = false;
      fill(this.#answer, [notice(error ? 'bad' : 'good', error ?? message ?? '')]);
      enable();
    };
    card.addEventListener('stepchange', enable);
    enable();
    return [one, all];
  }
}

/** @param {StepResult} step */
function needsReview({ outcome }) {
  return outcome !== 'OUTCOME_PASSED' && outcome !== 'OUTCOME_SKIPPED';
}

/**
 * @param {{ run?: string, step?: number }} approval
 * @returns {Promise<{ message?: string, error?: string }>}
 */
async function postApproval(approval) {
  try {
    // Under the page's no-referrer policy a browser would send "Origin: null", which the server refuses.
    const request = {
      method: 'POST',
      body: JSON.stringify(approval),
      referrerPolicy: /** @type {const} */ ('same-origin'),
    };
    return await (await fetch(serverUrl('/api/approve'), request)).json();
  } catch {
    return { error: 'Nothing was approved: retake show is no longer running.' };
  }
}

/** @param {string} command */
function copyable(command) {
  const code = h('code', { class: 'grow clip', title: command }, command);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(command);
      fill(control, [icon('check'), 'Copied']);
      setTimeout(() => fill(control, [icon('copy'), 'Copy']), 2000);
    } catch {
      getSelection()?.selectAllChildren(code); // Only a secure page may use the clipboard.
    }
  };
  const control = button({}, copy, icon('copy'), 'Copy');
  return h('div', { class: 'command row' }, code, control);
}
