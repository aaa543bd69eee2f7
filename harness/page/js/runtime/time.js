// Every clock that a page can read. On the virtual clock they all follow the tick that Retake last announced:
// the browser's own virtual time jumps as resources load, and its origin comes from the wall clock.
import { apply, construct, inWindow, scope, wrapMethod, wrapProperty } from './core.js';

const NativeDate = Date;
export const nativeNow = Date.now;
const nativeElapsed = performance.now.bind(performance);

/** The virtual clock, in milliseconds since the launch. */
let virtualTime = 0;
/** The tick at which this frame or worker began. @type {number | undefined} */
export let firstPageTime;

/** How far the date has been put ahead of the page's time, as a computer's is after it has slept. */
export let dateShift = config.dateShift ?? 0;
let firstDateShift = dateShift;

/** @param {number} shift */
export function setDateShift(shift) {
  if (firstPageTime === undefined) firstDateShift = shift;
  dateShift = shift;
}

/** @param {number} time */
export function setPageTime(time) {
  firstPageTime ??= time;
  virtualTime = time;
}

/** The time by which timers are due. Only differences mean anything on the real clock. */
export function pageTime() {
  return config.virtual ? virtualTime : nativeElapsed();
}

const SPIN_READS = 10_000;
const READS_PER_MS = 100;
let readAt = 0;
let reads = 0;
let spun = 0;

/** A page that spins until the clock moves would never finish, so reading it often enough moves it. */
function readClock() {
  if (readAt !== virtualTime) [readAt, reads] = [virtualTime, 0];
  if (++reads > SPIN_READS && reads % READS_PER_MS === 0) spun++;
  return virtualTime + spun;
}

export function dateNow() {
  return config.virtual ? config.startTime + dateShift + readClock() : nativeNow() + config.realOffset;
}

export function elapsed() {
  return config.virtual ? readClock() - (firstPageTime ?? 0) : nativeElapsed();
}

function holdDates() {
  wrapMethod(NativeDate, 'now', dateNow);
  scope.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    apply: () => new NativeDate(dateNow()).toString(),
    construct: (type, args, target) => construct(type, args.length > 0 ? args : [dateNow()], target),
  });
  const formats = Intl.DateTimeFormat.prototype;
  wrapProperty(formats, 'format', {
    get: (_, format) => (/** @type {unknown} */ date) => format(date === undefined ? dateNow() : date),
  });
  wrapMethod(formats, 'formatToParts', (native, self, [date = dateNow()]) => apply(native, self, [date]));

  const Now = scope.Temporal?.Now;
  const instant = () => scope.Temporal.Instant.fromEpochMilliseconds(dateNow());
  const zoned = (zone = Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  wrapMethod(Now, 'instant', instant);
  wrapMethod(Now, 'zonedDateTimeISO', (_, __, [zone]) => zoned(zone));
  for (const part of ['Date', 'Time', 'DateTime']) {
    wrapMethod(Now, `plain${part}ISO`, (_, __, [zone]) => zoned(zone)[`toPlain${part}`]());
  }
  scope.File = new Proxy(File, {
    construct: (type, [bits, name, options], target) =>
      construct(type, [bits, name, { ...options, lastModified: options?.lastModified ?? dateNow() }], target),
  });

  // The cookie jar goes by the wall clock, on which a date that the page works out may have passed long ago.
  if (!inWindow) return;
  wrapProperty(Document.prototype, 'cookie', {
    set(_, cookie, set) {
      const expires = NativeDate.parse(/;\s*expires=([^;]*)/i.exec(cookie)?.[1] ?? '');
      if (Number.isNaN(expires) || /;\s*max-age=/i.test(cookie)) set(cookie);
      else set(`${cookie}; max-age=${Math.ceil((expires - dateNow()) / 1000)}`);
    },
  });
}

function holdElapsedTime() {
  const origin = () => config.startTime + firstDateShift + (firstPageTime ?? 0);
  wrapMethod(Performance.prototype, 'now', elapsed);
  wrapProperty(Performance.prototype, 'timeOrigin', { get: origin });

  /** @type {WeakMap<Event, number>} */
  const stamps = new WeakMap();
  wrapProperty(Event.prototype, 'timeStamp', {
    get: (event) => stamps.get(event) ?? stamps.set(event, elapsed()).get(event),
  });

  wrapMethod(Performance.prototype, 'mark', (native, self, [name, options]) =>
    apply(native, self, [name, { startTime: elapsed(), ...options }]),
  );
  wrapMethod(Performance.prototype, 'measure', (native, self, [name, start, end]) => {
    if (typeof start !== 'object') return apply(native, self, [name, { start: start ?? 0, end: end ?? elapsed() }]);
    const bounded = start?.end !== undefined || start?.duration !== undefined;
    return apply(native, self, [name, bounded ? start : { ...start, end: elapsed() }]);
  });

  // What the browser measures by the wall clock reads as having taken no time.
  /** @type {(type: string, replace: (self: any, value: number, name: string) => number) => void} */
  const replaceNumbers = (type, replace) => {
    for (const name of Object.keys(scope[type]?.prototype ?? {})) {
      wrapProperty(scope[type].prototype, name, {
        get: (self, value) => (typeof value === 'number' ? replace(self, value, name) : value),
      });
    }
  };
  replaceNumbers('PerformanceEntry', (entry, value) => (/^(mark|measure)$/.test(entry.entryType) ? value : 0));
  for (const type of ['PerformanceResourceTiming', 'PerformanceNavigationTiming']) {
    replaceNumbers(type, (_, value, name) => (/(Size|Status|Count)$/.test(name) ? value : 0));
  }
  replaceNumbers('PerformanceTiming', origin);
  wrapProperty(Performance.prototype, 'memory', {
    get: () => ({ jsHeapSizeLimit: 2 ** 31, totalJSHeapSize: 2 ** 25, usedJSHeapSize: 2 ** 24 }),
  });

  // Libraries start animations at performance.now(), so the timeline must agree with it.
  wrapProperty(scope.AnimationTimeline?.prototype, 'currentTime', {
    get: (_, time) => (typeof time === 'number' ? elapsed() : time),
  });
  // It is a difference of two readings, whose last digits depend on where the timeline began.
  wrapProperty(scope.Animation?.prototype, 'currentTime', {
    get: (_, time) => (typeof time === 'number' ? Math.round(time * 1000) / 1000 : time),
  });
  wrapProperty(scope.Animation?.prototype, 'startTime', {
    get: (animation, time) =>
      typeof time === 'number' ? Math.round(elapsed() - animation.currentTime / animation.playbackRate) : time,
    set(animation, time, set) {
      if (typeof time !== 'number' || !(animation.timeline instanceof DocumentTimeline)) return set(time);
      if (animation.playState !== 'running') animation.play();
      animation.currentTime = (elapsed() - time) * animation.playbackRate;
    },
  });
}

holdDates();
if (config.virtual) holdElapsedTime();
