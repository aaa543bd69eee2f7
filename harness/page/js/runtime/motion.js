// What moves from frame to frame: requestAnimationFrame, animations and scrolling.
import { callSite } from './activity.js';
import { apply, inWindow, listen, scope, tell, wrapMethod } from './core.js';
import { pageTime, elapsed } from './time.js';

/** Pending requestAnimationFrame callbacks. @type {Map<number, {site: string, nativeId: number}>} */
const frameRequests = new Map();
/** The sites of callback loops that outlasted a step. One is forgotten when its loop stops. @type {Set<string>} */
let retiredLoops = new Set();
/** By element, the animations that outlasted a step. @type {WeakMap<object, Set<string>>} */
const retiredAnimations = new WeakMap();
/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();
/** Finite SMIL animations that are running. @type {Set<Element>} */
const svgAnimations = new Set();
/** How long the browser takes to grow its message about an invalid field. No script can see that animation. */
const VALIDATION_MESSAGE_MS = 1200;
/** The fields that were found invalid in the last while, each with the tick by which its message is still. */
const invalidFields = /** @type {Map<Element, number>} */ (new Map());
let awaitsValidation = true;
let lastFrameAt = -1;
let lastScrollAt = -Infinity;

function trackFrameRequests() {
  wrapMethod(scope, 'requestAnimationFrame', (native, _, args) => {
    const [callback] = args;
    if (typeof callback !== 'function') return apply(native, scope, args);
    const earliest = lastFrameAt + 1;
    /** @param {number} time */
    const fire = (time) => {
      // Taking a picture sends further frames within a tick, and their number can vary.
      if (config.virtual && pageTime() < earliest) return void (request.nativeId = apply(native, scope, [fire]));
      lastFrameAt = pageTime();
      frameRequests.delete(id);
      callback(config.virtual ? elapsed() : time);
    };
    const id = apply(native, scope, [fire]);
    const request = { site: callSite(), nativeId: id };
    frameRequests.set(id, request);
    return id;
  });
  wrapMethod(scope, 'cancelAnimationFrame', (native, _, args) => {
    const id = args[0] | 0;
    const request = frameRequests.get(id);
    apply(native, scope, request ? [request.nativeId] : args);
    frameRequests.delete(id);
  });
}

/** The shadow roots in the document that scripts have attached, closed ones too. */
export function* attachedShadowRoots() {
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    else if (root.isConnected) yield root;
  }
}

/** @returns {Generator<Animation>} */
function* runningAnimations() {
  yield* document.getAnimations();
  for (const root of attachedShadowRoots()) yield* root.getAnimations();
}

/** The finite animations that a step should wait for, each with the time that it has left. */
function awaitedAnimations() {
  const found = [];
  for (const animation of /** @type {Iterable<any>} */ (runningAnimations())) {
    const end = animation.effect?.getComputedTiming().endTime;
    const rate = animation.playbackRate;
    if (animation.playState !== 'running' || !Number.isFinite(end) || rate === 0) continue;
    const element = animation.effect.target ?? animation;
    const name = animation.animationName ?? animation.transitionProperty ?? animation.id;
    if (retiredAnimations.get(element)?.has(name)) continue;
    const left = rate > 0 ? (end - animation.currentTime) / rate : animation.currentTime / -rate;
    found.push({ element, name, left: animation.pending ? 0 : Math.ceil(left - 0.05) });
  }
  return found;
}

/** The time until the message of an invalid field is still. Only the field that has the focus can have one. */
function validationLeft() {
  for (const [field, end] of invalidFields) {
    if (end <= pageTime() || !field.matches(':focus:invalid')) invalidFields.delete(field);
  }
  return Math.min(...invalidFields.values()) - pageTime();
}

/**
 * `needsFrames`: every tick needs a frame. `animatingFor`: the time until the next finite animation ends, if one
 * that the step should wait for is running.
 */
export function probeMotion() {
  if (!inWindow) return { needsFrames: false, animatingFor: Infinity };
  const sites = new Set([...frameRequests.values()].map(({ site }) => site));
  retiredLoops = new Set([...retiredLoops].filter((site) => sites.has(site)));
  for (const element of svgAnimations) if (!element.isConnected) svgAnimations.delete(element);
  const needsFrames = sites.size > 0 || pageTime() - lastScrollAt < 16;
  const stepwise = sites.size > retiredLoops.size || svgAnimations.size > 0;
  const unlisted = stepwise ? 0 : validationLeft();
  const animatingFor = awaitedAnimations().reduce((least, { left }) => Math.min(least, left), unlisted);
  return { needsFrames, animatingFor };
}

/** Retires all that is moving, and names it. */
export function retireMotion() {
  if (!inWindow) return [];
  const names = new Set();
  for (const { site } of frameRequests.values()) {
    if (!retiredLoops.has(site)) names.add('a requestAnimationFrame loop');
    retiredLoops.add(site);
  }
  for (const { element, name } of awaitedAnimations()) {
    retiredAnimations.set(element, (retiredAnimations.get(element) ?? new Set()).add(name));
    const selector = `${element.localName ?? ''}${element.id ? `#${element.id}` : ''}`;
    names.add(`an animation${name ? ` of ${name}` : ''}${selector ? ` on ${selector}` : ''}`);
  }
  if (svgAnimations.size > 0) names.add('an SVG animation');
  svgAnimations.clear();
  if (invalidFields.size > 0) awaitsValidation = false;
  invalidFields.clear();
  return [...names];
}

if (inWindow) {
  trackFrameRequests();
  listen.call(scope, 'scroll', () => (lastScrollAt = pageTime()), true);
  /** @param {any} event */
  const onInvalid = ({ target }) => awaitsValidation && invalidFields.set(target, pageTime() + VALIDATION_MESSAGE_MS);
  if (config.virtual) listen.call(scope, 'invalid', onInvalid, true);
  // A view transition goes on only once the compositor has its picture of the old state.
  for (const type of config.virtual ? [Document, Element] : []) {
    wrapMethod(type.prototype, 'startViewTransition', (native, self, args) => (tell('needsDisplay'), apply(native, self, args)));
  }
  wrapMethod(Element.prototype, 'attachShadow', (native, self, args) => {
    const root = apply(native, self, args);
    shadowRoots.add(new WeakRef(root));
    return root;
  });
  /** @param {any} event */
  const onSvgAnimation = ({ type, target }) => {
    const endless = ['repeatCount', 'repeatDur'].some((name) => target.getAttribute(name) === 'indefinite');
    if (type === 'beginEvent' && !endless && target.hasAttribute('dur')) svgAnimations.add(target);
    else svgAnimations.delete(target);
  };
  for (const type of ['beginEvent', 'endEvent']) listen.call(scope, type, onSvgAnimation, true);
}
