// What else waits for a time that the browser would measure itself, and so is given a timer on the virtual clock.
import { NativePromise, amendOptions, apply, inWindow, listen, scope, unlisten, wrapMethod } from './core.js';
import { elapsed } from './time.js';
import { clearTimer, setTimer } from './timers.js';

const TICK_MS = 16;
const IDLE_PERIOD_MS = 50;

/**
 * Has a pair of global methods call back a tick later.
 * @param {string} request
 * @param {string} cancel
 * @param {() => unknown} makeArgument
 */
function callBackAfterTick(request, cancel, makeArgument) {
  /** The timer of each request. @type {Map<number, number>} */
  const pending = new Map();
  let lastId = 0;
  wrapMethod(scope, request, (native, self, args) => {
    const [callback] = args;
    if (typeof callback !== 'function') return apply(native, self, args);
    const id = ++lastId;
    pending.set(id, setTimer(() => (pending.delete(id), callback(makeArgument())), TICK_MS));
    return id;
  });
  wrapMethod(scope, cancel, (native, self, args) => {
    apply(native, self, args);
    clearTimer(pending.get(args[0] | 0) ?? 0);
    pending.delete(args[0] | 0);
  });
}

if (config.virtual) {
  const idleDeadline = scope.IdleDeadline?.prototype;
  callBackAfterTick('requestIdleCallback', 'cancelIdleCallback', () => {
    const end = elapsed() + IDLE_PERIOD_MS;
    return { __proto__: idleDeadline, didTimeout: false, timeRemaining: () => Math.max(0, end - elapsed()) };
  });
  // A worker gets frames of its own from the compositor, at no fixed tick.
  if (!inWindow) callBackAfterTick('requestAnimationFrame', 'cancelAnimationFrame', elapsed);

  wrapMethod(scope.Scheduler?.prototype, 'postTask', (native, self, args) => {
    const { delay, signal } = args[1] ?? {};
    const waits = typeof args[0] === 'function' && delay >= 1 && Number.isFinite(+delay) && !signal?.aborted;
    if (!waits) return apply(native, self, args);
    return new NativePromise((resolve) => {
      // The browser rejects a task whose signal is aborted.
      const post = () => {
        clearTimer(timer);
        if (signal) unlisten.call(signal, 'abort', post);
        resolve(apply(native, self, amendOptions(args, 1, { delay: () => 0 })));
      };
      if (signal) listen.call(signal, 'abort', post);
      const timer = setTimer(post, delay);
    });
  });

  const Controller = AbortController;
  const { abort } = Controller.prototype;
  wrapMethod(AbortSignal, 'timeout', (native, self, args) => {
    apply(native, self, args); // It checks the argument.
    const controller = new Controller();
    setTimer(() => apply(abort, controller, [new DOMException('signal timed out', 'TimeoutError')]), args[0]);
    return controller.signal;
  });
}
