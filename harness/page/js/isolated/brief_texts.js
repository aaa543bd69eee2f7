// Finds the texts that appear and go again within one step, which no picture shows.
import { parentOf, squeeze } from './find.js';

/** What is on screen for less is a flicker, which nobody reads. */
const READABLE_MS = 300;
const MAX_WATCHED = 2000;
/** These may be in the page all along, and be shown by a class. */
const NOTICES = '[role=alert], [role=status], [aria-live], output, dialog, [popover], .toast, .snackbar, .alert, #toast, #snackbar';

/** @typedef {{text: string, holder: Element, ms: number, box?: DOMRect}} Sighting */

/** What has been added or rewritten since the last look. @type {Set<Node>} */
let changed = new Set();
/** The texts that are new in this step. @type {Map<Text, Sighting | undefined>} */
let watched = new Map();
/** The texts of notices that the last picture shows. @type {Set<Text>} */
let pictured = new Set();

const observer = new MutationObserver((records) => {
  for (const { type, target, addedNodes } of records) {
    if (changed.size > 50 * MAX_WATCHED) return;
    if (type === 'characterData') changed.add(target);
    for (const node of addedNodes) changed.add(node);
  }
});
observer.observe(document, { childList: true, characterData: true, subtree: true });

/**
 * @param {any} node
 * @param {Text[]} found
 */
function textsIn(node, found = []) {
  if (node.nodeType === Node.TEXT_NODE && /\S/.test(node.data)) found.push(node);
  if (node.shadowRoot) textsIn(node.shadowRoot, found);
  for (let child = node.firstChild; child; child = child.nextSibling) textsIn(child, found);
  return found;
}

/** @param {Text} text */
function holderOf(text) {
  let holder = text.parentNode instanceof ShadowRoot ? text.parentNode.host : text.parentElement;
  while (holder && !holder.checkVisibility() && getComputedStyle(holder).display === 'contents') holder = parentOf(holder);
  return holder;
}

/**
 * An element's box, if a person can see it.
 * @param {Element | null} element
 */
function visibleBox(element, width = innerWidth, height = innerHeight) {
  const box = element?.getBoundingClientRect();
  const inView = box && box.top < height && box.bottom > 0 && box.right > 0 && box.left < width && box.width > 1 && box.height > 1;
  return inView && element?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) ? box : undefined;
}

function noticeTexts() {
  return [...document.querySelectorAll(NOTICES)].flatMap((notice) => (notice.checkVisibility() ? textsIn(notice) : []));
}

/**
 * Takes note that what is on screen stays there for a while.
 * @param {number} ms
 */
export function lookAtTexts(ms) {
  const roots = [...changed].filter((node) => node.isConnected && !(node.parentNode && changed.has(node.parentNode)));
  changed = new Set();
  const fresh = [...roots.flatMap((root) => textsIn(root)), ...noticeTexts().filter((text) => !pictured.has(text))];
  for (const text of fresh.slice(-MAX_WATCHED)) if (!watched.has(text)) watched.set(text, undefined);
  const [width, height] = [innerWidth, innerHeight];
  for (const [text, before] of watched) {
    const holder = holderOf(text);
    const box = /\S/.test(text.data) ? visibleBox(holder, width, height) : undefined;
    if (holder && box) watched.set(text, { text: text.data, holder, box, ms: ms + (before?.text === text.data ? before.ms : 0) });
    else if (!text.isConnected && (before?.ms ?? 0) < READABLE_MS) watched.delete(text);
  }
}

/**
 * Whether a text has left the page. One that was scrolled away, or rewritten in its place as a counter is, has not.
 * @param {Sighting} sighting
 */
function isGone({ holder }) {
  const isShown = holder.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return !isShown || ![...holder.childNodes].some((child) => child instanceof Text && /\S/.test(child.data));
}

/** The texts that came and went since the last call. Those that stood together for the same time are one. */
export function takeBriefTexts() {
  const gone = [...watched.values()].filter((seen) => seen !== undefined).filter((seen) => seen.ms >= READABLE_MS && isGone(seen));
  [changed, watched] = [new Set(), new Map()];
  pictured = new Set(noticeTexts().filter((text) => visibleBox(holderOf(text))));

  /** @type {Sighting[]} */
  const joined = [];
  for (const seen of gone) {
    const last = joined.at(-1);
    if (last?.ms !== seen.ms) joined.push({ ...seen });
    else [last.text, last.holder] = [last.text + (last.holder === seen.holder ? '' : ' ') + seen.text, seen.holder];
  }
  // A framework may have drawn the same words anew.
  const shown = joined.length > 0 ? squeeze(document.body?.innerText) : '';
  return joined
    .map(({ text, box }) => ({ text: squeeze(text), box: box?.toJSON() }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text) && !shown.includes(text));
}
