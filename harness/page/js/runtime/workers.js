// Keeps dedicated workers in step with their owner. A worker runs its timers only when its owner asks, and its
// messages wait until it answers. The questions and answers travel among the ordinary messages, which orders them.
import { invalidateProbe } from './activity.js';
import { NativePromise, amendOptions, apply, construct, defineProperty, inWindow, listen, scope, wrapConstructor, wrapMethod } from './core.js';
import { place } from './random.js';
import { dateShift, pageTime } from './time.js';

/**
 * @typedef {object} Child
 * @property {Worker} worker
 * @property {Event[]} inbox What it has posted, and the page has yet to see.
 * @property {boolean} unasked It has been given something since it last answered.
 * @property {number} time The page time that it was last told.
 * @property {number} nextTimer The tick of its next timer.
 * @property {boolean} [hasWorkers]
 * @property {boolean} [blocked] It is in a request that blocks its thread.
 * @property {((answer?: Probe) => void)} [onAnswer]
 */

/** Names the property that marks a message as the runtime's own. */
export const CONTROL = '__retakeControl';
const postToWorker = scope.Worker?.prototype.postMessage;

/** In the order of their creation. @type {Map<Worker, Child>} */
export const children = new Map();
let childCount = 0;

/**
 * Stops keeping a worker in step. What it has posted is still delivered.
 * @param {Child} child
 */
export function releaseChild(child) {
  child.unasked = false;
  child.nextTimer = Infinity;
  child.onAnswer?.();
  children.delete(child.worker);
}

/**
 * Releases a worker until it answers the question that it was last asked.
 * @param {Child} child
 */
export function suspendChild(child) {
  releaseChild(child);
  child.onAnswer = (answer) => {
    if (!answer) return;
    child.unasked = true;
    children.set(child.worker, child);
    invalidateProbe();
  };
}

/**
 * Lets a worker catch up with `time`, and resolves to how it then stands.
 * @param {Child} child
 * @param {object} request
 * @returns {Promise<Probe | undefined>}
 */
export function askChild(child, request) {
  child.unasked = false;
  child.time = pageTime();
  apply(postToWorker, child.worker, [{ [CONTROL]: { ...request, time: child.time, dateShift, ask: true } }]);
  return new NativePromise((resolve) => (child.onAnswer = resolve));
}

/**
 * Sends a request that needs no answer.
 * @param {Child} child
 * @param {object} request
 */
export function tellChild(child, request) {
  apply(postToWorker, child.worker, [{ [CONTROL]: request }]);
}

/** @param {Child} child */
export function tellPageTime(child) {
  if (child.time < pageTime() || dateShift > 0) tellChild(child, { time: (child.time = pageTime()), dateShift });
}

/** Has every worker asked again, since something may have reached one without its owner's help. */
export function wakeWorkers() {
  for (const child of children.values()) {
    child.unasked = true;
    tellChild(child, { wake: true });
  }
}

let posted = false;

/** What goes through a port, a broadcast or a lock may be for any worker, also for one of this worker's owner's. */
export function notePost() {
  posted = true;
  wakeWorkers();
}

/** Whether something has gone that way since the last call. */
export function takePosted() {
  const was = posted;
  posted = false;
  return was;
}

/** @param {Worker} worker */
function adopt(worker) {
  /** @type {Child} */
  const child = { worker, inbox: [], unasked: true, time: pageTime(), nextTimer: Infinity };
  children.set(worker, child);
  invalidateProbe();
  /** @param {any} event */
  const hold = (event) => {
    if (!event.isTrusted) return;
    const control = event.data?.[CONTROL];
    if (control) {
      event.stopImmediatePropagation();
      if (control.closed) releaseChild(child);
      else if ('blocked' in control) child.blocked = control.blocked;
      else child.onAnswer?.(control);
    } else if (config.virtual && children.has(worker)) {
      event.stopImmediatePropagation();
      child.inbox.push(new MessageEvent('message', { data: event.data, ports: [...event.ports] }));
    }
  };
  listen.call(worker, 'message', hold);
  // A plain event, rather than an ErrorEvent, means that its script did not load.
  listen.call(worker, 'error', (event) => event instanceof ErrorEvent || releaseChild(child));
  return worker;
}

// Nothing else reaches a worker before its script runs, so its place travels in its name.
wrapConstructor('Worker', (native, args, target) => {
  const prefix = `${place} ${pageTime() * +config.virtual} #${String(++childCount).padStart(6, '0')}`;
  return adopt(construct(native, amendOptions(args, 1, { name: (given = '') => `${prefix}\n${given}` }), target));
});

wrapMethod(scope.Worker?.prototype, 'postMessage', (native, worker, args) => {
  const child = children.get(worker);
  if (child) {
    tellPageTime(child);
    child.unasked = true;
  }
  return apply(native, worker, args);
});

wrapMethod(scope.Worker?.prototype, 'terminate', (native, worker) => {
  const child = children.get(worker);
  if (child) {
    child.inbox.length = 0;
    releaseChild(child);
  }
  return apply(native, worker, []);
});

export const postToOwner = inWindow ? undefined : scope.postMessage?.bind(scope);

if (postToOwner) {
  const name = scope.name.slice(scope.name.indexOf('\n') + 1);
  defineProperty(scope, 'name', { value: name, writable: true, configurable: true });
  wrapMethod(scope, 'close', (native) => {
    // The script goes on to the end of its task, and may post more.
    queueMicrotask(() => postToOwner({ [CONTROL]: { closed: true } }));
    return apply(native, scope, []);
  });
  for (const [owner, method] of config.virtual ? [[XMLHttpRequest.prototype, 'send'], [scope, 'importScripts']] : []) {
    wrapMethod(owner, method, (native, self, args) => {
      postToOwner({ [CONTROL]: { blocked: true } });
      try {
        return apply(native, self, args);
      } finally {
        postToOwner({ [CONTROL]: { blocked: false } });
      }
    });
  }
}
