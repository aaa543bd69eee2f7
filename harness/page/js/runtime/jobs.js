// A job is work that finishes outside the page's thread, whenever it is ready. The clock stands still until it has,
// and where its result is a promise, the page gets the results in the order in which it asked.
import { invalidateProbe } from './activity.js';
import { NativePromise, listen } from './core.js';

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {Promise<unknown>} finished
 * @property {boolean} [ready] `finished` has resolved.
 * @property {() => void} [release] Hands the result to the page.
 * @property {() => void} [onPostponed]
 */

/** In the order in which they are waited for. @type {Set<Job>} */
export const jobs = new Set();

/**
 * Resolves once `promise` has settled. It calls no `then`, which a page may have replaced.
 * @param {unknown} promise
 */
export async function settled(promise) {
  try {
    await promise;
  } catch {
    // Whoever asked gets the error.
  }
}

/**
 * Holds the clock until `promise` settles.
 * @param {string} name
 * @param {Promise<unknown>} promise
 * @param {() => void} [release]
 */
export function addJob(name, promise, release) {
  const follow = async () => {
    await settled(promise);
    job.ready = true;
    if (!config.virtual) finishJob(job);
  };
  /** @type {Job} */
  const job = { name, finished: follow(), release };
  jobs.add(job);
  invalidateProbe();
  return job;
}

/** @param {Job} job */
export function finishJob(job) {
  jobs.delete(job);
  job.release?.();
}

/**
 * Moves a job to the end of the line, if it keeps a result that is ready from the page: it may need that very result.
 * @param {Job} job
 * @returns {boolean} Whether it did.
 */
export function postponeJob(job) {
  const line = [...jobs];
  if (!jobs.has(job) || !line.slice(line.indexOf(job) + 1).some((later) => later.ready && later.release)) return false;
  jobs.delete(job);
  jobs.add(job);
  job.onPostponed?.();
  return true;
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
 * The same, for work that needs `input` from the page or the network, which a held clock would keep from coming.
 * @template T
 * @param {string} name
 * @param {unknown} input
 * @param {Promise<T>} promise
 */
export async function inTurnAfter(name, input, promise) {
  await new NativePromise((resolve) => [input, promise].forEach(async (each) => resolve(await settled(each))));
  return inTurn(name, promise);
}

/**
 * Holds the clock until `target` gets one of the events.
 * @param {string} name
 * @param {EventTarget} target
 * @param {string[]} events
 */
export function holdUntil(name, target, events) {
  return addJob(name, new NativePromise((resolve) => events.forEach((type) => listen.call(target, type, resolve, true))));
}
