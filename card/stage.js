import { fill, h, percent } from './dom.js';
import { frameUrl, viewportOf } from './picture.js';
import { actionLabel } from './words.js';
/** @import { Frame, PictureUrl, Step } from "./types.js" */

/** The screenshot and the cursor. Positions are fractions of the picture, so they hold at any size. */
export class Stage {
  #image = h('img', { alt: '' });
  #cursor = h('div', { class: 'cursor', part: 'cursor' });
  #screen = h('div', { class: 'screen', part: 'screenshot' }, this.#image, this.#cursor);
  #caption = h('p', { class: 'caption' });
  element = h('div', { class: 'stage' }, this.#screen, this.#caption);
  /** @type {Frame | undefined} */
  #shown;

  /**
   * @param {Frame | undefined} frame
   * @param {Frame | undefined} previous Shown faintly behind a step that has no picture of its own.
   * @param {PictureUrl} pictureUrl
   */
  show(frame, previous, pictureUrl) {
    const source = frame?.step.screenshot || frame?.verdict?.actual_path ? frame : (previous ?? frame);
    const url = source ? frameUrl(source, pictureUrl) : '';
    const own = source === frame && url !== '';
    const viewport = viewportOf(source);
    const area = { x: 0, y: 0, ...viewport, ...source?.step.screenshot?.area };

    this.element.style.setProperty('--viewport-ratio', String(viewport.width / viewport.height));
    this.element.classList.toggle('tall', area.height > viewport.height);
    this.element.classList.toggle('faint', !own);
    this.#screen.style.setProperty('--ratio', String(area.width / area.height));
    this.#screen.style.setProperty('--width', `${area.width}px`);
    this.#screen.hidden = !url;
    if (url && this.#image.getAttribute('src') !== url) this.#image.src = url;
    this.#image.alt = own ? `The page after step ${frame?.step.index}` : '';
    this.#caption.hidden = own;
    fill(this.#caption, [own ? '' : absenceWords(frame)]);

    const pointer = own && frame && !missedTarget(frame.step) ? frame.step.pointer : undefined;
    const x = (pointer?.x ?? 0) - area.x;
    const y = (pointer?.y ?? 0) - area.y;
    this.#cursor.hidden = !pointer || x < 0 || y < 0 || x > area.width || y > area.height;
    this.#cursor.style.left = percent(x, area.width);
    this.#cursor.style.top = percent(y, area.height);
    if (frame !== this.#shown) fill(this.#cursor, [frame?.step.action?.click && h('i', { class: 'ripple' })]);
    this.#shown = frame;
  }
}

/**
 * Whether a step failed before its pointer had arrived. The pointer is then where an earlier step left it.
 * @param {Step} step
 */
function missedTarget({ error, action }) {
  const isMiss = error?.kind === 'ERROR_KIND_TARGET_NOT_FOUND' || error?.kind === 'ERROR_KIND_ACTION';
  return isMiss && Object.values(action ?? {}).some((given) => given.target ?? given.from);
}

/** @param {Frame | undefined} frame */
function absenceWords(frame) {
  if (!frame) return 'No steps yet';
  if (actionLabel(frame.step.action).kind === 'close') return 'Browser closed';
  return frame.step.screenshot ? 'The picture was not kept' : 'No picture was taken';
}
