// The build joins these modules into one, so each top-level name must be unique.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. A string child is always text, never markup: this is the only way that the card builds anything.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {ParentNode} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {...Child} children
 */
export function button(attributes, onClick, ...children) {
  const element = h('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', onClick);
  return element;
}

/** @param {string} css */
export function styleSheet(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/**
 * @param {number | undefined} part
 * @param {number | undefined} whole
 */
export function percent(part, whole) {
  return `${(100 * (part ?? 0)) / (whole || 1)}%`;
}
