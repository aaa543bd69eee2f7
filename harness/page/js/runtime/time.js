// Every clock that a page can read. On the virtual clock they all follow the tick that Retake last announced:
// the browser's own virtual time jumps as resources load, and its origin comes from the wall clock.
import { amendOptions, apply, construct, scope, wrap, wrapConstructor, wrapMethod, wrapProperty } from './core.js';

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

/** The same on the virtual clock, for the runtime's own notes. It does not count as spinning. */
export function peekElapsed() {
  return virtualTime + spun - (firstPageTime ?? 0);
}

export function timeOrigin() {
  return config.startTime + firstDateShift + (firstPageTime ?? 0);
}

function holdDates() {
  wrapMethod(NativeDate, 'now', dateNow);
  scope.Date = NativeDate.prototype.constructor = wrap(NativeDate, {
    apply: () => new NativeDate(dateNow()).toString(),
    construct: (type, args, target) => construct(type, args.length > 0 ? args : [dateNow()], target),
  });
  const formats = Intl.DateTimeFormat.prototype;
  /** @type {WeakMap<Function, Function>} */
  const formatters = new WeakMap();
  wrapProperty(formats, 'format', {
    get(_, format) {
      if (!formatters.has(format)) formatters.set(format, wrap(format, { apply: (_, __, [date = dateNow()]) => format(date) }));
      return formatters.get(format);
    },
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
  wrapConstructor('File', (native, args, target) =>
    construct(native, amendOptions(args, 2, { lastModified: (given = dateNow()) => given }), target),
  );
}

function holdElapsedTime() {
  wrapMethod(Performance.prototype, 'now', (native, self) => (apply(native, self, []), elapsed()));
  wrapProperty(Performance.prototype, 'timeOrigin', { get: timeOrigin });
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
