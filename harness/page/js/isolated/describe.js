// Describes an element so that a person knows it and a selector finds it again.
import { ancestry, labelsOf, visibleText } from './find.js';

const INTERACTIVE =
  'a[href], button, input, select, textarea, label, summary, option, canvas, video, [contenteditable], [onclick], ' +
  '[tabindex], [draggable=true], [role=button], [role=link], [role=tab], [role=menuitem], [role=option], [role=checkbox]';

/** @param {Element} element */
export function isInteractive(element) {
  return ancestry(element).some((holder) => holder.matches(INTERACTIVE)) || getComputedStyle(element).cursor === 'pointer';
}

/** The ids of React, MUI, Radix, Angular, Vue, Ember and the like, and those with a hash or a UUID in them. */
const GENERATED_ID = new RegExp([
  /[:«][rR][0-9a-zA-Z]+[:»]|(^|[-_])_[rR]_[0-9a-zA-Z]*_/,
  /^(mui|radix|headlessui|react-aria|react-select|downshift|rc|mat|cdk|ng|ember|ext|yui|el-id|ui-id|v|pv_id|pr_id|input)\b\D*\d/,
  /^(ember|react-aria|yui_|uid|id)[-_]?\d/,
  /(?=[0-9a-f]*[a-f])(?=([a-f]*\d){3})[0-9a-f]{8}/,
  /^mantine-\w{9}\b/,
].map(({ source }) => source).join('|'));
/** The classes that Emotion, styled-components, JSS, Svelte and CSS modules make up. */
const GENERATED_CLASS = /^(css|sc|jsx|svelte|emotion)-|^jss\d|^_\w+_\w{5}_\d+$|-module__|_\w+__[\w-]{5}$/;

/**
 * Whether an id was made up by a framework, so that it changes with the next edit or the next run.
 * @param {string} id
 */
export function isGeneratedId(id) {
  return GENERATED_ID.test(id);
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
    const [tag, id] = [CSS.escape(node.localName), node.getAttribute('id')];
    const classes = [...node.classList].filter((name) => !GENERATED_CLASS.test(name)).slice(0, 3).map((name) => `.${CSS.escape(name)}`);
    const attributes = ['data-testid', 'name', 'aria-label']
      .filter((name) => node.hasAttribute(name))
      .map((name) => `[${name}="${node.getAttribute(name)?.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\a ')}"]`);
    const marks = [...(id && !isGeneratedId(id) ? [`#${CSS.escape(id)}`] : []), ...attributes, ...classes, classes.join(''), ''];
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
