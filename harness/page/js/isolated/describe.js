// Describes an element so that a person knows it and a selector finds it again.
import { ancestry, labelsOf, visibleText } from './find.js';

const INTERACTIVE =
  'a[href], button, input, select, textarea, label, summary, option, canvas, video, [contenteditable], [onclick], ' +
  '[tabindex], [draggable=true], [role=button], [role=link], [role=tab], [role=menuitem], [role=option], [role=checkbox]';

/** @param {Element} element */
export function isInteractive(element) {
  return ancestry(element).some((holder) => holder.matches(INTERACTIVE)) || getComputedStyle(element).cursor === 'pointer';
}

/**
 * A short selector that matches only this element.
 * @param {Element} element
 * @returns {string}
 */
export function selectorFor(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const prefix = root instanceof ShadowRoot ? `${selectorFor(root.host)} ` : '';
  /** @type {(node: Element) => string} */
  const withinRoot = (node) => {
    const tag = CSS.escape(node.localName);
    const classes = [...node.classList].slice(0, 3).map((name) => `.${CSS.escape(name)}`);
    const attributes = ['data-testid', 'name', 'aria-label']
      .filter((name) => node.hasAttribute(name))
      .map((name) => `[${name}="${node.getAttribute(name)?.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\a ')}"]`);
    const marks = [...(node.id ? [`#${CSS.escape(node.id)}`] : []), ...attributes, ...classes, classes.join(''), ''];
    const unique = marks.find((mark) => root.querySelectorAll(tag + mark).length === 1);
    if (unique !== undefined) return tag + unique;
    const twins = [...(node.parentNode?.children ?? [])].filter((sibling) => sibling.localName === node.localName);
    const step = twins.length > 1 ? `${tag}:nth-of-type(${twins.indexOf(node) + 1})` : tag;
    return node.parentElement ? `${withinRoot(node.parentElement)} > ${step}` : step;
  };
  return prefix + withinRoot(element);
}

/** @param {Element} element */
export function describeElement(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const small = (element.textContent?.length ?? 0) < 2000;
  return {
    selector: selectorFor(element),
    tag: element.localName,
    text: (small && visibleText(element)) || (labelsOf(element)[0] ?? ''),
    box: { x, y, width, height },
    interactive: isInteractive(element),
  };
}
