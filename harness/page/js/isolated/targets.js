// From a target to the elements of this frame that it matches.
import { allElements, ancestry, drawnChildren, findAll, findByText, hasWholeWords, innermost, isVisible } from './find.js';
import { contentText, tidyName } from './plain_roles.js';
import { elementOfRef } from './refs.js';
import { mayHaveRole, spellRole } from './roles.js';

/**
 * A retake.v1.Target that is no point.
 * @typedef {{selector?: string, text?: string, role?: string, name?: string, test_id?: string, ref?: string,
 *   exact?: boolean, nth?: number, within?: Target}} Target
 * @typedef {(element: Element) => import('./roles.js').Facts | undefined} FactsOf
 * @typedef {Set<Element> | undefined} Scopes What to look inside, or else the whole frame.
 */

/**
 * Whether an element or anything in it can be seen. A wrapper may have no box of its own.
 * @param {Element} element
 * @returns {boolean}
 */
export function showsAnything(element) {
  if (!element.checkVisibility() && getComputedStyle(element).display !== 'contents') return false;
  return isVisible(element) || drawnChildren(element).some((child) => child instanceof Element && showsAnything(child));
}

/**
 * @param {Element} element
 * @param {Scopes} scopes
 */
export function isInScope(element, scopes) {
  return !scopes || ancestry(element).some((holder) => scopes.has(holder));
}

/**
 * False only for an element whose name is plainly its text, and lacks these words.
 * @param {Element} element
 * @param {string} name
 */
function mayBeNamed(element, name) {
  const text = tidyName(element.textContent).toLowerCase();
  if (!text || text.includes(name.toLowerCase()) || element.firstElementChild || element.shadowRoot) return true;
  if (!element.matches(':is(a, button, td, th, option):not([aria-label], [aria-labelledby], [title], [role])')) return true;
  const hasMoreText = ['::before', '::after'].some((pseudo) => getComputedStyle(element, pseudo).content !== 'none');
  return hasMoreText || Boolean(/** @type {HTMLButtonElement} */ (element).labels?.length);
}

/**
 * The elements whose roles and names decide what a target with a role matches.
 * @param {Target} target
 * @param {Scopes} scopes
 */
export function roleCandidates({ role = '', name }, scopes) {
  return [...allElements()].filter((element) => mayHaveRole(element, spellRole(role)) && !scopes?.has(element) &&
    isInScope(element, scopes) && mayBeNamed(element, tidyName(name)) && showsAnything(element));
}

/**
 * The browser gives a row or a list's item no name, so an element without one goes by its text.
 * @param {Target} target
 * @param {Scopes} scopes
 * @param {FactsOf} factsOf
 */
function findByRole(target, scopes, factsOf) {
  const role = spellRole(target.role ?? '');
  const all = roleCandidates(target, scopes).filter((element) => factsOf(element)?.role === role);
  const wanted = tidyName(target.name);
  if (!wanted) return { elements: all, rank: 0 };

  const lower = wanted.toLowerCase();
  /** @type {(text: string) => boolean} */
  const isWhole = (text) => (target.exact ? text === wanted : text.toLowerCase() === lower);
  /** @type {(text: string) => boolean} */
  const hasPart = (text) => !target.exact && hasWholeWords(text.toLowerCase(), lower);
  /** @type {(test: (name: string) => boolean) => Element[]} */
  const named = (test) => all.filter((element) => test(factsOf(element)?.name ?? ''));
  /** @type {(test: (element: Element) => boolean) => Element[]} */
  const unnamed = (test) => innermost(named((name) => !name).filter(test));
  const searches = [
    () => named((name) => name === wanted),
    () => named(isWhole),
    () => unnamed((element) => [element, ...element.children].some((part) => isWhole(contentText(part)))),
    () => named(hasPart),
    () => unnamed((element) => hasPart(contentText(element))),
  ];
  for (const [rank, search] of searches.entries()) {
    const elements = search();
    if (elements.length > 0) return { elements, rank };
  }
  return { elements: [], rank: searches.length };
}

/**
 * The elements that match a target best, visible or not, and how well: 0 is best. `within` and `nth` are the caller's.
 * @param {Target} target
 * @param {Scopes} scopes
 * @param {FactsOf} factsOf
 * @returns {{elements: Element[], rank: number}}
 */
export function findTarget(target, scopes, factsOf) {
  const { selector, text, role, test_id: testId, ref } = target;
  if (role !== undefined) return findByRole(target, scopes, factsOf);
  if (text !== undefined) return findByText(text, (element) => isInScope(element, scopes), target.exact ?? false);
  const found =
    selector !== undefined ? findAll(selector)
    : ref !== undefined ? [elementOfRef(ref)].filter((element) => element !== undefined)
    : [...allElements()].filter((element) => element.getAttribute('data-testid') === testId);
  return { elements: found.filter((element) => !scopes?.has(element) && isInScope(element, scopes)), rank: 0 };
}
