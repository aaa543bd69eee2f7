// Where boxes lie in a frame's viewport, and which scrollers carry them.
import { ancestry, parentOf } from './find.js';

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** With any of these, an element holds even its fixed descendants. */
const HOLDING_PROPERTIES = ['transform', 'translate', 'rotate', 'scale', 'perspective', 'filter', 'backdrop-filter'];

/** The element that scrolls the viewport. */
export function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * The part of `box` that lies in `bounds`. If there is none, it is the nearest point or edge of `bounds`.
 * @param {Box} box
 * @param {Box} bounds
 * @returns {Box}
 */
export function clipBox(box, bounds) {
  /** @type {(value: number, start: number, size: number) => number} */
  const clamp = (value, start, size) => Math.min(Math.max(value, start), start + size);
  const [x, right] = [box.x, box.x + box.width].map((edge) => clamp(edge, bounds.x, bounds.width));
  const [y, bottom] = [box.y, box.y + box.height].map((edge) => clamp(edge, bounds.y, bounds.height));
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * Whether `box` lies in `bounds`, but for a pixel.
 * @param {Box} box
 * @param {Box} bounds
 */
export function liesIn(box, bounds) {
  const { width, height } = clipBox(box, bounds);
  return width >= box.width - 1 && height >= box.height - 1;
}

/**
 * Scales `box`, and moves it by the corner of `origin`.
 * @param {Box} box
 * @param {{x: number, y: number}} origin
 * @param {{x: number, y: number}} scale
 * @returns {Box}
 */
export function placeBox({ x, y, width, height }, origin, scale) {
  return { x: origin.x + x * scale.x, y: origin.y + y * scale.y, width: width * scale.x, height: height * scale.y };
}

/**
 * How much transforms and zooms enlarge an element.
 * @param {Element} element
 */
export function scaleOf(element) {
  if (!(element instanceof HTMLElement) || element === pageScroller()) return { x: 1, y: 1 };
  const { width, height } = element.getBoundingClientRect();
  /** @type {(drawn: number, rounded: number) => number} */
  const ratio = (drawn, rounded) => (Math.abs(drawn - rounded) < 1 || rounded === 0 ? 1 : drawn / rounded);
  return { x: ratio(width, element.offsetWidth), y: ratio(height, element.offsetHeight) };
}

/**
 * The opening through which a scroller shows its content.
 * @param {Element} scroller
 * @returns {Box}
 */
export function portOf(scroller) {
  const { clientLeft: x, clientTop: y, clientWidth: width, clientHeight: height } = scroller;
  // The viewport is whole device pixels, which need not be whole CSS pixels.
  if (scroller === pageScroller()) return { x: 0, y: 0, width: visualViewport?.width ?? width, height: visualViewport?.height ?? height };
  return placeBox({ x, y, width, height }, scroller.getBoundingClientRect(), scaleOf(scroller));
}

/**
 * Where a frame's element shows the frame's viewport.
 * @param {Element} frame
 */
export function contentBox(frame) {
  const { paddingLeft, paddingTop, paddingRight, paddingBottom } = getComputedStyle(frame);
  const [x, y, right, bottom] = [paddingLeft, paddingTop, paddingRight, paddingBottom].map(parseFloat);
  const content = { x, y, width: frame.clientWidth - x - right, height: frame.clientHeight - y - bottom };
  return placeBox(content, portOf(frame), scaleOf(frame));
}

/**
 * How an element and its holders turn, mirror and scale it, without where they move it.
 * @param {Element} element
 */
function distortionOf(element) {
  const matrix = new DOMMatrix();
  for (const holder of ancestry(element)) {
    const { rotate, scale, transform } = getComputedStyle(holder);
    const [x = 1, y = x] = scale === 'none' ? [] : scale.split(' ').map(Number);
    const turn = /^\S+deg$/.test(rotate) ? parseFloat(rotate) : 0;
    matrix.preMultiplySelf(new DOMMatrix().rotate(turn).scale(x, y).multiply(new DOMMatrix(transform)));
  }
  return matrix.scale(element.currentCSSZoom ?? 1);
}

/**
 * The matrix that takes a point of a frame's viewport to the viewport around it.
 * @param {HTMLElement} frame
 */
export function frameMatrix(frame) {
  const { a, b, c, d } = distortionOf(frame);
  if (b === 0 && c === 0 && a > 0 && d > 0) {
    const [box, scale] = [contentBox(frame), scaleOf(frame)];
    return [scale.x, 0, 0, scale.y, box.x, box.y];
  }
  // However a box is turned, its middle is the middle of its bounds.
  const bounds = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const x = frame.clientLeft + parseFloat(paddingLeft) - frame.offsetWidth / 2;
  const y = frame.clientTop + parseFloat(paddingTop) - frame.offsetHeight / 2;
  return [a, b, c, d, bounds.x + bounds.width / 2 + a * x + c * y, bounds.y + bounds.height / 2 + b * x + d * y];
}

/**
 * All of the page that scrolling can show. A page that is written from the right or the bottom grows that way.
 * @returns {Box}
 */
export function pageBox() {
  const { scrollWidth: width, scrollHeight: height, clientWidth, clientHeight } = pageScroller();
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const horizontal = writingMode === 'horizontal-tb';
  const fromRight = horizontal ? direction === 'rtl' : writingMode.endsWith('-rl');
  const fromBottom = !horizontal && (direction === 'rtl') !== (writingMode === 'sideways-lr');
  return { x: (fromRight ? clientWidth - width : 0) - scrollX, y: (fromBottom ? clientHeight - height : 0) - scrollY, width, height };
}

/** @param {CSSStyleDeclaration} style */
export function holdsFixed(style) {
  return (
    HOLDING_PROPERTIES.some((name) => style.getPropertyValue(name) !== 'none') ||
    /transform|translate|rotate|scale|perspective|filter/.test(style.willChange) ||
    /layout|paint|strict|content/.test(style.contain) ||
    style.contentVisibility !== 'visible'
  );
}

/** @param {Element} element */
export function isScroller(element) {
  if (!(element instanceof HTMLElement) || element === document.documentElement || element === pageScroller()) return false;
  // The viewport takes the body's overflow, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  const { overflow, display } = getComputedStyle(element);
  return /auto|scroll|hidden/.test(overflow) && !/^(inline|contents|table-(row|header|footer).*)$/.test(display);
}

/**
 * The scrollers that move an element, innermost first. The page's own is the last, unless the element is fixed.
 * @param {Element} element
 * @param {string} [pseudo] Stands for this pseudo-element of it.
 */
export function scrollersOf(element, pseudo) {
  const scrollers = [];
  let { position } = getComputedStyle(element, pseudo);
  const holders = ancestry(pseudo ? element : parentOf(element));
  for (const [index, holder] of holders.entries()) {
    const child = holders[index - 1] ?? element;
    if (pseudo === '::backdrop' || (child !== holder && child.matches(':modal, :popover-open'))) break;
    const style = getComputedStyle(holder);
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (style.display === 'contents' || (escapes && !holdsFixed(style))) continue;
    if (isScroller(holder)) scrollers.push(holder);
    position = style.position;
  }
  return position === 'fixed' ? scrollers : [...scrollers, pageScroller()];
}
