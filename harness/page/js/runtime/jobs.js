// A job is work that finishes outside the page's thread, whenever it is ready. The clock stands still until it has,
// and where its result is a promise, the page gets the results in the order in which it asked.
import { invalidateProbe } from './activity.js';
import { NativePromise, listen } from './core.js';

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {Promise<unknown>} finished
 * @property {() => void} [release] Hands the result to the page.
 */

/** Oldest first. @type {Set<Job>} */
export const jobs = new Set();

/**
 * Holds the clock until `promise` settles.
 * @param {string} name
 * @param {Promise<unknown>} promise
 * @param {() => void} [release]
 */
export function addJob(name, promise, release) {
  const ignore = () => {};
  const job = { name, finished: promise.then(ignore, ignore), release };
  jobs.add(job);
  invalidateProbe();
  if (!config.virtual) job.finished.then(() => finishJob(job));
}

/** @param {Job} job */
export function finishJob(job) {
  jobs.delete(job);
  job.release?.();
}

/**
 * A promise that settles as `promise` does, when its turn comes.
 * @template T
 * @param {string} name
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export function inTurn(name, promise) {
  return new NativePromise((resolve) => addJob(name, promise, () => resolve(promise)));
}

/**
 * Holds the clock until `target` gets one of the events.
 * @template {EventTarget} T
 * @param {string} name
 * @param {T} target
 * @param {string[]} events
 */
export function holdUntil(name, target, events) {
  addJob(name, new NativePromise((resolve) => events.forEach((type) => listen.call(target, type, resolve, true))));
  return target;
}
