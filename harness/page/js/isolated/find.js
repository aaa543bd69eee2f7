// Finds the elements that a target names.

/**
 * Every element in document order, through open shadow roots.
 * @param {Document | ShadowRoot} [root]
 * @returns {Generator<Element>}
 */
export function* allElements(root = document) {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    if (element.shadowRoot) yield* allElements(element.shadowRoot);
  }
}

/** @param {Element} element */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/**
 * The nodes that are drawn in an element: those of its open shadow root, or those that a slot was given.
 * @param {Element} element
 * @returns {Node[]}
 */
export function drawnChildren(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).childNodes];
}

/**
 * An element and all that holds it, innermost first.
 * @param {Element | null} element
 */
export function ancestry(element) {
  const chain = [];
  for (; element; element = parentOf(element)) chain.push(element);
  return chain;
}

/**
 * Matches `selector`, where a descendant combinator may cross into a shadow root, as in "my-list button".
 * @param {Element} element
 * @param {string} selector
 * @returns {boolean}
 */
function matchesThroughHosts(element, selector) {
  if (element.matches(selector)) return true;
  const root = element.getRootNode();
  if (!(root instanceof ShadowRoot)) return false;
  return [...selector.matchAll(/\s*>\s*|\s+/g)].some(({ 0: combinator, index }) => {
    const [outer, inner] = [selector.slice(0, index), selector.slice(index + combinator.length)];
    const parses = [outer, inner].every((part) => CSS.supports(`selector(${part})`));
    return parses && element.matches(inner) && ancestry(root.host).some((host) => matchesThroughHosts(host, outer));
  });
}

const XPATH = /^(xpath=|\.{0,2}\/|\()/;

/**
 * Throws if a CSS or XPath selector is malformed.
 * @param {string} selector
 */
export function checkSelector(selector) {
  if (XPATH.test(selector)) document.createExpression(selector.replace(/^xpath=/, ''));
  else document.createDocumentFragment().querySelector(selector.replace(/^css=/, ''));
}

/**
 * The elements that a CSS or XPath selector matches. Throws if it is malformed.
 * @param {string} selector
 * @returns {Element[]}
 */
export function findAll(selector) {
  checkSelector(selector);
  if (XPATH.test(selector)) {
    const nodes = document.evaluate(selector.replace(/^xpath=/, ''), document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: nodes.snapshotLength }, (_, index) => nodes.snapshotItem(index))
      .map((node) => (node instanceof Element ? node : node?.parentElement))
      .filter((node) => node instanceof Element);
  }
  const css = selector.replace(/^css=/, '').trim();
  return [...allElements()].filter((element) => matchesThroughHosts(element, css));
}

/** @param {Element} element */
export function isVisible(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/** @param {string | null | undefined} text */
export function squeeze(text) {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

/**
 * The text that a person sees on an element. What has been typed into it is left out.
 * @param {Element} element
 */
export function visibleText(element) {
  if (element instanceof HTMLInputElement) return /^(button|submit|reset)$/.test(element.type) ? element.value : '';
  return squeeze(element instanceof HTMLElement ? element.innerText : element.textContent);
}

/** @param {Element} element */
export function labelsOf(element) {
  return ['aria-label', 'placeholder', 'alt', 'title'].map((name) => squeeze(element.getAttribute(name))).filter(Boolean);
}

/** A letter of a script that puts spaces between its words. */
const LETTER = String.raw`(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}])[\p{L}\p{M}]`;
/** Between two letters, or within a number. A badge's count may touch its label, so a letter and a digit are apart. */
const WITHIN_WORD = new RegExp(String.raw`(?<=${LETTER})${LETTER}|(?<=\p{N})[.,]?\p{N}|(?<=\p{N}[.,])\p{N}`, 'uy');

/**
 * @param {string} text
 * @param {string} words
 */
export function hasWholeWords(text, words) {
  const isEdge = (/** @type {number} */ at) => ((WITHIN_WORD.lastIndex = at), !WITHIN_WORD.test(text));
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (isEdge(at) && isEdge(at + words.length)) return true;
  }
  return false;
}

/**
 * An element's text, with spaces around each box in it. `innerText` joins an icon's ligature to the word after it.
 * @param {Node} node
 * @returns {string}
 */
function spacedText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' || visibility !== 'visible') return '';
  const text = [...node.childNodes].map(spacedText).join('');
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/**
 * The innermost visible elements that show `text`, and how well they match: 0 is best.
 * @param {string} text
 * @param {(element: Element) => boolean} isAllowed
 * @param {boolean} exact Only a whole text or label in the same case matches.
 * @returns {{elements: Element[], rank: number}}
 */
export function findByText(text, isAllowed, exact) {
  const wanted = squeeze(text);
  const lower = wanted.toLowerCase();
  const letters = lower.replace(/\s/g, '');
  // innerText is slow, so it is asked only of elements that could match.
  const candidates = [...allElements()]
    .filter((element) => element.matches('input, [aria-label], [placeholder], [alt], [title]') ||
        element.textContent?.toLowerCase().replace(/\s/g, '').includes(letters))
    .filter((element) => isAllowed(element) && isVisible(element))
    .map((element) => ({ element, shown: visibleText(element), labels: labelsOf(element) }));

  /** @type {((candidate: {element: Element, shown: string, labels: string[]}) => boolean)[]} */
  const tests = [
    ({ shown }) => shown === wanted,
    ({ shown, labels }) => [shown, ...labels].some((words) => (exact ? words === wanted : words.toLowerCase() === lower)),
    ({ element, shown, labels }) => [shown, ...labels].some((words) => hasWholeWords(words.toLowerCase(), lower)) ||
      (shown.toLowerCase().includes(lower) && hasWholeWords(squeeze(spacedText(element)).toLowerCase(), lower)),
  ];
  for (const [rank, test] of tests.slice(0, exact ? 2 : undefined).entries()) {
    const matches = candidates.filter(test).map(({ element }) => element);
    if (matches.length > 0) return { elements: innermost(matches), rank };
  }
  return { elements: [], rank: tests.length };
}

/**
 * Those of some elements that hold none of the others.
 * @param {Element[]} elements
 */
export function innermost(elements) {
  const holders = new Set(elements.flatMap((element) => ancestry(parentOf(element))));
  return elements.filter((element) => !holders.has(element));
}

/**
 * The innermost element at a point of this frame's viewport.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element; ) element = inner;
  return element;
}
