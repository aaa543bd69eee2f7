// Chooses what a scroll moves.
import { ancestry, elementAt } from './find.js';

const GRID = 7;
/** A scroller under the pointer wins unless it is this small a part of the viewport, as a text area is. */
const SMALL_SHARE = 0.1;

/**
 * @param {Element} element
 * @param {number} distance
 */
function canScroll(element, distance) {
  const { overflowY, flexDirection } = getComputedStyle(element);
  const rootOverflow = getComputedStyle(document.documentElement).overflowY;
  if (element === document.scrollingElement) {
    const fromBody = rootOverflow === 'visible' && document.body;
    if (/hidden|clip/.test(fromBody ? getComputedStyle(fromBody).overflowY : rootOverflow)) return false;
  } else if (!/auto|scroll/.test(overflowY) || (element === document.body && rootOverflow === 'visible')) {
    return false;
  }
  const range = element.scrollHeight - element.clientHeight;
  const position = element.scrollTop + (flexDirection === 'column-reverse' && element !== document.scrollingElement ? range : 0);
  return (distance > 0 ? range - position : position) >= 1;
}

/**
 * What a wheel at this point would move. Nothing behind a fixed layer, such as a dialog's backdrop, counts.
 * @param {number} x
 * @param {number} y
 * @param {number} distance
 */
export function scrollerAt(x, y, distance) {
  for (const element of ancestry(elementAt(x, y))) {
    if (canScroll(element, distance)) return element;
    if (getComputedStyle(element).position === 'fixed') return undefined;
  }
  return undefined;
}

/**
 * This frame's best scroller, with its claim: the area that it covers, or more than any area if it has the pointer.
 * @param {number} distance
 * @param {{x: number, y: number} | null} pointer
 * @param {number} tabArea The area of the tab's viewport.
 * @returns {{element: Element, claim: number} | undefined}
 */
export function bestScroller(distance, pointer, tabArea) {
  /** @type {Map<Element, number>} */
  const areas = new Map();
  const root = document.scrollingElement;
  if (root && canScroll(root, distance)) areas.set(root, 0);
  for (let cell = 0; cell < GRID * GRID; cell++) {
    const [x, y] = [(((cell % GRID) + 0.5) * innerWidth) / GRID, ((Math.floor(cell / GRID) + 0.5) * innerHeight) / GRID];
    const element = scrollerAt(x, y, distance);
    const coveredByFrame = element === root && elementAt(x, y) instanceof HTMLIFrameElement;
    if (element && !coveredByFrame) areas.set(element, (areas.get(element) ?? 0) + (innerWidth * innerHeight) / GRID ** 2);
  }
  const pointed = pointer && scrollerAt(pointer.x, pointer.y, distance);
  if (pointed) {
    const { width, height } = pointed === root ? { width: innerWidth, height: innerHeight } : pointed.getBoundingClientRect();
    const small = width * height < SMALL_SHARE * tabArea;
    areas.set(pointed, small ? width * height : 2 * tabArea);
  }
  const [best] = [...areas].sort((a, b) => b[1] - a[1]);
  return best && { element: best[0], claim: best[1] };
}
