// The browser's own roles and names. No script can read them, so Retake asks for those of some elements and hands
// them in: see harness/page/roles.h.
import { plainFacts, tidyName } from './plain_roles.js';

/**
 * `states` has the properties of CDP's AXNode, by their names.
 * @typedef {{role: string, name: string, isNamedByContent?: boolean, states: Record<string, unknown>}} Facts
 */

/** Chromium's own roles, by the words that Playwright has for them. Its other ones, in capitals too, say nothing. */
const SPELLINGS = new Map(Object.entries({
  image: 'img', DisclosureTriangle: 'button', DisclosureTriangleGrouped: 'button', PopUpButton: 'button',
  Date: 'textbox', DateTime: 'textbox', InputTime: 'textbox', ColorWell: 'textbox', MenuListOption: 'option',
  Iframe: 'iframe', IframePresentational: 'iframe', Video: 'video', Audio: 'audio', Canvas: 'canvas',
  LayoutTable: 'table', LayoutTableRow: 'row', LayoutTableCell: 'cell',
}));

/** The tags that may have a role without saying so. A role that is not here may be that of any tag. */
const TAGS = new Map(Object.entries({
  button: 'button, input, summary', link: 'a, area', checkbox: 'input', radio: 'input', switch: 'input',
  slider: 'input', spinbutton: 'input', searchbox: 'input', textbox: 'input, textarea, [contenteditable]',
  combobox: 'select, input', listbox: 'select', option: 'option', heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img, svg, [role~=image]', list: 'ul, ol, menu', listitem: 'li', table: 'table', row: 'tr', cell: 'td',
  gridcell: 'td, [role~=cell]', columnheader: 'th', rowheader: 'th', dialog: 'dialog', status: 'output',
  navigation: 'nav', main: 'main', banner: 'header', contentinfo: 'footer', complementary: 'aside', region: 'section',
  form: 'form', search: 'search', article: 'article', paragraph: 'p', progressbar: 'progress', iframe: 'iframe, frame',
  group: 'fieldset, details, optgroup, address, hgroup, [popover]',
}));
const NO_TAG_HAS = /^(alert|alertdialog|grid|log|menu\w*|radiogroup|tab|tablist|tabpanel|toolbar|tooltip|tree\w*)$/;

/** @type {Element[]} */
let asked = [];
/** @type {WeakMap<Element, Facts>} */
let known = new WeakMap();

/** @param {string} role */
export function spellRole(role) {
  return SPELLINGS.get(role) ?? (/^[A-Z]/.test(role) ? 'generic' : role);
}

/**
 * Whether it is worth asking if an element has a role. A custom element may give itself any.
 * @param {Element} element
 * @param {string} role
 */
export function mayHaveRole(element, role) {
  if (element.localName.includes('-') || element.getAttribute('role')?.toLowerCase().includes(role)) return true;
  return !NO_TAG_HAS.test(role) && element.matches(TAGS.get(role) ?? ':not(div, span), [aria-label], [tabindex]');
}

/**
 * Begins a question to the browser, and forgets the last answer.
 * @param {Element[]} elements
 */
export function askAbout(elements) {
  known = new WeakMap();
  return (asked = elements);
}

/** @param {(Facts | null)[]} answers One for each element of the question. Null for one that the browser ignores. */
export function learnRoles(answers) {
  for (const [index, facts] of answers.entries()) {
    if (!facts) continue;
    const isEditor = facts.role === 'generic' && facts.states.editable && facts.states.focusable;
    known.set(asked[index], { ...facts, role: isEditor ? 'textbox' : spellRole(facts.role), name: tidyName(facts.name) });
  }
  asked = [];
}

/**
 * What the browser has said of an element. It says nothing of what `content-visibility` has put off rendering.
 * @param {Element} element
 */
export function factsOf(element) {
  const facts = known.get(element);
  if (facts) return facts.name || getComputedStyle(element).contentVisibility !== 'auto' ? facts : (plainFacts(element) ?? facts);
  return element.checkVisibility() && !element.checkVisibility({ contentVisibilityAuto: true }) ? plainFacts(element) : undefined;
}
