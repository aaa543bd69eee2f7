import { button, fill, h, percent } from './dom.js';
import { troubleMarks } from './filmstrip.js';
import { icon } from './icons.js';
/** @import { Frame } from "./types.js" */

/** "Step N of M", with previous, next, the scrubber and the step's link. */
export class StepNavigation {
  #position = 0;
  #last = 0;
  #words = h('span', { class: 'position' });
  #range = h('input', { type: 'range', min: '0', 'aria-label': 'Step' });
  #marks = h('div', { class: 'marks' });
  #link = h(
    'a',
    { class: 'button square', title: 'Link to this step', 'aria-label': 'Link to this step' },
    icon('link'),
  );
  #previous;
  #next;
  #latest;

  /** @param {(position: number) => void} onChoose */
  constructor(onChoose) {
    this.#previous = button(
      { class: 'square', 'aria-label': 'Previous step' },
      () => onChoose(this.#position - 1),
      icon('previous'),
    );
    this.#next = button(
      { class: 'square', 'aria-label': 'Next step' },
      () => onChoose(this.#position + 1),
      icon('next'),
    );
    this.#latest = button({ hidden: '' }, () => onChoose(this.#last), 'Follow');
    this.#range.addEventListener('input', () => onChoose(this.#range.valueAsNumber));
    const scrubber = h('div', { class: 'scrubber' }, this.#range, this.#marks);
    this.element = h(
      'nav',
      { class: 'row', part: 'navigation', 'aria-label': 'Steps' },
      this.#previous,
      this.#next,
      this.#words,
      scrubber,
      this.#latest,
      this.#link,
    );
  }

  /** @param {Frame[]} frames */
  mark(frames) {
    fill(this.#marks, troubleMarks(frames));
  }

  /**
   * @param {Frame[]} frames
   * @param {number} position
   * @param {{ link: string, live: boolean }} extras
   */
  show(frames, position, { link, live }) {
    this.#position = position;
    this.#last = Math.max(0, frames.length - 1);
    const total = frames.at(-1)?.step.index ?? 0;
    const words = `Step ${frames[position]?.step.index ?? 0} of ${total}`;
    fill(this.#words, [words]);
    // The scrubber must not move under the pointer, not as steps come and not when a live session ends.
    this.#latest.hidden &&= !live;
    this.#words.style.minWidth = `${7 + 2 * Math.max(String(total).length, this.#latest.hidden ? 1 : 3)}ch`;
    // A button that is really disabled would drop the keyboard's focus.
    this.#previous.ariaDisabled = String(position === 0);
    this.#next.ariaDisabled = String(position === this.#last);
    this.#latest.ariaDisabled = this.#next.ariaDisabled;
    this.#range.max = String(this.#last);
    this.#range.value = String(position);
    this.#range.ariaValueText = words;
    this.#range.style.setProperty('--progress', percent(position, this.#last));
    this.#link.hidden = !link;
    this.#link.href = link;
  }
}
