import { button, fill, h, percent } from './dom.js';
/** @import { Rect, Side } from "./types.js" */

const VIEWS = ['Side by side', 'Slider', 'Blink'];
const ZOOMS = ['Fit', '1×', '2×', '4×', '8×'];

/** A row of buttons of which one is pressed. */
class Choice {
  /**
   * @param {string} label
   * @param {string[]} options
   * @param {() => void} onChange
   */
  constructor(label, options, onChange) {
    this.value = '';
    /** @param {string} option */
    const choose = (option) => {
      this.set(option);
      onChange();
    };
    this.buttons = options.map((option) => button({}, () => choose(option), option));
    this.element = h('div', { class: 'choice', role: 'group', 'aria-label': label }, ...this.buttons);
    this.set(options[0] ?? '');
  }

  /** @param {string} value */
  set(value) {
    this.value = value;
    for (const option of this.buttons) option.ariaPressed = String(option.textContent === value);
  }
}

/** Two pictures, and perhaps their difference, drawn at one scale and scrolled together. */
export class Comparison {
  #view = new Choice('View', VIEWS, () => this.#keepingCentre(() => this.#draw()));
  #zoom = new Choice('Zoom', ZOOMS, () => this.#keepingCentre(() => this.#scale()));
  #outlines = h('input', { type: 'checkbox', checked: '' });
  #outlinesLabel = h('label', { class: 'row muted' }, this.#outlines, 'Outlines');
  #panes = h('div', { class: 'panes' });
  element = h(
    'div',
    { class: 'comparison' },
    h(
      'div',
      { class: 'tools' },
      this.#view.element,
      h('span', { class: 'grow' }),
      this.#outlinesLabel,
      this.#zoom.element,
    ),
    this.#panes,
  );
  /** @type {Side[]} */
  #sides = [];
  #extent = { width: 1, height: 1 };
  /** @type {HTMLElement[]} */
  #windows = [];

  /** @param {Side[]} sides The picture from before, the one from now, and any more. */
  show(sides) {
    this.#sides = sides;
    this.#extent = {
      width: Math.max(1, ...sides.map((side) => side.size?.width ?? 0)),
      height: Math.max(1, ...sides.map((side) => side.size?.height ?? 0)),
    };
    this.#outlinesLabel.hidden = !sides.some((side) => side.boxes.length > 0);
    this.#keepingCentre(() => this.#draw());
  }

  /**
   * Zooms in on a box as far as it still fits.
   * @param {Rect} box
   */
  reveal({ x = 0, y = 0, width = 0, height = 0 }) {
    const [first] = this.#windows;
    if (!first) return;
    const room = Math.min(first.clientWidth / (width + 24), first.clientHeight / (height + 24));
    this.#zoom.set(ZOOMS.slice(0, 4).findLast((zoom) => parseInt(zoom) <= room) ?? 'Fit');
    this.#scale();
    this.#centreOn((x + width / 2) / this.#extent.width, (y + height / 2) / this.#extent.height);
    this.#panes.scrollIntoView({ block: 'nearest' });
  }

  #draw() {
    const [before, now] = this.#sides;
    if (!before || !now) return;
    this.#windows = [];
    const view = this.#view.value;
    this.#panes.className = `panes ${view === 'Slider' ? 'slider' : view === 'Blink' ? 'blink' : 'apart'}`;
    const panes = view === 'Side by side' ? this.#sides.map((side) => [side]) : [[before, now]];
    fill(
      this.#panes,
      panes.map((sides) => this.#pane(sides)),
    );
    this.#scale();
  }

  /** @param {Side[]} sides Drawn on top of each other. */
  #pane(sides) {
    const canvas = h('div', { class: 'canvas' }, ...sides.map((side) => this.#layer(side)));
    const name = sides.map((side) => side.caption).join(' and ');
    const window = h('div', { class: 'window', tabindex: '0', role: 'group', 'aria-label': name }, canvas);
    window.addEventListener('scroll', () => {
      for (const other of this.#windows) other.scrollTo(window.scrollLeft, window.scrollTop);
    });
    this.#windows.push(window);
    if (this.#view.value === 'Slider') canvas.append(...divider(canvas));
    else dragToPan(window);
    const captions = sides.map(({ caption, size }) =>
      h('span', {}, caption, size && h('span', { class: 'figure' }, ` ${size.width} × ${size.height}`)),
    );
    return h('figure', {}, h('figcaption', {}, ...captions), window);
  }

  /** @param {Side} side */
  #layer({ caption, url, size, boxes }) {
    const picture = url
      ? h('img', { src: url, alt: caption, draggable: 'false' })
      : h('p', {}, 'The picture is missing');
    if (size) this.#place(picture, size);
    const outlines = boxes.map(
      (box, index) => box && this.#place(h('div', { class: 'outline' }, h('b', {}, String(index + 1))), box),
    );
    return h('div', { class: 'layer' }, picture, ...outlines);
  }

  /**
   * @param {HTMLElement} element
   * @param {Rect} box
   */
  #place(element, box) {
    const { width, height } = this.#extent;
    element.style.left = percent(box.x, width);
    element.style.top = percent(box.y, height);
    element.style.setProperty('--to-edge', `${(-100 * (box.x ?? 0)) / width}cqw`);
    element.style.width = percent(box.width, width);
    element.style.height = percent(box.height, height);
    return element;
  }

  #scale() {
    const zoom = parseInt(this.#zoom.value);
    this.#panes.classList.toggle('zoomed', zoom > 0);
    this.#panes.style.setProperty('--ratio', String(this.#extent.width / this.#extent.height));
    this.#panes.style.setProperty('--width', `${this.#extent.width * (zoom || 1)}px`);
  }

  /** @param {() => void} change */
  #keepingCentre(change) {
    const [old] = this.#windows;
    const x = old?.scrollWidth ? (old.scrollLeft + old.clientWidth / 2) / old.scrollWidth : 0;
    const y = old?.scrollHeight ? (old.scrollTop + old.clientHeight / 2) / old.scrollHeight : 0;
    change();
    this.#centreOn(x, y);
  }

  /**
   * @param {number} x A fraction of the width.
   * @param {number} y A fraction of the height.
   */
  #centreOn(x, y) {
    for (const window of this.#windows) {
      window.scrollTo(
        x * window.scrollWidth - window.clientWidth / 2,
        y * window.scrollHeight - window.clientHeight / 2,
      );
    }
  }
}

/**
 * The line between two stacked pictures, and the unseen range input that moves it.
 * @param {HTMLElement} canvas
 */
function divider(canvas) {
  const range = h('input', { type: 'range', step: '0.5', 'aria-label': 'Divider' });
  range.addEventListener('input', () => canvas.style.setProperty('--split', `${range.value}%`));
  return [range, h('div', { class: 'divider' })];
}

/** @param {HTMLElement} window */
function dragToPan(window) {
  window.addEventListener('pointermove', (event) => {
    if (event.buttons === 1 && event.pointerType === 'mouse') window.scrollBy(-event.movementX, -event.movementY);
  });
}
