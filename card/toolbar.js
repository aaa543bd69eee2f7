import { fill, h } from './dom.js';
import { icon } from './icons.js';
import { actionLabel, APPROVED_LABEL, outcomeLabel } from './words.js';
/** @import { Frame, StepStart } from "./types.js" */

const PREMATURE = 'The page was still waiting for a style or a script, so this picture cannot be a golden.';

/** The top of the card: the action and the address bar. `notices` has the step's error, if it has one. */
export class Toolbar {
  #header = h('header', { class: 'row', part: 'header', 'aria-live': 'polite' });
  #address = h('div', { class: 'address row', part: 'address' });
  #error = h('div', { class: 'notice bad' });
  #premature = h('div', { class: 'notice warn' }, icon('alert'), h('span', { class: 'wrap' }, PREMATURE));
  element = h('div', {}, this.#header, this.#address);
  notices = h('div', { class: 'notices' }, this.#error, this.#premature);

  /**
   * @param {Frame | undefined} frame
   * @param {StepStart | undefined} running Takes the header, with a spinner.
   */
  show(frame, running) {
    const { step = {}, verdict, approved } = frame ?? {};
    const label = actionLabel((running ?? step).action);
    const outcome = approved ? APPROVED_LABEL : verdict && outcomeLabel(verdict.outcome);
    const error = running ? undefined : step.error;
    this.#header.ariaBusy = String(!!running);
    fill(this.#header, [
      h('span', { class: `tile ${error ? 'bad' : 'info'}` }, running ? h('i', { class: 'spinner' }) : icon(label.icon)),
      h('span', { class: 'verb' }, running || frame ? label.verb : 'Waiting'),
      h('code', { class: 'grow clip muted', title: label.detail }, label.detail),
      verdict?.name && h('span', { class: 'clip muted' }, verdict.name),
      outcome && h('span', { class: `badge ${outcome.tone}` }, outcome.word),
      running && h('span', { class: 'badge info' }, 'Running'),
    ]);

    // The address is never a link: a page can make it anything.
    const [, scheme = '', host = '', rest = step.url ?? ''] = /^(\w+:\/\/)([^/?#]*)(.*)$/s.exec(step.url ?? '') ?? [];
    fill(this.#address, [
      icon(scheme === 'https://' ? 'lock' : 'globe'),
      h('span', { class: 'url clip', title: step.url ?? '' }, scheme, h('b', {}, host), rest),
      h('span', { class: 'title clip' }, step.title),
      step.viewport && h('span', { class: 'figure' }, `${step.viewport.width} × ${step.viewport.height}`),
    ]);

    this.#premature.hidden = !step.screenshot?.premature;
    this.#error.hidden = !error;
    fill(this.#error, [icon('alert'), h('span', { class: 'wrap' }, error?.message)]);
  }
}
