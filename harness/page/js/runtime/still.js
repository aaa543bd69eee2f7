// Holds the caret and endless animations at a fixed phase for a picture, and lets them go on as if nothing had happened.
import { apply, nativeTimes } from './core.js';
import { attachedShadowRoots } from './motion.js';

/** The share of an iteration at which an animation stands. At a round one, many would be invisible or between two steps. */
const STILL_PHASE = 0.2371;

/** @type {(() => void)[]} */
const stillReleases = [];

/** The document and its shadow roots, whether a script or the parser made them. */
function allRoots() {
  const roots = new Set([document, ...attachedShadowRoots()]);
  for (const root of roots) {
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.add(shadowRoot);
  }
  return roots;
}

/**
 * Shows an effect at one time, above the page's own animations.
 * @param {KeyframeEffect} effect
 * @param {number} time
 */
function overlayEffect(effect, time) {
  const animation = new Animation(effect);
  animation.currentTime = time;
  stillReleases.push(() => animation.cancel());
}

/**
 * The constructor's own copy would fire the events of a CSS animation.
 * @param {KeyframeEffect} effect
 */
function copyEffect(effect) {
  const { target, pseudoElement, composite } = effect;
  return new KeyframeEffect(target, effect.getKeyframes(), { ...effect.getTiming(), pseudoElement, composite });
}

/** @param {Document | ShadowRoot} root */
function hideCaret(root) {
  const focused = /** @type {HTMLElement | null} */ (root.activeElement);
  if (!focused?.matches('input:read-write, textarea:read-write') && !focused?.isContentEditable) return;
  const node = focused.isContentEditable ? /** @type {Document} */ (root).getSelection()?.focusNode : undefined;
  const holder = node instanceof Element ? node : (node?.parentElement ?? focused);
  // A caret whose colour is marked as important still shows, but does not blink.
  const frame = { caretColor: 'transparent', caretAnimation: 'manual' };
  overlayEffect(new KeyframeEffect(holder, [frame, frame], 1), 0);
}

/**
 * The animation stays in its iteration and its phase, so that it fires no event.
 * @param {Animation} animation
 */
function freezeAnimation(animation) {
  const { effect, playbackRate, currentTime } = animation;
  if (!(effect instanceof KeyframeEffect) || typeof currentTime !== 'number') return;
  const { endTime, duration, delay = 0, iterationStart = 0, currentIteration, direction = '' } = effect.getComputedTiming();
  if (animation.playState !== 'running' || playbackRate === 0 || endTime !== Infinity || !Number.isFinite(duration)) return;

  /** @param {number} iteration */
  const stillTime = (iteration) => {
    const mirrored = direction.startsWith('alternate') && iteration % 2 === 1;
    return delay + (iteration - iterationStart + (mirrored ? 1 - STILL_PHASE : STILL_PHASE)) * Number(duration);
  };
  const time = stillTime(currentIteration ?? 0);
  const startTime = apply(nativeTimes.start.get, animation, []);
  animation.playbackRate = 0;
  if (currentTime >= delay && time >= Math.max(delay, 0)) animation.currentTime = time;
  else overlayEffect(copyEffect(effect), stillTime(Math.ceil(iterationStart + Math.max(-delay, 0) / Number(duration))));
  // The compositor would go on showing its own last value, unless the effect is attached anew.
  const { target } = effect;
  effect.target = null;
  effect.target = target;
  stillReleases.push(() => {
    // On the real clock, the page may have taken the animation over.
    if (animation.playbackRate !== 0) return;
    animation.playbackRate = playbackRate;
    if (animation.playState === 'idle') return;
    if (startTime !== null && animation.playState === 'running') apply(nativeTimes.start.set, animation, [startTime]);
    else animation.currentTime = currentTime;
  });
}

/**
 * When a SMIL animation's present or next run starts, and how long an iteration is. Undefined if it will not run.
 * @param {SVGAnimationElement} element
 */
function svgRunOf(element) {
  const endless = ['repeatCount', 'repeatDur'].some((name) => element.getAttribute(name) === 'indefinite');
  try {
    return { endless, start: element.getStartTime(), duration: element.getSimpleDuration() };
  } catch {
    return undefined;
  }
}

/**
 * All of a drawing's animations share one clock. It is set to a time soon after the last endless one has begun. If
 * that would undo a finite one, it is set to the same place in a coming iteration.
 * @param {SVGSVGElement} svg
 */
function freezeSvg(svg) {
  if (svg.ownerSVGElement || svg.animationsPaused()) return;
  const elements = /** @type {NodeListOf<SVGAnimationElement>} */ (svg.querySelectorAll('animate, animateMotion, animateTransform, set'));
  const runs = [...elements].map(svgRunOf);
  const endless = runs.flatMap((run) => (run?.endless ? [run] : []));
  if (endless.length === 0) return;
  const now = svg.getCurrentTime();
  const milliseconds = endless.map(({ duration }) => Math.max(Math.round(duration * 1000), 1));
  /** @type {(a: number, b: number) => number} */
  const divisor = (a, b) => (b === 0 ? a : divisor(b, a % b));
  const period = milliseconds.reduce((a, b) => Math.min((a * b) / divisor(a, b), 3600000)) / 1000;
  const first = Math.max(0, ...endless.map(({ start }) => start)) + (STILL_PHASE * Math.min(...milliseconds)) / 1000;
  const periods = endless.length < runs.length ? Math.max(0, Math.ceil((now - first) / period)) : 0;

  const frameTime = () => Number(apply(nativeTimes.timeline.get, document.timeline, []));
  const since = frameTime();
  svg.pauseAnimations();
  svg.setCurrentTime(first + periods * period);
  stillReleases.push(() => {
    svg.setCurrentTime(now + (frameTime() - since) / 1000);
    svg.unpauseAnimations();
  });
}

export function releaseStill() {
  for (const release of stillReleases.splice(0)) release();
}

export function freeze() {
  releaseStill();
  for (const root of allRoots()) {
    root.getAnimations().forEach(freezeAnimation);
    for (const svg of root.querySelectorAll('svg')) if (svg instanceof SVGSVGElement) freezeSvg(svg);
    hideCaret(root);
  }
}
