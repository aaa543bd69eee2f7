import { fill, h, percent } from './dom.js';
import { icon } from './icons.js';
import { frameUrl } from './picture.js';
import { actionLabel, troubleTone } from './words.js';
/** @import { Frame, PictureUrl } from "./types.js" */

/** From one thumbnail's left edge to the next one's, in pixels. */
const PITCH = 104;
/** How many places along the scrubber can be marked. */
const MARK_PLACES = 200;

/** The thumbnails. Only those in view exist, so a long transcript costs no more than a short one. */
export class Filmstrip {
  #track = h('div', { class: 'track' });
  // The scrubber offers the same to the keyboard and to screen readers.
  element = h('div', { class: 'filmstrip', part: 'filmstrip', 'aria-hidden': 'true', tabindex: '-1' }, this.#track);
  /** @type {Map<Frame, HTMLElement>} */
  #thumbnails = new Map();
  /** @type {Frame[]} */
  #frames = [];
  /** @type {PictureUrl} */
  #pictureUrl = () => '';
  #position = 0;

  /** @param {(position: number) => void} onChoose */
  constructor(onChoose) {
    /** @param {MouseEvent} event */
    const choose = (event) => onChoose(Math.floor((event.clientX - this.#track.getBoundingClientRect().left) / PITCH));
    this.#track.addEventListener('click', choose);
    this.#track.addEventListener('pointermove', (event) => {
      if (event.buttons === 1 && event.pointerType === 'mouse') choose(event);
    });
    this.element.addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  /**
   * @param {Frame[]} frames
   * @param {number} position
   * @param {PictureUrl} pictureUrl
   */
  show(frames, position, pictureUrl) {
    const replaced = frames !== this.#frames || pictureUrl !== this.#pictureUrl;
    const moved = position !== this.#position;
    if (replaced) {
      this.#thumbnails.clear();
      fill(this.#track, []);
    }
    this.#frames = frames;
    this.#position = position;
    this.#pictureUrl = pictureUrl;
    this.#track.style.width = `${frames.length * PITCH}px`;
    if (replaced || moved) this.#reveal();
    else this.#draw();
  }

  #reveal() {
    const { scrollLeft, clientWidth } = this.element;
    const left = this.#position * PITCH;
    this.element.scrollLeft = Math.min(Math.max(scrollLeft, left + 1.5 * PITCH - clientWidth), left - PITCH / 4);
    this.#draw();
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.element.scrollLeft / PITCH) - 1);
    const wanted = this.#frames.slice(first, first + Math.ceil(this.element.clientWidth / PITCH) + 2);
    for (const [frame, thumbnail] of this.#thumbnails) {
      if (wanted.includes(frame)) continue;
      thumbnail.remove();
      this.#thumbnails.delete(frame);
    }
    wanted.forEach((frame, offset) => {
      const thumbnail = this.#thumbnails.get(frame) ?? this.#track.appendChild(this.#thumbnail(frame));
      this.#thumbnails.set(frame, thumbnail);
      thumbnail.style.left = `${(first + offset) * PITCH}px`;
      thumbnail.classList.toggle('current', first + offset === this.#position);
    });
  }

  /** @param {Frame} frame */
  #thumbnail(frame) {
    const label = actionLabel(frame.step.action);
    const url = frameUrl(frame, this.#pictureUrl);
    return h(
      'div',
      { class: `thumbnail ${troubleTone(frame)}`, title: `${label.verb} ${label.detail}` },
      h('div', {}, url ? h('img', { src: url, alt: '', decoding: 'async', draggable: 'false' }) : icon(label.icon)),
      h('p', { class: 'clip' }, h('b', {}, String(frame.step.index ?? '')), ` ${frame.verdict?.name ?? label.verb}`),
    );
  }
}

/**
 * The marks along the scrubber that show where the trouble is.
 * @param {Frame[]} frames
 */
export function troubleMarks(frames) {
  /** @type {Map<number, string>} */
  const tones = new Map();
  frames.forEach((frame, position) => {
    const place = Math.round((MARK_PLACES * position) / Math.max(1, frames.length - 1));
    const tone = troubleTone(frame);
    if (tone && tones.get(place) !== 'bad') tones.set(place, tone);
  });
  return [...tones].map(([place, tone]) => {
    const mark = h('i', { class: tone });
    mark.style.left = percent(place, MARK_PLACES);
    return mark;
  });
}
