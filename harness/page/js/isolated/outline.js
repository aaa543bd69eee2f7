// This frame's part of an outline. harness/page/outliner.h joins the frames, and words the result.
import { clipBox, contentBox, isScroller, pageScroller, scaleOf } from './boxes.js';
import { drawnTree } from './drawn.js';
import { ancestry, isVisible, squeeze } from './find.js';
import { tidyName } from './plain_roles.js';
import { refFor } from './refs.js';
import { askAbout, factsOf } from './roles.js';
import { hidesValue } from './secret_fields.js';

/**
 * An item is a line with those under it. Its role is "text" for a text, and "#" for a remark.
 * @typedef {import('./drawn.js').Piece} Piece
 * @typedef {{role: string, name?: string, states?: string[], text?: string, piece?: Piece, hasRef?: boolean, items?: Item[]}} Item
 */

const CONTROL_ROLES =
  /^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|option|slider|spinbutton|tab|menuitem\w*|treeitem)$/;
const OTHER_ROLES_WITH_REFS = /^(dialog|alertdialog|iframe|canvas|video|audio)$/;
/** Without a name, these say nothing that their content does not. */
const SILENT_ROLES =
  /^(generic|none|rowgroup|strong|emphasis|code|mark|time|subscript|superscript|insertion|deletion|caption|figure|form|group|img|separator|section\w+)$/;
const CELL_ROLES = /^(cell|gridcell|columnheader|rowheader)$/;
/** Asking for the roles of these would be in vain. */
const WITHOUT_ROLE =
  ':is(div, span, b, i, u, em, strong, small, code, br, label, tbody, thead, slot, body, html, svg :not(a))' +
  ':not([role], [aria-label], [aria-labelledby], [contenteditable])';
const MAX_ASKED = 20000;
const MAX_LINES = 20000;
const MAX_DEPTH = 40;
const MAX_TEXT = 20000;
const OPTIONS_IN_VIEW = 8;
/** Ends a run of text. */
const BREAK = { role: '' };

/**
 * `models` has, for an element that was not asked about, the one whose role it shares.
 * @type {{root?: Piece, isView: boolean, isPage: boolean, models?: Map<Element, Element>}}
 */
let reading = { isView: false, isPage: false };
/** Where each frame of the last outline goes, and what shows of it. @type {WeakMap<Element, {line: number, view: object | null}>} */
let frames = new WeakMap();

/** The modal dialog in front, which makes the rest of the page inert. */
function modalDialog() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return ancestry(focused).find((holder) => holder.matches(':modal')) ?? [...document.querySelectorAll(':modal')].at(-1);
}

/**
 * For a bare row, cell, item or paragraph, the table or the parent in which all of its tag have one role.
 * @param {Element} element
 */
function groupOf(element) {
  const isBare = element.matches('tr, li, p, td:not(:has(*))') &&
    element.getAttributeNames().every((name) => /^(class|id|style|data-.*)$/.test(name));
  if (!isBare || element.parentElement?.matches('tr[role], tbody[role]')) return null;
  return element.matches('tr, td') ? element.closest('table') : element.parentElement;
}

/** @param {Element} element */
function factsInOutline(element) {
  const model = reading.models?.get(element);
  if (!model) return factsOf(element);
  const facts = factsOf(model);
  const name = element instanceof HTMLTableCellElement && CELL_ROLES.test(facts?.role ?? '') ? tidyName(element.innerText) : '';
  return facts && { ...facts, name, isNamedByContent: true };
}

/**
 * Remarks on how far an element can be scrolled, around its items.
 * @param {Element} scroller
 * @param {Item[]} items
 * @returns {Item[]}
 */
function withDistances(scroller, items) {
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = scroller;
  const { flexDirection, direction } = getComputedStyle(scroller);
  const [height, width] = [scrollHeight - clientHeight, scrollWidth - clientWidth];
  const above = scrollTop + (flexDirection === 'column-reverse' && scroller !== pageScroller() ? height : 0);
  const left = scrollLeft + (direction === 'rtl' ? width : 0);
  /** @type {(px: number, where: string) => Item[]} */
  const remark = (px, where) => (px >= 2 ? [{ role: '#', text: `${Math.round(px)} px more ${where}` }] : []);
  const before = [...remark(above, 'above'), ...remark(left, 'to the left')];
  return [...before, ...items, ...remark(width - left, 'to the right'), ...remark(height - above, 'below')];
}

/**
 * @param {string} role
 * @param {Record<string, unknown>} states
 */
