// Finds the elements and texts of this frame that an outline tells of: those that are drawn, or only those in view.
import { clipBox, holdsFixed, isScroller, portOf } from './boxes.js';
import { drawnChildren } from './find.js';

/**
 * @typedef {import('./boxes.js').Box} Box
 * @typedef {{element: Element, style: CSSStyleDeclaration, clip: Box, isSeen: boolean, parts: (Piece | string)[]}} Piece
 * @typedef {{flow: Box, absolute: Box, fixed: Box}} Clips What can be seen of a child, by its position.
 */

const EVERYWHERE = { x: -1e8, y: -1e8, width: 2e8, height: 2e8 };
/** Monaco and xterm.js hide the lines that they draw from screen readers, which they serve in another way. */
const DRAWN_LINES = '.view-lines, .xterm-rows';
const LEFT_OUT = `head, script, style, template, noscript, [inert], [aria-hidden=true]:not(${DRAWN_LINES})`;
const CHILDLESS = 'textarea, iframe, frame, video, audio, canvas, progress, meter, option, select:not([multiple], [size], :open)';
/** Of a longer text, only the lines in view are taken. */
const LONG_TEXT = 500;

/** @type {(box: Box, clip: Box) => boolean} */
const overlaps = (box, clip) => {
  const { width, height } = clipBox(box, clip);
  return width > 0 && height > 0;
};

/**
 * The part of a text that lies in `clip`.
 * @param {Text} text
 * @param {Box} clip
 */
function textIn(text, clip) {
  if (!/\S/.test(text.data)) return ' ';
  if (clip === EVERYWHERE) return text.data;
  const range = new Range();
  range.selectNodeContents(text);
  if (!overlaps(range.getBoundingClientRect(), clip)) return '';
  if (text.length < LONG_TEXT) return text.data;
  /** @type {(y: number) => number} The start of the first word that reaches below `y`. */
  const wordAt = (y) => {
    let [low, high] = [0, text.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setEnd(text, middle + 1);
      if (range.getBoundingClientRect().bottom > y) high = middle;
      else low = middle + 1;
    }
    while (low > 0 && low < text.length && /[!-~]/.test(text.data[low - 1])) low--;
    return low;
  };
  const [start, end] = [wordAt(clip.y), wordAt(clip.y + clip.height)];
  return `${start > 0 ? '…' : ''}${text.data.slice(start, end)}${end < text.length ? '…' : ''}`;
}

/** @param {Element} element */
function childrenOf(element) {
  if (!element.matches(DRAWN_LINES)) return element.matches(CHILDLESS) ? [] : drawnChildren(element);
  // An editor adds lines in the order in which they come into view.
  return [...element.children].sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
}

/**
 * The tree of what is drawn in `root`.
 * @param {Element} root
 * @param {Box | null} view The part of the frame's viewport to keep to, if any.
 */
export function drawnTree(root, view) {
  /** @type {Map<Element, boolean>} */
  const reaching = new Map();
  /** @type {(element: Element) => boolean} A box is far cheaper to read than a style, so it rules out most of a page. */
  const reachesView = (element) => {
    if (!view) return true;
    if (!reaching.has(element)) {
      const box = element.getBoundingClientRect();
      const reaches = box.width === 0 || box.height === 0 || overlaps(box, view) ||
        drawnChildren(element).some((child) => child instanceof Element && reachesView(child));
      reaching.set(element, reaches);
    }
    return reaching.get(element) ?? false;
  };

  /** @type {(element: Element, clips: Clips) => Piece | undefined} */
  const pieceOf = (element, clips) => {
    if (element.matches(LEFT_OUT) || !reachesView(element)) return undefined;
    const style = getComputedStyle(element);
    if (style.display !== 'contents' && !element.checkVisibility()) return undefined;
    const { position } = style;
    const escapes = position === 'fixed' && element.matches(':modal, :popover-open');
    const clip = escapes ? (view ?? EVERYWHERE) : position === 'fixed' || position === 'absolute' ? clips[position] : clips.flow;
    const box = element.getBoundingClientRect();
    const isCollapsed = box.width === 0 || box.height === 0;
    const flow = style.overflow !== 'visible' && (view || isCollapsed) && isScroller(element) ? clipBox(portOf(element), clip) : clip;
    const holdsAll = (flow !== clips.fixed || flow !== clips.absolute) && holdsFixed(style);
    const inner = { flow, absolute: holdsAll || position !== 'static' ? flow : clips.absolute, fixed: holdsAll ? flow : clips.fixed };

    const showsText = style.visibility === 'visible' && style.contentVisibility !== 'hidden' && !element.matches('details:not([open])');
    const parts = childrenOf(element)
      .map((node) => (node instanceof Element ? pieceOf(node, inner) : node instanceof Text && showsText && textIn(node, flow)))
      .filter((part) => part !== undefined && part !== false && part !== '');
    const isSeen = style.visibility === 'visible' && overlaps(box, clip);
    const counts = isSeen || element.localName === 'br' || parts.some((part) => part !== ' ');
    return counts ? { element, style, clip, isSeen, parts: /** @type {Piece['parts']} */ (parts) } : undefined;
  };
  const all = view ?? EVERYWHERE;
  return pieceOf(root, { flow: all, absolute: all, fixed: all });
}
