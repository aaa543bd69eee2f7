// setTimeout and setInterval. On the virtual clock they wait in a queue until the loop runs them, so that no
// script of the page's runs while the browser's clock is moving. On the real clock the queue only mirrors them.
import { callSite, invalidateProbe, isRetired, noteRun } from './activity.js';
import { apply, scope, wrapMethod } from './core.js';
import { pageTime } from './time.js';

/**
 * @typedef {object} Timer
 * @property {number} id
 * @property {number} due
 * @property {number} delay
 * @property {number} depth How many timers, each set by the last, led to this one.
 * @property {any[]} call The callback and its arguments.
 * @property {boolean} repeats
 * @property {string} [site] Where it was set, while a step may wait for it. An interval loses it after its first run.
 * @property {number} [nativeId]
 */

export const nativeSetTimeout = setTimeout.bind(scope);
const nativeSetInterval = setInterval.bind(scope);
const nativeClearTimeout = clearTimeout.bind(scope);

/** The page's timers have positive ids and the runtime's negative ones. @type {Map<number, Timer>} */
const timers = new Map();
/** The waiting timers, the next one last. @type {Timer[]} */
const timerQueue = [];
let lastPageId = 0;
let lastOwnId = 0;
/** The timer whose callback, or what follows from it, is running. @type {Timer | undefined} */
let runningTimer;

/** @param {Timer} timer */
function schedule(timer) {
  // HTML's rule for nested timers, which also keeps a chain of them from holding the clock for ever.
  timer.depth = (runningTimer?.depth ?? 0) + 1;
  timer.due = pageTime() + (timer.depth > 5 ? Math.max(timer.delay, 4) : timer.delay);
  let [low, high] = [0, timerQueue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timerQueue[middle].due > timer.due) low = middle + 1;
    else high = middle;
  }
  timerQueue.splice(low, 0, timer);
  invalidateProbe();
}

/** @param {Timer} timer */
function unschedule(timer) {
  const index = timerQueue.lastIndexOf(timer);
  if (index >= 0) timerQueue.splice(index, 1);
}

/** @param {Timer} timer */
function beginRun(timer) {
  runningTimer = timer;
  unschedule(timer);
  if (timer.repeats) schedule(timer);
}

/**
 * An interval that its first run has cleared counts as a one-shot timer: that is how RxJS schedules.
 * @param {Timer} timer
 */
function endRun(timer) {
  runningTimer = undefined;
  if (!timer.repeats) timers.delete(timer.id);
  if (timer.site !== undefined && !timers.has(timer.id)) noteRun(timer.site);
  timer.site = undefined;
}

/**
 * @param {Pick<Timer, 'call' | 'delay' | 'repeats' | 'site'>} details
 * @param {number} id
 */
function addTimer(details, id) {
  /** @type {Timer} */
  const timer = { id, due: 0, depth: 0, ...details };
  if (!config.virtual) timer.nativeId = (timer.repeats ? nativeSetInterval : nativeSetTimeout)(runOnRealClock, timer.delay, timer);
  timers.set(id, timer);
  schedule(timer);
  return id;
}

/** @param {Timer} timer */
function runOnRealClock(timer) {
  const [callback, ...args] = timer.call;
  beginRun(timer);
  try {
    if (typeof callback === 'function') apply(callback, scope, args);
    else nativeSetTimeout(callback);
  } finally {
    endRun(timer);
  }
}

/**
 * The page's setTimeout or setInterval.
 * @param {Function} native
 * @param {any[]} args
 * @param {boolean} repeats
 */
function addPageTimer(native, args, repeats) {
  const [callback, delay, ...rest] = args;
  if (typeof callback !== 'function') {
    // The browser says at once whether it would run such a script: it throws, or returns 0.
    const trial = apply(native, scope, args);
    if (!trial) return trial;
    nativeClearTimeout(trial);
  }
  return addTimer({ call: [callback, ...rest], delay: Math.max(0, delay | 0), repeats, site: callSite() }, ++lastPageId);
}

/** @param {number} id */
export function clearTimer(id) {
  const timer = timers.get(id);
  if (!timer) return;
  timers.delete(id);
  unschedule(timer);
  nativeClearTimeout(timer.nativeId);
}

/**
 * A one-shot timer on the page's clock, which the page cannot clear.
 * @param {() => void} callback
 * @param {number} delay
 */
export function setTimer(callback, delay) {
  return addTimer({ call: [callback], delay: Math.max(0, Math.trunc(delay) || 0), repeats: false, site: callSite() }, --lastOwnId);
}

/**
 * The same, for a timer that keeps no step going.
 * @param {() => void} callback
 * @param {number} delay A whole number.
 */
export function setUnawaitedTimer(callback, delay) {
  return addTimer({ call: [callback], delay: Math.max(0, delay), repeats: false }, --lastOwnId);
}

/** The tick of the next timer. */
export function nextTimer() {
  return timerQueue.at(-1)?.due ?? Infinity;
}

/** The tick of the next timer that a step should wait for. */
export function nextAwaitedTimer() {
  return timerQueue.findLast(({ site }) => site !== undefined && !isRetired(site))?.due ?? Infinity;
}

/**
 * Runs the next timer. The browser calls it, as a task of its own, so that its errors and microtasks are handled as ever.
 * @param {() => Promise<void>} idle Resolves once the tasks that follow from it have run.
 */
export async function runNextTimer(idle) {
  const timer = timerQueue[timerQueue.length - 1];
  const [callback, ...args] = timer.call;
  beginRun(timer);
  try {
    timer.nativeId = nativeSetTimeout(callback, 0, ...args);
    await idle();
  } finally {
    endRun(timer);
  }
}

wrapMethod(scope, 'setTimeout', (native, _, args) => addPageTimer(native, args, false));
wrapMethod(scope, 'setInterval', (native, _, args) => addPageTimer(native, args, true));
for (const name of ['clearTimeout', 'clearInterval']) wrapMethod(scope, name, (_, __, [id]) => clearTimer(Math.max(0, id | 0)));
