// Holds service workers. One has no owner, so Retake tells it the time and asks it how it stands. The answers that it
// gives to a page's requests wait for their turn at the gate: see harness/network/worker_answers.h.
import { NativePromise, apply, listen, scope, tell, wrapMethod } from './core.js';
import { settled } from './jobs.js';
import './requests.js';

export const inServiceWorker = config.virtual && 'ServiceWorkerGlobalScope' in scope;

/** Lets each answer go, by its number. @type {Map<number, (value?: unknown) => void>} */
const answers = new Map();
let lastAnswer = 0;
/** The answers for which something waits that keeps Retake's clock from moving. @type {Set<number>} */
const hurried = new Set();

/**
 * Lets an answer go as soon as it is ready.
 * @param {number} id
 * @param {boolean} hurries
 */
export function releaseAnswer(id, hurries) {
  if (hurries && answers.has(id)) hurried.add(id);
  answers.get(id)?.();
}

/** Whether the worker's timers must run by the wall clock, since the page's stands until the worker is done. */
export function isHurried() {
  return hurried.size > 0 || scope.serviceWorker.state !== 'activated';
}

if (inServiceWorker) {
  wrapMethod(scope.FetchEvent.prototype, 'respondWith', (native, event, args) => {
    if (args.length === 0) return apply(native, event, args);
    const id = ++lastAnswer;
    const turn = new NativePromise((resolve) => answers.set(id, resolve));
    const hold = async () => {
      await settled(args[0]);
      hurried.delete(id);
      tell('answerReady', { id });
      await turn;
      answers.delete(id);
      hurried.delete(id);
      return args[0];
    };
    /** @type {(response: unknown) => void} */
    let respond = () => {};
    apply(native, event, [new NativePromise((resolve) => (respond = resolve))]);
    tell('answerBegun', { id, url: event.request.url, method: event.request.method });
    respond(hold());
  });
  wrapMethod(scope, 'fetch', (native, self, args) => {
    tell('workerFetch', { activated: scope.serviceWorker.state === 'activated' });
    return apply(native, self, args);
  });
}

// The clock waits for the messages between a page and a service worker, which pass through the browser.
if (config.virtual) {
  for (const type of [scope.ServiceWorker, scope.Client]) {
    wrapMethod(type?.prototype, 'postMessage', (native, receiver, args) => {
      apply(native, receiver, args);
      if (receiver.state !== 'redundant') tell('workerMessage', { underWay: 1 });
    });
  }
  /** @param {Event} event */
  const noteArrival = (event) => event.isTrusted && tell('workerMessage', { underWay: -1 });
  try {
    const inbox = inServiceWorker ? scope : navigator.serviceWorker;
    if (inbox) listen.call(inbox, 'message', noteArrival);
  } catch {
    // A sandboxed frame may not ask for service workers.
  }
}
