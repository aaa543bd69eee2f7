// This frame's part in scrolling a subject through the viewport for a picture, without telling the page.
// harness/driver/pose.h joins the frames.
import { clipBox, contentBox, liesIn, pageBox, pageScroller, placeBox, portOf, scaleOf, scrollersOf } from './boxes.js';
import { ancestry } from './find.js';
import { Layers } from './layers.js';
import { override } from './override.js';

/** @typedef {import('./boxes.js').Box} Box */
/** @typedef {Map<Element, {left: number, top: number}>} Positions */

const SCROLL_EVENTS = ['scroll', 'scrollend', 'scrollsnapchanging', 'scrollsnapchange'];
const HOVER_EVENTS = ['mouse', 'pointer'].flatMap((device) => ['over', 'out', 'enter', 'leave', 'move'].map((type) => device + type));

/** The pose whose doings the page is not told of. @type {Pose | undefined} */
let mutedPose;

/** @param {Event} event */
function muteEvent(event) {
  if (event.isTrusted && mutedPose?.caused(event)) event.stopImmediatePropagation();
}

/**
 * @param {Element[]} scrollers
 * @returns {Positions}
 */
function positionsOf(scrollers) {
  return new Map(scrollers.map((scroller) => [scroller, { left: scroller.scrollLeft, top: scroller.scrollTop }]));
}

/** @param {Positions} positions */
function standsAt(positions) {
  return [...positions].every(([scroller, { left, top }]) => scroller.scrollLeft === left && scroller.scrollTop === top);
}

/** @param {Positions} positions */
function scrollBack(positions) {
  if (standsAt(positions)) return;
  for (const [scroller, position] of positions) scroller.scrollTo({ ...position, behavior: 'instant' });
}

/**
 * How far to scroll on one axis so that a span starts in a port.
 * @param {number} start From the port's start.
 * @param {number} size
 * @param {number} portSize
 */
function distanceTo(start, size, portSize) {
  return start > -0.01 && start + size < portSize + 0.01 ? 0 : Math.floor(start + 0.01);
}

/**
 * The subject is the page, an element, or the element of the frame that holds the subject. A `part` is given in shares
 * of the subject's box, or for a frame in that frame's own pixels. Boxes that are returned lie in this frame's viewport.
 */
export class Pose {
  #subject;
  #kind;
  #scrollers;
  #layers;
  /** Where the page had its scrollers. */
  #home;
  /** Where the last call to `arrange` found them. */
  #arranged;
  /** @type {(() => void)[]} */
  #undo = [];
  /** Set while the page cannot be hovered. @type {(() => void) | undefined} */
  #unshield;
  /** @type {'posing' | 'restored' | 'ended'} */
  #state = 'posing';
  /** @type {Box | undefined} */
  #area;
  /** The scroller or frame that is too small for the picture, which so shows nothing from around it. @type {Element | undefined} */
  #pane;

