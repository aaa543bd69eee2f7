// setTimeout and setInterval. On the virtual clock they wait in a queue until the loop runs them, so that no
// script of the page's runs while the browser's clock is moving. On the real clock the queue only mirrors them.
import { callSite, invalidateProbe, isRetired, noteRun } from './activity.js';
import { apply, scope, wrapMethod } from './core.js';
import { pageTime, elapsed } from './time.js';

/**
 * @typedef {object} Timer
 * @property {number} id
 * @property {number} due
 * @property {number} delay
 * @property {number} depth How many timers, each set by the last, led to this one.
 * @property {any[]} call The callback and its arguments.
 * @property {string} [site] Where a one-shot timer was set. An interval has none.
 * @property {number} [nativeId]
 */

export const nativeSetTimeout = setTimeout.bind(scope);
const nativeClearTimeout = clearTimeout.bind(scope);

/** @type {Map<number, Timer>} */
const timers = new Map();
/** The waiting timers, the next one last. @type {Timer[]} */
const timerQueue = [];
let lastTimerId = 0;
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
function noteFired(timer) {
  unschedule(timer);
  if (timer.site !== undefined) noteRun(timer.site);
  else schedule(timer);
}

/**
 * @param {Function} native
 * @param {any[]} args
 * @param {string} [site]
 */
function addTimer(native, [callback, delay, ...rest], site) {
  /** @type {Timer} */
  const timer = { id: 0, due: 0, delay: Math.max(0, delay | 0), depth: 0, call: [callback, ...rest], site };
  if (config.virtual) {
    timer.id = ++lastTimerId;
  } else {
    const fire = () => {
      if (site !== undefined) timers.delete(timer.id);
      noteFired(timer);
      if (typeof callback === 'function') apply(callback, scope, rest);
      else nativeSetTimeout(callback);
    };
    timer.id = timer.nativeId = apply(native, scope, [fire, delay]);
  }
  timers.set(timer.id, timer);
  schedule(timer);
  return timer.id;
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
 * A one-shot timer on the page's clock.
 * @param {() => void} callback
 * @param {number} delay
 */
export function setTimer(callback, delay) {
  return addTimer(nativeSetTimeout, [callback, delay], callSite());
}

/**
 * The same, for a timer that holds no step.
 * @param {() => void} callback
 * @param {number} delay
 */
export function setUnawaitedTimer(callback, delay) {
  /** @type {number} */
  const id = addTimer(nativeSetTimeout, [() => (clearTimer(id), callback()), delay]);
  return id;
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
  runningTimer = timer;
  noteFired(timer);
  const [callback, ...args] = timer.call;
  timer.nativeId = nativeSetTimeout(callback, 0, ...args);
  await idle();
  if (timer.site !== undefined) timers.delete(timer.id);
  runningTimer = undefined;
}

wrapMethod(scope, 'setTimeout', (native, _, args) => addTimer(native, args, callSite()));
wrapMethod(scope, 'setInterval', (native, _, args) => addTimer(native, args));
for (const name of ['clearTimeout', 'clearInterval']) wrapMethod(scope, name, (_, __, [id]) => clearTimer(id | 0));

if (config.virtual) {
  const IDLE_DELAY = 16;
  const IDLE_PERIOD = 50;
  wrapMethod(scope, 'requestIdleCallback', (_, __, [callback]) =>
    setTimer(() => {
      const end = elapsed() + IDLE_PERIOD;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - elapsed()) });
    }, IDLE_DELAY),
  );
  wrapMethod(scope, 'cancelIdleCallback', (_, __, [id]) => clearTimer(id | 0));
  wrapMethod(scope.Scheduler?.prototype, 'postTask', (native, self, [callback, options]) => {
    if (!(options?.delay > 0)) return apply(native, self, [callback, options]);
    const post = () => apply(native, self, [callback, { ...options, delay: 0 }]);
    return new Promise((resolve) => setTimer(() => resolve(post()), options.delay));
  });
}