function stateWords(role, states) {
  /** @type {(name: string) => string[]} */
  const word = (name) => (`${states[name]}` === 'true' ? [name] : states[name] === 'mixed' ? [`${name}=mixed`] : []);
  const words = ['checked', 'disabled', 'expanded', 'invalid', 'pressed', 'selected'].flatMap(word);
  return role === 'heading' && states.level ? [...words, `level=${states.level}`] : words;
}

/**
 * What a field, a slider or a progress bar holds.
 * @param {Element} element
 */
function valueOf(element) {
  if (element instanceof HTMLProgressElement) return element.position < 0 ? '' : `${Math.round(element.position * 100)}%`;
  if (element instanceof HTMLMeterElement) return `${element.value}`;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) {
    return element.ariaValueText ?? element.ariaValueNow ?? '';
  }
  if (/^(checkbox|radio|button|submit|reset|image)$/.test(element.type)) return '';
  if ('files' in element && element.files) return [...element.files].map(({ name }) => name).join(', ');
  return hidesValue(element) ? '•'.repeat(Math.min([...element.value].length, 8)) : element.value;
}

/**
 * The options of a closed select, which are not drawn.
 * @param {HTMLSelectElement} select
 * @returns {Item[]}
 */
function optionsOf(select) {
  const all = [...select.options].filter((option) => !option.hidden || option.selected);
  const shown = all.filter((option, index) => !reading.isView || index < OPTIONS_IN_VIEW || option.selected);
  const items = shown.map(({ label, disabled, selected }) => (
    { role: 'option', name: squeeze(label), states: stateWords('option', { disabled, selected }) }));
  return shown.length < all.length ? [...items, { role: '#', text: `${all.length - shown.length} more options` }] : items;
}

/**
 * Joins each run of texts into an item.
 * @param {(Item | string)[]} parts
 */
function joinTexts(parts) {
  /** @type {Item[]} */
  const items = [];
  let run = '';
  for (const part of [...parts, BREAK]) {
    if (typeof part === 'string') {
      run += part;
      continue;
    }
    const text = squeeze(run.replace(/\p{Co}|\u200b/gu, ''));
    if (text) items.push({ role: 'text', text });
    if (part !== BREAK) items.push(part);
    run = '';
  }
  return items;
}

/** @type {(item: Item) => boolean} */
const holdsRef = (item) => Boolean(item.hasRef || item.items?.some(holdsRef));

/**
 * Whether a person could click or drag an element that is no control.
 * @param {Piece} piece
 * @param {Piece} [holder]
 */
function looksUsable({ element, style }, holder) {
  if (element instanceof HTMLLabelElement && element.control) return !isVisible(element.control);
  if (element.matches('html, body')) return false;
  const isPointedAt = /^(pointer|grab|move)$/.test(style.cursor) && style.cursor !== holder?.style.cursor;
  return isPointedAt || element.matches('[onclick], [draggable=true], [tabindex]:not([tabindex^="-"])');
}

/**
 * Leaves out what an item would say twice, in its name and under it.
 * @param {Item & {items: Item[]}} item
 * @param {boolean} isNamedByContent
 */
function dropRepeats(item, isNamedByContent) {
  if (!isNamedByContent) {
    item.items = item.items.filter(({ role, text }) => role !== 'text' || text !== item.name);
  } else if (item.role === 'row' || (CELL_ROLES.test(item.role) && item.items.some(holdsRef))) {
    item.name = '';
  } else {
    item.items = item.items.filter(holdsRef);
  }
}

/**
 * @param {Piece} piece
 * @param {Piece | undefined} holder
 * @param {{inControl?: boolean, label?: string}} around `label` is the name of the control whose label this is in.
 * @returns {(Item | string)[]}
 */
