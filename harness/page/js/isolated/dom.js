// The entry of the scripts that run in each frame's isolated world, where the page cannot see or change them.
// A call that picks an element keeps it as the subject of the calls that follow.
import { contentBox, frameMatrix, pageBox, pageScroller } from './boxes.js';
import { lookAtTexts, takeBriefTexts } from './brief_texts.js';
import { describeElement, isGeneratedId, isInteractive, selectorFor } from './describe.js';
import { PLAIN_CONTROLS, durableTargets } from './durable.js';
import { ancestry, checkSelector, elementAt, findAll, isVisible, parentOf } from './find.js';
import { controlOf, fillControl, setFiles, valueInPlaceOf } from './forms.js';
import { coverAt, isDisabled, isHiddenByDesign } from './obstacles.js';
import { beginOutline, endOutline, placeInOutline } from './outline.js';
import { contentText, plainFacts } from './plain_roles.js';
import { restoreSelect } from './popups.js';
import { Pose } from './pose.js';
import { askAbout, factsOf, learnRoles } from './roles.js';
import { bestScroller } from './scroll.js';
import { isSecretField, prepareForKey } from './secret_fields.js';
import { stateOf } from './state.js';
import { findTarget, isInScope, roleCandidates, showsAnything } from './targets.js';

/** @typedef {import('./targets.js').Target} Target */

/** @type {Element} */
let subject;
/** What the last target matched. @type {Element[]} */
let matches = [];
/** What the `within` of a target matched. @type {import('./targets.js').Scopes} */
let scopes;
/** The element for which a durable target is sought. @type {Element | undefined} */
let sought;
/** @type {Event | undefined} */
let lastDragStart;
let drawn = false;
let svgClocksStarted = false;

/**
 * The middle of an element's first piece, as far as that is in view. A link that wraps has several pieces.
 * @param {Element} element
 */
function centerOf(element) {
  const box = [...element.getClientRects()].find(({ width, height }) => width * height > 0) ?? element.getBoundingClientRect();
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

/** @param {Element} element */
function isReachable(element) {
  const { x, y } = centerOf(element);
  return ancestry(elementAt(x, y)).includes(element);
}

/** @param {Element} element */
function isInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return isReachable(element) && (height > innerHeight || (top >= 0 && bottom <= innerHeight));
}

/** The box of what has the focus, with the frame and the label that a page may draw around a field. */
function focusBox() {
  let holder = document.activeElement;
  while (holder?.shadowRoot?.activeElement) holder = holder.shadowRoot.activeElement;
  if (!holder || holder === document.body) return undefined;
  const { width, height } = holder.getBoundingClientRect();
  /** @type {(box: DOMRect) => boolean} */
  const fitsClosely = (box) => box.height <= height + 32 && box.width <= width + 160;
  const boxes = ancestry(holder).filter((one) => !one.matches('html, body')).map((one) => one.getBoundingClientRect());
  return boxes.findLast((box) => box.width >= width && box.height >= height && fitsClosely(box))?.toJSON();
}

function describeSubject() {
  return { ...describeElement(subject), focus: focusBox(), center: centerOf(subject), reachable: isReachable(subject), disabled: isDisabled(subject) };
}

/**
 * A selector of what would take a press at a point in place of an element, if anything.
 * @type {(...args: Parameters<typeof coverAt>) => string | null}
 */
function nameCover(...args) {
  const cover = coverAt(...args);
  return cover && selectorFor(cover);
}

/**
 * False for an element that the last picture left out though it lies in its area, while the page is posed for it.
 * @param {Element} element
 * @returns {boolean}
 */
function isPictured(element) {
  return dom.pose?.shows(element) ?? true;
}

