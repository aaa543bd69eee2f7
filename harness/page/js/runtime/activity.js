// Tells work that a step should wait for from work that goes on for ever, such as polling.
//
// Nothing can be known to be endless in advance. So whatever keeps coming back in a step that reaches its limit is
// retired: it still runs, but holds no later step. Work is known by the call stack that scheduled it.

import { inWindow, tell } from './core.js';

/** @type {any} */
const NativeError = Error;
const { set } = Reflect;
/** Libraries such as zone.js and RxJS put some twenty calls of their own between the page's and the browser. */
const SITE_FRAMES = 40;

/** @type {Set<string>} */
const retiredSites = new Set();
/** How often each site's work has run in this step. @type {Map<string, number>} */
const siteRuns = new Map();
let active = false;
let probeInvalidated = false;

/** @type {(() => void) | undefined} */
let onNewWork;

/**
 * Has `listener` called whenever a timer or a job is added.
 * @param {() => void} listener
 */
export function watchNewWork(listener) {
  onNewWork = listener;
}

/** Tells Retake that its last probe is out of date. */
export function invalidateProbe() {
  if (config.virtual && inWindow && !probeInvalidated) tell('probeInvalidated');
  probeInvalidated = true;
  onNewWork?.();
}

export function noteProbe() {
  probeInvalidated = false;
}

/** The call stack, whatever the page has set for its own errors. */
export function callSite() {
  const { stackTraceLimit, prepareStackTrace } = NativeError;
  // A page may have frozen these, which Reflect.set tolerates.
  set(NativeError, 'stackTraceLimit', SITE_FRAMES);
  if (prepareStackTrace) set(NativeError, 'prepareStackTrace', undefined);
  const site = `${new NativeError().stack}`;
  set(NativeError, 'stackTraceLimit', stackTraceLimit);
  if (prepareStackTrace) set(NativeError, 'prepareStackTrace', prepareStackTrace);
  return site;
}

/** @param {string} site */
export function isRetired(site) {
  return retiredSites.has(site);
}

/**
 * Notes that work has run, which restarts the step's quiet period unless it is retired.
 * @param {string} site
 */
export function noteRun(site) {
  if (retiredSites.has(site)) return;
  siteRuns.set(site, (siteRuns.get(site) ?? 0) + 1);
  active = true;
}

/** Whether work has run since the last call. */
export function takeActivity() {
  const was = active;
  active = false;
  return was;
}

/** Retires the sites that ran more than once in this step, and says whether there were any. */
export function retireRepeatedSites() {
  const before = retiredSites.size;
  for (const [site, runs] of siteRuns) if (runs > 1) retiredSites.add(site);
  return retiredSites.size > before;
}

export function forgetRuns() {
  siteRuns.clear();
}
