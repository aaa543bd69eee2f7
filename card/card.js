import { cardSheet } from './card_style.js';
import { Comparison } from './comparison.js';
import { comparisonSheet } from './comparison_style.js';
import { fill, h } from './dom.js';
import { Filmstrip } from './filmstrip.js';
import { Inspector } from './inspector.js';
import { inspectorSheet } from './inspector_style.js';
import { StepNavigation } from './navigation.js';
import { viewportOf } from './picture.js';
import { Stage } from './stage.js';
import { themeSheet } from './theme.js';
import { Toolbar } from './toolbar.js';
import { findingsOf, sidesOf } from './verdict.js';
/** @import { Frame, PictureUrl, RequestSource, Step, StepResult, StepStart } from "./types.js" */

/** <retake-card>: a browser session, a step at a time. docs/card.md describes its interface. */
export class RetakeCard extends HTMLElement {
  /** @type {PictureUrl} */
  pictureUrl = (id) => id;
  /**
   * The address of a step, or "" for no link.
   * @type {(index: number) => string}
   */
  stepLink = () => '';
  /**
   * If set, a request opens to its headers and bodies.
   * @type {RequestSource | undefined}
   */
  requestDetail;
  /** What the picture that a verdict compares with is called. */
  expectedCaption = 'Golden';

  /** @type {Frame[]} */
  #frames = [];
  #position = 0;
  /** @type {StepStart | undefined} */
  #running;
  #live = false;
  #scheduled = false;
  /** The index that the last `stepchange` named. */
  #announced = 0;
  /** @type {Frame | undefined} */
  #drawn;