const dom = {
  findAll,
  selectorFor,
  checkSelector,
  learnRoles,

  /**
   * Some fields of a retake.v1.MappedElement.
   * @param {Element} element
   */
  namesForMap(element) {
    const hasGeneratedId = isGeneratedId(element.getAttribute('id') ?? '');
    const { role, name } = (hasGeneratedId && plainFacts(element)) || {};
    return { testId: element.getAttribute('data-testid') ?? '', hasGeneratedId, role, name: name?.slice(0, 200) };
  },

  /** @type {(target: Target, isNarrowed: boolean) => Element[]} */
  askAboutTarget: (target, isNarrowed) => askAbout(roleCandidates(target, isNarrowed ? scopes : undefined)),

  /**
   * Finds what a target names, and picks the best match. Says how well they match, where 0 is best, how many there
   * are, and how many others a person can see. Null if there is none.
   * @param {Target} target
   * @param {boolean} isNarrowed It looks only inside the scopes.
   * @param {'visible' | 'hidden' | 'scope'} wanted With 'hidden', what cannot be seen will do if nothing else matches.
   */
  match(target, isNarrowed, wanted) {
    const { elements, rank } = findTarget(target, isNarrowed ? scopes : undefined, factsOf);
    const visible = elements.filter(wanted === 'scope' ? showsAnything : isVisible);
    matches = wanted === 'hidden' && (target.nth || visible.length === 0) ? elements : visible;
    if (matches.length === 0) return null;
    // Among equal words, a person means the control that they can reach, not a heading or what a dialog covers.
    const controls = target.text === undefined ? [] : visible.filter(isInteractive);
    subject = controls.find(isReachable) ?? controls[0] ?? matches[0];
    const others = visible.filter((other) => other !== subject && other.checkVisibility({ opacityProperty: true }));
    return { rank, count: matches.length, others: others.length };
  },

  /** @param {number} index */
  keepMatch: (index) => void ([subject] = matches = [matches[index]]),

  /**
   * Sets the scopes from the matches.
   * @param {'matches' | 'all' | 'none'} which
   */
  narrow: (which) => void (scopes = which === 'all' ? undefined : new Set(which === 'matches' ? matches : [])),
  /** @param {Element} element */
  isInScope: (element) => isInScope(element, scopes),

  /**
   * The first matches, each with the text that tells it from the others.
   * @param {number} most
   */
  listMatches: (most) =>
    matches.slice(0, most).map((element) => {
      const text = contentText(element);
      const holder = ancestry(parentOf(element)).find((one) => contentText(one) !== text);
      const isItsOwn = holder && matches.every((other) => other === element || !ancestry(other).includes(holder));
      return { selector: selectorFor(element), text: factsOf(element)?.name || text, around: isItsOwn ? contentText(holder) : '' };
    }),

  askAboutSubject: () => askAbout(ancestry(subject)),
  /**
   * The targets that might name the subject for good. See durable.js.
   * @param {boolean} wasPointedAt It stands for the control that it is a part of, unless the very point may matter.
   */
  durableTargets(wasPointedAt) {
    sought = wasPointedAt ? ancestry(subject).find((holder) => PLAIN_CONTROLS.test(factsOf(holder)?.role ?? '')) : subject;
    return sought ? durableTargets(sought, factsOf) : [];
  },
  /** Its place among the matches, from 1, or 0. A text's match may be a part of it. */
  placeOfSought: () => 1 + matches.findIndex((match) => match === sought || (sought && !sought.matches('html, body') &&
    ancestry(match).includes(sought) && match.textContent === sought.textContent)),
  isFoundByGeneratedId: (/** @type {string} */ selector) =>
    ancestry(subject).some(({ id }) => isGeneratedId(`${id}`) && (selector.includes(id) || selector.includes(CSS.escape(id)))),

  /** @type {(isOfSubject: boolean, view: Parameters<typeof beginOutline>[1]) => Element[]} */
  beginOutline: (isOfSubject, view) => beginOutline(isOfSubject ? subject : null, view),
  endOutline,
  placeInOutline,

  subjects: () => [subject],

  /** @param {Element} element */
  pickElement: (element) => void (subject = element),

  /**
   * Picks what is at a point, and says whether that is a frame. Null if there is nothing.
   * @param {number} x
   * @param {number} y
   */
  pickAt(x, y) {
    const element = elementAt(x, y);
    if (!element) return null;
    subject = element;
    return element.matches('iframe, frame') ? 'frame' : 'element';
  },

  /** A frame cannot tell whether it is itself in view. */
  needsReveal: () => !isInView(subject) || window !== window.top,

  /** Scrolls the subject into view if it is not, and says whether it did. */
  reveal() {
    if (!this.needsReveal()) return false;
    subject.scrollIntoView({ block: isInView(subject) ? 'nearest' : 'center', inline: 'nearest', behavior: 'instant' });
    return true;
  },

  describe: describeSubject,
  /** @param {string[]} attributeNames */
  state: (attributeNames) => stateOf(subject, attributeNames),

  /**
   * Picks and describes what is at a point. Null unless that is an element of this frame.
   * @param {number} x
   * @param {number} y
   */
  describeAt(x, y) {
    return this.pickAt(x, y) === 'element' ? describeSubject() : null;
  },

  /** @type {(x: number, y: number) => string | null} */
  coverOfSubject: (x, y) => nameCover(subject, x, y),
  coverOf: nameCover,

  /** @param {HTMLElement} frame */
  placeFrame: (frame) => (isVisible(frame) && isPictured(frame) ? { box: contentBox(frame), matrix: frameMatrix(frame) } : null),

  /** @type {(...args: Parameters<typeof bestScroller>) => number | null} */
  pickScroller(...args) {
    const best = bestScroller(...args);
    if (best) subject = best.element;
    return best?.claim ?? null;
  },

  pickPage: () => void (subject = pageScroller()),
  /** @param {number} top */
  scrollBy: (top) => void subject.scrollBy({ top, behavior: 'instant' }),
  /** @type {(left: number, top: number) => unknown} */
  scrollTo: (left, top) => void subject.scrollTo({ left, top, behavior: 'instant' }),

  /** @param {string} text */
  fill: (text) => fillControl(subject, text),
  /** @param {string} text */
  valueInPlaceOf: (text) => valueInPlaceOf(subject, text),
  isFieldHiddenByDesign: () => isHiddenByDesign(controlOf(subject)),
  isSecretField: () => isSecretField(controlOf(subject)),
  prepareForKey,
  /** @param {Parameters<typeof setFiles>[1]} files */
  setFiles: (files) => setFiles(subject, files),

  /** Whether an HTML drag has begun since the last call. */
  takeDragStart() {
    const began = lastDragStart !== undefined && !lastDragStart.defaultPrevented;
    lastDragStart = undefined;
    return began;
  },

  restoreSelect,
  lookAtTexts,
  takeBriefTexts,

  title: () => document.title,
  viewport: () => ({ x: 0, y: 0, width: innerWidth, height: innerHeight }),
  pageBox,

  pose: /** @type {Pose | undefined} */ (undefined),
  /** @param {ConstructorParameters<typeof Pose>[1]} kind */
  beginPose(kind) {
    this.pose = new Pose(subject, kind);
  },
  endPose() {
    this.pose?.end();
    this.pose = undefined;
  },
  isPictured,

  watchForFrame() {
    drawn = false;
    requestAnimationFrame(() => (drawn = true));
  },
  wasDrawn: () => drawn,

  /** Starts SMIL at the document's first frame, as CSS animations do. Until then its clock has no fixed reading. */
  startSvgClocks() {
    if (svgClocksStarted) return;
    svgClocksStarted = true;
    for (const svg of /** @type {SVGSVGElement[]} */ (findAll('svg'))) {
      if (svg.getCurrentTime() > 0 && !svg.animationsPaused()) svg.setCurrentTime(0);
    }
  },

  /** Resolves after the next frame on the real clock, or soon without one. Says whether the page has ever had one. */
  nextFrame: () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve, 0, (drawn = true)));
      setTimeout(() => resolve(drawn), 250);
    }),
};

// Retake follows a mouse move with this key, which makes the browser deliver the move without waiting for a frame.
addEventListener('keyup', (event) => event.code === 'F24' && event.stopImmediatePropagation(), true);
addEventListener('dragstart', (event) => (lastDragStart = event), true);

Object.assign(globalThis, { dom });
