// The ways to name an element that are likely to outlast an edit to the page.
import { selectorFor } from './describe.js';
import { ancestry, parentOf, visibleText } from './find.js';
import { contentText } from './plain_roles.js';

/** @typedef {import('./targets.js').Target} Target */

const MAX_NAME = 80;
const MAX_HOLDERS = 3;
/** What these hold tells them from each other. */
const ITEM_ROLES = /^(row|listitem|article)$/;
/** A page has few of these, so they narrow a search even without a name. */
const AREA_ROLES = /^(dialog|alertdialog|menu|listbox|navigation|main|banner|contentinfo|complementary|search)$/;
/** It makes no difference where these are hit. */
export const PLAIN_CONTROLS = /^(button|link|checkbox|radio|switch|tab|menuitem\w*|option)$/;

/**
 * The first words of a long text. A target matches by whole words.
 * @param {string} text
 */
function firstWords(text) {
  return text.length <= MAX_NAME ? text : text.slice(0, Math.max(0, text.lastIndexOf(' ', MAX_NAME)));
}

/**
 * @param {Element} element
 * @param {import('./targets.js').FactsOf} factsOf
 * @returns {Target[]}
 */
function ownNames(element, factsOf) {
  const { role = 'generic', name = '' } = factsOf(element) ?? {};
  const testId = element.getAttribute('data-testid');
  const isItem = ITEM_ROLES.test(role);
  const texts = isItem ? [...element.children].map(contentText).filter((text) => /\p{L}/u.test(text)).slice(0, 2) : [];
  const names = role === 'generic' ? [] : [...texts, name || (isItem ? contentText(element) : '')].map(firstWords);
  return [
    ...(testId ? [{ test_id: testId }] : []),
    ...[...new Set(names)].filter(Boolean).map((words) => ({ role, name: words })),
    ...(AREA_ROLES.test(role) && !name ? [{ role }] : []),
  ];
}

/**
 * Targets for an element, the best first. The caller takes the first that matches nothing else. One whose `nth` is 0
 * will do among others too, once it has the element's place.
 * @param {Element} element
 * @param {import('./targets.js').FactsOf} factsOf Knows the element and all that holds it.
 * @returns {Target[]}
 */
export function durableTargets(element, factsOf) {
  const role = factsOf(element)?.role ?? 'generic';
  const selector = selectorFor(element);
  const text = (element.textContent?.length ?? 0) < 10 * MAX_NAME ? visibleText(element) : '';
  const own = ownNames(element, factsOf);
  const isMarked = /^[\w-]+[#[][^>]*$/.test(selector);
  if (own.length === 0 && isMarked) return [{ selector }, { selector, nth: 0 }];
  if (own.length === 0 && role !== 'generic') own.push({ role });
  else if (own.length === 0 && text && text.length <= MAX_NAME && !element.matches(':read-write')) own.push({ text });

  const holders = ancestry(parentOf(element)).map((holder) => ownNames(holder, factsOf)).filter((names) => names.length > 0);
  const narrowed = holders.slice(0, MAX_HOLDERS).flat().flatMap((within) => own.map((target) => ({ ...target, within })));
  const counted = own.filter((target) => target.name || target.test_id).map((target) => ({ ...target, nth: 0 }));
  return [...own, ...narrowed, ...(isMarked ? [{ selector }] : []), ...counted, { selector }, { selector, nth: 0 }];
}