  #toolbar = new Toolbar();
  #stage = new Stage();
  #comparison = new Comparison();
  #findings = h('ol', { class: 'findings' });
  #inspector = new Inspector();
  #navigation = new StepNavigation((position) => this.#go(position));
  #filmstrip = new Filmstrip((position) => this.#go(position));
  #view = h('div', { class: 'view' }, this.#toolbar.notices, this.#stage.element, this.#comparison.element, this.#findings);
  #transport = h('div', { class: 'transport' }, this.#navigation.element, this.#filmstrip.element);
  #card = h(
    'section',
    { class: 'card', part: 'card', tabindex: '0', 'aria-label': 'Browser session' },
    this.#toolbar.element,
    this.#view,
    this.#transport,
    this.#inspector.element,
  );

  constructor() {
    super();
    const root = this.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [themeSheet, cardSheet, comparisonSheet, inspectorSheet];
    root.append(this.#card);
    this.#card.addEventListener('keydown', (event) => this.handleKey(event));
  }

  connectedCallback() {
    this.#draw();
    this.#inspector.expand(this.clientWidth >= 900);
  }

  /**
   * Shows these steps, from the first.
   * @param {Step[]} steps
   * @param {Record<number, string>} [seen] By step index, a picture to show beside the step's own.
   */
  showSteps(steps, seen = {}) {
    this.#replace(steps.map((step) => ({ step, seen: seen[step.index ?? 0] })));
  }

  /** @param {StepResult[]} verdicts */
  showVerdicts(verdicts) {
    this.#replace(verdicts.map((verdict) => ({ step: { ...verdict.step, index: verdict.index }, verdict })));
  }

  /**
   * Shows the verdicts of these steps as approved, and no others.
   * @param {number[]} indexes
   */
  markApproved(indexes) {
    const frames = this.#frames.map((frame) => ({ ...frame, approved: indexes.includes(frame.step.index ?? 0) }));
    if (frames.every(({ approved }, position) => approved === !!this.#frames[position]?.approved)) return;
    this.#frames = frames;
    this.#navigation.mark(frames);
    this.#draw();
  }

  /**
   * Shows a spinner until the step is added. With no argument, takes the spinner away.
   * @param {StepStart} [start]
   */
  startStep(start) {
    this.#running = start;
    this.#drawSoon();
  }

  /**
   * Adds a step, and moves to it if the last one was being shown.
   * @param {Step} step
   */
  addStep(step) {
    if (this.#position === this.#frames.length - 1) this.#position++;
    this.#frames.push({ step });
    this.startStep();
  }

  /** Whether more steps may come. */
  get live() {
    return this.#live;
  }

  set live(live) {
    this.#live = live;
    this.#drawSoon();
  }

  /** The index of the step that is shown, from 1. */
  get index() {
    return this.#frames[this.#position]?.step.index ?? 0;
  }

  set index(index) {
    this.#go(this.#frames.findLastIndex(({ step }) => (step.index ?? 0) <= index));
  }

  /**
   * Moves by the arrow keys, Home and End. A page that holds one card may pass it the keys that nothing else took.
   * @param {KeyboardEvent} event
   */
  handleKey(event) {
    const moves = new Map([
      ['ArrowLeft', -1],
      ['ArrowRight', 1],
      ['Home', -Infinity],
      ['End', Infinity],
    ]);
    const move = moves.get(event.key);
    const [target] = event.composedPath();
    const hasOwnUse = target instanceof Element && target.matches('[type=range], .zoomed .window');
    if (!move || hasOwnUse || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#go(this.#position + move * (event.shiftKey ? 10 : 1));
  }

  /** @param {Frame[]} frames */
  #replace(frames) {
    this.#frames = frames;
    this.#position = 0;
    // Where steps differ in height, the controls go above them, so that they stay under the pointer.
    const uneven = frames.some((frame) => frame.verdict ?? frame.seen);
    this.#card.classList.toggle('uneven', uneven);
    this.#card.insertBefore(this.#transport, uneven ? this.#view : this.#inspector.element);
    this.#navigation.mark(frames);
    this.#draw();
  }

  /** @param {number} wanted */
  #go(wanted) {
    const position = Math.max(0, Math.min(wanted, this.#frames.length - 1));
    if (position === this.#position) return;
    this.#position = position;
    this.#draw();
    this.#announce();
  }

  #announce() {
    this.#announced = this.index;
    this.dispatchEvent(new CustomEvent('stepchange', { detail: { index: this.index }, bubbles: true }));
  }

  /** Steps can come by the thousand, so those of one frame are drawn together. */
  #drawSoon() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#navigation.mark(this.#frames);
      this.#draw();
      if (this.#live && this.index !== this.#announced) this.#announce();
    });
  }

  #draw() {
    if (!this.isConnected) return;
    const frames = this.#frames;
    const position = this.#position;
    const frame = frames[position];
    this.#toolbar.show(frame, position >= frames.length - 1 ? this.#running : undefined);
    this.#navigation.show(frames, position, { link: frame ? this.stepLink(this.index) : '', live: this.#live });
    this.#filmstrip.show(frames, position, this.pictureUrl);
    if (frame && frame === this.#drawn) return;
    this.#drawn = frame;

    // The first step decides the view's height, so that the controls below it stay where they are.
    const { width, height } = viewportOf(frames[0]);
    this.#view.style.setProperty('--first-ratio', String(width / height));

    const hadFocus = this.matches(':focus-within');
    const sides = frame ? sidesOf(frame, this.pictureUrl, this.expectedCaption) : [];
    const comparing = sides.length > 0;
    this.#card.classList.toggle('comparing', comparing);
    this.#stage.element.hidden = comparing;
    this.#comparison.element.hidden = !comparing;
    if (comparing) this.#comparison.show(sides);
    else this.#stage.show(frame, frames[position - 1], this.pictureUrl);
    fill(
      this.#findings,
      findingsOf(frame?.verdict, (box) => this.#comparison.reveal(box)),
    );
    this.#findings.hidden = !this.#findings.hasChildNodes();
    this.#inspector.show(frame?.step ?? {}, this.requestDetail);
    // What had the focus may have gone with the previous step.
    if (hadFocus && !this.shadowRoot?.activeElement?.checkVisibility()) this.#card.focus({ preventScroll: true });
  }
}

if (!customElements.get('retake-card')) customElements.define('retake-card', RetakeCard);
