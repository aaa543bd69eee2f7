// Tells Retake what the person did. flow/watch/flow_builder.cc reads these messages.
import { selectorFor } from '../../../harness/page/js/isolated/describe.js';
import { durableTargets } from '../../../harness/page/js/isolated/durable.js';
import { findAll, isVisible } from '../../../harness/page/js/isolated/find.js';
import { plainFacts } from '../../../harness/page/js/isolated/plain_roles.js';
import { findTarget } from '../../../harness/page/js/isolated/targets.js';
/** @import { Target } from '../../../harness/page/js/isolated/targets.js' */

/** @type {(() => void)[]} */
export const afterEachReport = [];

/**
 * @param {object} message `action` is a retake.v1.Action.
 */
export function report(message) {
  const viewport = window === window.top ? { width: innerWidth, height: innerHeight } : undefined;
  Reflect.get(globalThis, '__retakeWatch')(JSON.stringify({ ...message, viewport }));
  for (const listener of afterEachReport) listener();
}

/**
 * Listens to what a person does, before the page can. What scripts dispatch will happen again by itself.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type], element: Element) => void} listener
 */
export function onPerson(type, listener) {
  const handle = (/** @type {WindowEventMap[Type]} */ event) => {
    const element = event.composedPath().find((node) => node instanceof Element) ?? document.documentElement;
    if (event.isTrusted) listener(event, element);
  };
  addEventListener(type, handle, { capture: true, passive: true });
}

/**
 * What a target matches in this frame.
 * @param {Target} target
 * @returns {Element[]}
 */
function matchesOf(target) {
  return findTarget(target, target.within && new Set(matchesOf(target.within)), plainFacts).elements.filter(isVisible);
}

/**
 * The first durable target that finds an element of the top frame.
 * @param {Element} element
 */
function durableTargetFor(element) {
  for (const target of durableTargets(element, plainFacts)) {
    const matches = matchesOf(target);
    const nth = 1 + matches.indexOf(element);
    if (nth === 0 || (matches.length > 1 && target.nth === undefined)) continue;
    // An inner frame may have a match too, which would come after those of this one.
    const mayBeAmbiguous = matches.length > 1 || (!target.selector && !target.text && findAll('iframe, frame').some(isVisible));
    return { ...target, nth: mayBeAmbiguous ? nth : undefined };
  }
  return undefined;
}

/**
 * A target for an element. A replay looks in every frame, so in an inner one "button" would be too little.
 * @param {Element} element
 */
export function targetFor(element) {
  const durable = window === window.top && !element.matches('[type=file]') && durableTargetFor(element);
  if (durable) return durable;
  const selector = selectorFor(element);
  if (window === window.top || /[#[]/.test(selector) || element.getRootNode() !== document) return { selector };
  const steps = [];
  for (let node = element; node.parentElement; node = node.parentElement) {
    const place = [...node.parentElement.children].indexOf(node) + 1;
    const last = node === node.parentElement.lastElementChild ? ':last-child' : '';
    steps.unshift(`${CSS.escape(node.localName)}:nth-child(${place})${last}`);
  }
  return { selector: ['html', ...steps].join(' > ') };
}

/** @param {KeyboardEvent | MouseEvent} event */
export function modifiersOf(event) {
  return ['Control', 'Alt', 'Meta', 'Shift'].filter((name) => event.getModifierState(name));
}

/** Controls whose popups are the browser's, not the page's. Only the value that comes of them is recorded. */
export const PICKERS =
  'select, option, optgroup, input:is([type=date], [type=datetime-local], [type=month], [type=week], [type=time], ' +
  '[type=color], [type=range], [type=file])';