  /**
   * @param {Element} subject
   * @param {'page' | 'element' | 'frame'} kind
   */
  constructor(subject, kind) {
    this.#subject = kind === 'page' ? document.documentElement : subject;
    this.#kind = kind;
    this.#scrollers = scrollersOf(this.#subject);
    this.#layers = new Layers(this.#subject, this.#scrollers);
    this.#home = this.#arranged = positionsOf(this.#scrollers);
    mutedPose = this;
    for (const scroller of this.#scrollers) this.#prepare(scroller);
    this.arrange(true);
  }

  /**
   * Scrolls until as much of a part shows as can, from its top left corner. Returns what shows of it.
   * @param {Box} part
   */
  aim(part) {
    let box = this.#place(part);
    for (const scroller of this.#scrollers) {
      const [port, scale, { scrollLeft, scrollTop }] = [portOf(scroller), scaleOf(scroller), scroller];
      const left = distanceTo((box.x - port.x) / scale.x, box.width / scale.x, port.width / scale.x);
      const top = distanceTo((box.y - port.y) / scale.y, box.height / scale.y, port.height / scale.y);
      if (left !== 0 || top !== 0) scroller.scrollBy({ left, top, behavior: 'instant' });
      const [x, y] = [box.x - (scroller.scrollLeft - scrollLeft) * scale.x, box.y - (scroller.scrollTop - scrollTop) * scale.y];
      box = clipBox({ ...box, x, y }, port);
    }
    return box;
  }

  /** Scrolls the page to where it begins, which need not be its top left corner. */
  aimAtStart() {
    scrollBack(new Map([[pageScroller(), { left: 0, top: 0 }]]));
  }

  /** Takes back the aiming since the last call to `arrange`. */
  rewind() {
    scrollBack(this.#arranged);
  }

  /**
   * The subject's box, and the opening through which it shows.
   * @param {{box: Box, port: Box} | null} inner For a frame, what that frame answered.
   */
  look(inner) {
    if (!this.#subject.isConnected) throw new Error('the element was removed while its picture was taken');
    const viewport = portOf(pageScroller());
    const port = this.#scrollers.map(portOf).reduce(clipBox, inner ? this.#place(inner.port) : viewport);
    return { box: this.#place(inner?.box ?? { x: 0, y: 0, width: 1, height: 1 }), port: clipBox(port, viewport) };
  }

  /**
   * Clears the subject of what would cross it. Says whether anything has scrolled since the last call.
   * @param {boolean} isFirst This is the picture's first piece, which shows the subject's own fixed boxes.
   */
  arrange(isFirst) {
    const moved = !standsAt(this.#arranged);
    this.#layers.arrange(isFirst, (x, y) => this.#stackAt(x, y));
    this.#arranged = positionsOf(this.#scrollers);
    // What passes under the pointer would light up in each piece.
    if (moved && document.documentElement.matches(':hover')) this.#shield();
    return moved;
  }

  /**
   * Notes the part that the picture shows, for `area` and `shows`. The answer is the argument for the frame's parent.
   * @param {{part: Box, cut: boolean}} pictured `cut`: the subject's frame is too small for it.
   */
  notePicture({ part, cut }) {
    const { x, y, width, height } = this.#place(part);
    const [left, top] = [x, y].map((edge) => Math.round(edge * 4096) / 4096);
    const area = (this.#area = { x: left, y: top, width, height });
    this.#pane = cut ? this.#subject : this.#scrollers.find((scroller) => scroller !== pageScroller() && !liesIn(area, portOf(scroller)));
    return { part: area, cut: this.#pane !== undefined || !liesIn(area, portOf(pageScroller())) };
  }

  /** What the picture shows of this frame's viewport, while the page stands as it did for the picture. */
  get area() {
    return this.#state === 'posing' ? this.#area : undefined;
  }

  /**
   * Whether the picture would show an element that lies in `area`.
   * @param {Element} element
   */
  shows(element) {
    if (!this.area) return true;
    const holders = ancestry(element);
    if (holders.some((holder) => this.#layers.hides(holder))) return false;
    return !this.#pane || holders.includes(this.#pane) || ancestry(this.#pane).includes(element);
  }

  /** Gives the page its scroll and its looks back. Says whether it has to be drawn to learn of that. */
  restore() {
    if (this.#state !== 'posing') return false;
    const moved = !standsAt(this.#arranged) || !standsAt(this.#home) || this.#unshield !== undefined;
    this.#state = 'restored';
    this.#layers.restore();
    scrollBack(this.#home);
    this.#unshield?.();
    for (const undo of this.#undo.splice(0)) undo();
    return moved;
  }

  /** Lets the page hear of the pointer again. The events of the last scroll are still to come with the next frame. */
  end() {
    this.restore();
    this.#state = 'ended';
    this.#home = positionsOf(this.#scrollers);
    requestAnimationFrame(() => mutedPose === this && (mutedPose = undefined));
  }

  /** @param {Event} event */
  caused({ type, target }) {
    if (!SCROLL_EVENTS.includes(type)) return this.#state !== 'ended';
    const scroller = target === document ? pageScroller() : /** @type {Element} */ (target);
    const home = this.#home.get(scroller);
    return home !== undefined && (this.#state !== 'ended' || standsAt(new Map([[scroller, home]])));
  }

  /** @param {Element} scroller */
  #prepare(scroller) {
    const styled = scroller === pageScroller() ? document.documentElement : scroller;
    const { scrollSnapType, borderRadius } = getComputedStyle(styled);
    if (scrollSnapType !== 'none') this.#undo.push(override(styled, { 'scroll-snap-type': 'none' }));
    // Round corners would be cut out of each piece.
    if (borderRadius !== '0px' && scroller !== pageScroller() && !liesIn(this.#subject.getBoundingClientRect(), portOf(scroller))) {
      this.#undo.push(override(scroller, { 'border-radius': '0px' }));
    }
    // These events do not leave a shadow root.
    const root = scroller.getRootNode();
    if (root !== document) for (const type of SCROLL_EVENTS) root.addEventListener(type, muteEvent, true);
  }

  #shield() {
    this.#unshield ??= override(document.documentElement, { 'pointer-events': 'none' });
  }

  /** @type {(x: number, y: number) => Element[]} */
  #stackAt(x, y) {
    const unshield = this.#unshield;
    this.#unshield = void unshield?.();
    const stack = /** @type {Document | ShadowRoot} */ (this.#subject.getRootNode()).elementsFromPoint(x, y);
    if (unshield) this.#shield();
    return stack;
  }

  /** @param {Box} part */
  #place(part) {
    if (this.#kind === 'frame') return placeBox(part, contentBox(this.#subject), scaleOf(this.#subject));
    const box = this.#kind === 'page' ? pageBox() : this.#subject.getBoundingClientRect();
    return placeBox(part, box, { x: box.width, y: box.height });
  }
}

for (const type of [...SCROLL_EVENTS, ...HOVER_EVENTS]) addEventListener(type, muteEvent, true);