function itemsOf(piece, holder, around) {
  const { element, style } = piece;
  const facts = factsInOutline(element);
  const { role = element.matches('canvas') ? 'canvas' : 'generic', name = '', states = {} } = facts ?? {};
  const isControl = CONTROL_ROLES.test(role);
  const isUsable = !around.inControl && piece.isSeen && looksUsable(piece, holder);
  const labelled = element instanceof HTMLLabelElement && element.control && factsOf(element.control);
  const inner = { inControl: around.inControl || (isControl && role !== 'listbox'), label: labelled ? labelled.name : around.label };
  const parts = piece.parts.flatMap((part) => {
    if (typeof part !== 'string') return itemsOf(part, piece, inner);
    return inner.label?.toLowerCase().includes(squeeze(part).toLowerCase()) ? ' ' : part;
  });

  const scrolls = reading.isView && /auto|scroll/.test(style.overflow) && !element.matches('textarea') &&
    isScroller(element) && withDistances(element, []).length > 0;
  const hasRef = scrolls || isUsable || (piece.isSeen && (isControl || OTHER_ROLES_WITH_REFS.test(role)));
  if (!hasRef && !name && SILENT_ROLES.test(role)) {
    if (element.localName === 'br' || style.display.startsWith('inline-')) return [' ', ...parts, ' '];
    return style.display === 'inline' || style.display === 'contents' ? parts : [BREAK, ...parts, BREAK];
  }

  const item = { role, name, states: stateWords(role, states), text: valueOf(element), piece, hasRef, items: joinTexts(parts) };
  if (element instanceof HTMLSelectElement && item.items.length === 0) item.items = optionsOf(element);
  if (name) dropRepeats(item, facts?.isNamedByContent ?? false);
  if (scrolls) item.items = withDistances(element, item.items);
  const [first] = item.items;
  const saysNothing = !name && !item.text && item.states.length === 0;
  if (saysNothing && !first && !hasRef && !CELL_ROLES.test(role) && role !== 'progressbar') return [BREAK];
  const isWrapper = role === 'generic' ? !scrolls && first?.hasRef : /^(listitem|paragraph)$/.test(role) && !hasRef;
  if (saysNothing && isWrapper && item.items.length === 1 && first.role !== 'text') return [first];
  if (item.items.length === 1 && first.role === 'text' && !item.text) return [{ ...item, text: first.text, items: [] }];
  return [item];
}

/**
 * Begins an outline, and returns the elements whose roles it needs.
 * @param {Element | null} subject Null for the whole frame.
 * @param {import('./boxes.js').Box | null} view The part of the frame's viewport to keep to, if any.
 */
export function beginOutline(subject, view) {
  const top = subject ?? modalDialog() ?? document.documentElement;
  const models = new Map();
  reading = { root: top ? drawnTree(top, view) : undefined, isView: view !== null, isPage: top === document.documentElement, models };
  /** The first bare element of each tag in each group. @type {Map<Element, Record<string, Element>>} */
  const firsts = new Map();
  /** @type {Element[]} */
  const elements = [];
  /** @type {(part?: Piece | string) => void} */
  const collect = (part) => {
    if (typeof part !== 'object') return;
    const { element } = part;
    const group = part.isSeen && element.checkVisibility({ contentVisibilityAuto: true }) && groupOf(element);
    const model = group && firsts.get(group)?.[element.localName];
    if (model) models.set(element, model);
    else if (group) firsts.set(group, { ...firsts.get(group), [element.localName]: element });
    if (!model && elements.length < MAX_ASKED && !element.matches(WITHOUT_ROLE)) elements.push(element);
    part.parts.forEach(collect);
  };
  collect(reading.root);
  return askAbout(elements);
}

/**
 * What shows of a frame, in its own pixels.
 * @param {Piece} piece
 */
function viewOfFrame({ element, clip }) {
  const [box, scale] = [contentBox(element), scaleOf(element)];
  const { x, y, width, height } = clipBox(box, clip);
  return { x: (x - box.x) / scale.x, y: (y - box.y) / scale.y, width: width / scale.x, height: height / scale.y };
}

/**
 * Ends an outline, once the roles have been learnt.
 * @param {number} refCount How many refs the launch has handed out.
 */
export function endOutline(refCount) {
  const { root, isView, isPage } = reading;
  const items = root ? joinTexts(itemsOf(root, undefined, {})) : [];
  /** @type {{lines: object[], refCount: number}} */
  const outline = { lines: [], refCount };
  frames = new WeakMap();
  /** @type {(item: Item, depth: number) => void} */
  const add = ({ role, name, states, text, piece, hasRef, items = [] }, depth) => {
    if (outline.lines.length >= MAX_LINES) return;
    if (piece && role === 'iframe') frames.set(piece.element, { line: outline.lines.length, view: isView ? viewOfFrame(piece) : null });
    const ref = piece && hasRef ? refFor(piece.element, outline) : undefined;
    const isSecret = (piece && hasRef && hidesValue(piece.element)) || undefined;
    outline.lines.push({ depth, role, name: name?.slice(0, MAX_TEXT), states, ref, isSecret, text: text?.slice(0, MAX_TEXT) });
    for (const inner of items) add(inner, Math.min(depth + 1, MAX_DEPTH));
  };
  for (const item of root && isView && isPage ? withDistances(pageScroller(), items) : items) add(item, 0);
  reading = { isView, isPage };
  return outline;
}

/** @param {Element} frame */
export function placeInOutline(frame) {
  return frames.get(frame) ?? null;
}
