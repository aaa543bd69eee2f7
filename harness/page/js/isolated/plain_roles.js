// Roles and names as the markup plainly gives them, for where the browser cannot be asked: in the middle of a person's
// click, in an element map, and in content that it has not rendered yet.
import { drawnChildren, squeeze } from './find.js';

/** The first that matches applies. */
const ROLES = Object.entries({
  link: 'a[href]',
  button: 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
  checkbox: 'input[type=checkbox]',
  radio: 'input[type=radio]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  listbox: 'select:is([multiple], [size]:not([size="1"]))',
  combobox: 'select, input[list]',
  searchbox: 'input[type=search]',
  textbox: 'input:not([type=hidden]), textarea',
  option: 'option',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img:not([alt=""])',
  dialog: 'dialog',
  navigation: 'nav',
  main: 'main',
  article: 'article',
  group: 'fieldset',
  listitem: 'li',
  row: 'table:has(th):not([role=presentation], [role=none]) > * > tr',
});
const NAMED_BY_CONTENT = /^(link|button|checkbox|radio|switch|option|heading|tab|menuitem\w*|treeitem|tooltip)$/;

/**
 * A name without its outer spaces, and without the letters of an icon font.
 * @param {string | null | undefined} name
 */
export function tidyName(name) {
  return squeeze(name?.replace(/\p{Co}/gu, ' '));
}

/** @param {Element} element */
export function plainRole(element) {
  const [given] = squeeze(element.getAttribute('role')).toLowerCase().split(' ');
  if (given === 'none' || given === 'presentation') return '';
  return given || (ROLES.find(([, selector]) => element.matches(selector))?.[0] ?? '');
}

/**
 * The text that a node adds to a name. The values of fields are left out.
 * @param {Node} node
 * @returns {string}
 */
function spokenText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' || visibility !== 'visible' || node.matches('[aria-hidden=true], select, textarea')) return '';
  const label = node.ariaLabel || node.getAttribute('alt');
  const text = label || drawnChildren(node).map(spokenText).join('');
  return !label && !node.matches('br') && (display === 'inline' || display === 'contents') ? text : ` ${text} `;
}

/** @param {Element} element */
export function contentText(element) {
  return tidyName(drawnChildren(element).map(spokenText).join(''));
}

/** @param {Element} element */
export function plainName(element) {
  const { labels, value } = /** @type {HTMLInputElement} */ (element);
  const sources = [
    () => element.ariaLabelledByElements?.map((label) => label.ariaLabel || contentText(label)).join(' '),
    () => element.ariaLabel,
    () => [...(labels ?? element.querySelectorAll(':scope > legend'))].map(contentText).join(' '),
    () => (element.matches('input:is([type=button], [type=submit], [type=reset])') ? value : element.getAttribute('alt')),
    () => (NAMED_BY_CONTENT.test(plainRole(element)) ? contentText(element) : ''),
    () => element.getAttribute('title'),
    () => element.getAttribute('placeholder'),
  ];
  for (const source of sources) {
    const name = tidyName(source());
    if (name) return name;
  }
  return '';
}

/**
 * @param {Element} element
 * @returns {import('./roles.js').Facts | undefined}
 */
export function plainFacts(element) {
  const role = element.closest('[aria-hidden=true], [inert]') ? '' : plainRole(element);
  return role ? { role, name: plainName(element), isNamedByContent: NAMED_BY_CONTENT.test(role), states: {} } : undefined;
}
