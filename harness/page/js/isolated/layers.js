// Keeps what does not scroll with a picture's subject from crossing the picture.
import { clipBox, pageScroller, portOf, scrollersOf } from './boxes.js';
import { allElements, ancestry } from './find.js';
import { override } from './override.js';

/**
 * A box that stands still while the subject scrolls. `show` is set while it is hidden.
 * @typedef {{element: Element, pseudo?: string, behind?: boolean, show?: () => void}} Layer
 */

/** A layer that covers this much of a scroller may be its background. */
const BACKGROUND_SHARE = 0.9;

/** The sticky and the standing boxes around one subject. */
export class Layers {
  /** @type {Layer[]} */
  #layers = [];
  /** @type {(() => void)[]} */
  #restick = [];
  #outdated = true;
  #observer = new MutationObserver(() => (this.#outdated = true));
  #subject;
  #scrollers;

  /**
   * @param {Element} subject
   * @param {Element[]} scrollers Those that move the subject, innermost first.
   */
  constructor(subject, scrollers) {
    this.#subject = subject;
    this.#scrollers = scrollers;
  }

  /**
   * Puts sticky boxes where the page's flow has them, and hides the layers in front of the subject.
   * @param {boolean} showOwn Leaves the layers that are part of the subject, which a picture shows once.
   * @param {(x: number, y: number) => Element[]} stackAt The elements at a point, from the front.
   */
  arrange(showOwn, stackAt) {
    if (this.#outdated) this.#find();
    for (const layer of this.#layers) layer.behind ??= this.#liesBehind(layer, stackAt);
    for (const layer of this.#layers) {
      if (layer.behind || (showOwn && ancestry(layer.element).includes(this.#subject))) {
        layer.show?.();
        layer.show = undefined;
      } else {
        layer.show ??= override(layer.element, { opacity: '0' }, layer.pseudo);
      }
    }
  }

  /** @param {Element} element */
  hides(element) {
    return this.#layers.some((layer) => layer.show && !layer.pseudo && layer.element === element);
  }

  restore() {
    this.#observer.disconnect();
    for (const layer of this.#layers.splice(0)) layer.show?.();
    for (const restick of this.#restick.splice(0)) restick();
  }

  #find() {
    const behind = this.#layers.filter((layer) => layer.behind);
    this.restore();
    const holders = ancestry(this.#subject);
    const roots = /** @type {Node[]} */ ([document]);
    /** @type {[Element, string | undefined][]} */
    const sticky = [];
    for (const element of allElements()) {
      if (element.shadowRoot) roots.push(element.shadowRoot);
      const backdrop = element.matches(':modal, :popover-open') && !holders.includes(element) ? ['::backdrop'] : [];
      for (const pseudo of [undefined, '::before', '::after', ...backdrop]) {
        const style = getComputedStyle(element, pseudo);
        const { position } = style;
        if (position === 'static' || position === 'relative' || style.display === 'none') continue;
        if (pseudo && pseudo !== '::backdrop' && style.content === 'none') continue;
        if (position === 'sticky') {
          if (this.#scrollers.includes(scrollersOf(element, pseudo)[0])) sticky.push([element, pseudo]);
        } else if ((pseudo || !holders.includes(element)) && this.#standsStill(element, pseudo, position)) {
          this.#layers.push(behind.find((old) => old.element === element && old.pseudo === pseudo) ?? { element, pseudo });
        }
      }
    }
    const loose = { top: 'auto', right: 'auto', bottom: 'auto', left: 'auto' };
    this.#restick = sticky.map(([element, pseudo]) => override(element, loose, pseudo));
    for (const root of roots) this.#observer.observe(root, { subtree: true, childList: true, attributes: true });
    this.#outdated = false;
  }

  /**
   * Whether a positioned box stays where it is when the subject is scrolled.
   * @param {Element} element
   * @param {string | undefined} pseudo
   * @param {string} position
   */
  #standsStill(element, pseudo, position) {
    const [pane] = this.#scrollers.filter((scroller) => scroller !== pageScroller() && !this.#fitsIn(scroller));
    if (!pane && position !== 'fixed') return false;
    const own = scrollersOf(element, pseudo);
    return !own.includes(pane ?? this.#scrollers.at(-1)) && (pane !== undefined || own.length === 0);
  }

  /** @param {Element} scroller */
  #fitsIn(scroller) {
    const [box, port] = [this.#subject.getBoundingClientRect(), portOf(scroller)];
    return box.width <= port.width + 1 && box.height <= port.height + 1;
  }

  /**
   * Whether a layer is the subject's background, without which its text might not show.
   * @param {Layer} layer
   * @param {(x: number, y: number) => Element[]} stackAt
   */
  #liesBehind({ element, pseudo }, stackAt) {
    if (Number(getComputedStyle(element, pseudo).zIndex) < 0) return true;
    if (pseudo) return false;
    const port = portOf(this.#scrollers[0] ?? pageScroller());
    const cover = clipBox(element.getBoundingClientRect(), port);
    if (cover.width * cover.height < BACKGROUND_SHARE * port.width * port.height) return false;
    const { x, y, width, height } = clipBox(this.#subject.getBoundingClientRect(), cover);
    const stack = stackAt(x + width / 2, y + height / 2);
    const depth = stack.findIndex((hit) => ancestry(hit).includes(element));
    const isLayer = (/** @type {Element} */ holder) => this.#layers.some((layer) => !layer.pseudo && layer.element === holder);
    return stack.slice(0, Math.max(depth, 0)).some((hit) => !ancestry(hit).some(isLayer));
  }
}
