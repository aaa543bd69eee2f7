// The performance timeline on the virtual clock. Marks, measures and the stages of a document's loading have their page
// times. What the browser measures by the wall clock reads as having taken no time.
import { amendOptions, apply, construct, getOwnPropertyDescriptor, inWindow, listen, scope, wrapConstructor, wrapMethod, wrapProperty } from './core.js';
import { elapsed, peekElapsed, timeOrigin } from './time.js';

/** A time of 0 means "not yet", so what has happened took at least this long. */
const LEAST_MS = 0.1;
const IS_TIME = /(Time|Timestamp|Start|End|Duration|Restart)$|^dom[A-Z]/;
const FETCH_STAGES = /^(fetch|domainLookup|connect|request|response)(Start|End)$/;
const ENTRY_CLASSES = `PerformanceResourceTiming PerformancePaintTiming PerformanceEventTiming PerformanceElementTiming
  PerformanceLongAnimationFrameTiming PerformanceScriptTiming LargestContentfulPaint LayoutShift`.split(/\s+/);

/** When the document reached each stage of its loading. @type {Map<string, number>} */
const stageTimes = new Map();
/** The browser's getters of `performance.timing`, which tell whether a stage is over. @type {Map<string, any>} */
const nativeStages = new Map();
const timing = inWindow ? performance.timing : undefined;

/**
 * When the document reached a stage, if it has.
 * @param {string} stage
 */
function stageTime(stage) {
  if (FETCH_STAGES.test(stage) || stage === 'navigationStart') return 0;
  if (stage === 'secureConnectionStart') return location.protocol === 'https:' ? 0 : undefined;
  if (!nativeStages.has(stage) || apply(nativeStages.get(stage), timing, []) === 0) return undefined;
  return stageTimes.get(stage.replace(/Event(Start|End)$/, '')) ?? 0;
}

/**
 * @param {PerformanceEntry} entry
 * @param {string} name
 */
function entryTime(entry, name) {
  const time = entry.entryType === 'navigation' ? stageTime(name === 'duration' ? 'loadEventEnd' : name) : undefined;
  return time === undefined ? 0 : Math.max(time, LEAST_MS);
}

/**
 * Replaces the numbers of a class, in its getters and in its JSON.
 * @param {string} type
 * @param {(self: any, name: string, value: number) => number} replace
 */
function replaceNumbers(type, replace) {
  const prototype = scope[type]?.prototype;
  for (const name of Object.keys(prototype ?? {})) {
    wrapProperty(prototype, name, { get: (self, value) => (typeof value === 'number' ? replace(self, name, value) : value) });
  }
  if (prototype && Object.hasOwn(prototype, 'toJSON')) wrapMethod(prototype, 'toJSON', jsonByGetters);
}

/** @type {(native: Function, self: any, args: any[]) => unknown} */
function jsonByGetters(native, self, args) {
  const json = apply(native, self, args);
  for (const name of Object.keys(json)) {
    if (name in self && (typeof json[name] === 'number' || self[name] === null)) json[name] = self[name];
    else if (name === 'timing') json.timing = self.timing.toJSON();
  }
  return json;
}

function followLoading() {
  for (const name of Object.keys(PerformanceTiming.prototype)) {
    const read = getOwnPropertyDescriptor(PerformanceTiming.prototype, name)?.get;
    if (read) nativeStages.set(name, read);
  }
  /** @type {(type: string, stage: () => string) => void} */
  const note = (type, stage) =>
    listen.call(scope, type, (event) => {
      if (event.isTrusted && event.target === document) stageTimes.set(stage(), peekElapsed());
    }, true);
  note('readystatechange', () => (document.readyState === 'complete' ? 'domComplete' : 'domInteractive'));
  note('DOMContentLoaded', () => 'domContentLoaded');
  note('load', () => 'load');
  // The browser draws this at random, to keep it private.
  wrapProperty(PerformanceNavigationTiming.prototype, 'confidence', { get: () => null });
  replaceNumbers('PerformanceTiming', (_, name) => {
    const time = stageTime(name);
    return time === undefined ? 0 : timeOrigin() + time;
  });
}

function holdUserTiming() {
  const atPageTime = (/** @type {any[]} */ args) => amendOptions(args, 1, { startTime: (given = elapsed()) => given });
  wrapMethod(Performance.prototype, 'mark', (native, self, args) => apply(native, self, atPageTime(args)));
  wrapConstructor('PerformanceMark', (native, args, target) => construct(native, atPageTime(args), target));

  /** A measure may name a stage of loading in place of a mark. */
  const point = (/** @type {any} */ mark) => (nativeStages.has(mark) ? stageTime(mark) : undefined) ?? mark;
  wrapMethod(Performance.prototype, 'measure', (native, self, args) => {
    const [name, from, to] = args;
    if (args.length === 0) return apply(native, self, args);
    const named = from !== undefined && typeof from !== 'object';
    if (named || ['start', 'end', 'duration', 'detail'].every((key) => from?.[key] === undefined)) {
      return apply(native, self, [name, { start: named ? point(`${from}`) : 0, end: to === undefined ? elapsed() : point(`${to}`) }]);
    }
    const endsNow = from.start !== undefined && from.end === undefined && from.duration === undefined;
    return apply(native, self, amendOptions(args, 1, { start: point, end: endsNow ? elapsed : point }));
  });
}

if (config.virtual) {
  if (inWindow) followLoading();
  holdUserTiming();
  wrapMethod(Performance.prototype, 'toJSON', jsonByGetters);
  replaceNumbers('PerformanceEntry', (entry, name, value) =>
    /^(startTime|duration)$/.test(name) && /^(mark|measure)$/.test(entry.entryType) ? value : entryTime(entry, name),
  );
  for (const type of [...ENTRY_CLASSES, 'PerformanceNavigationTiming']) {
    replaceNumbers(type, (entry, name, value) => (IS_TIME.test(name) ? entryTime(entry, name) : value));
  }
}
