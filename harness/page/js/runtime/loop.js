// The runtime's entry: the loop that runs all that is due at a tick, and the calls that Retake makes.
import { forgetRuns, invalidateProbe, noteProbe, noteRun, retireRepeatedSites, takeActivity, watchNewWork } from './activity.js';
import { APIS } from './apis.js';
import './console.js';
import './cookies.js';
import { NativePromise, apply, defineProperty, dispatch, globalMethod, inWindow, listen, notHeld, scope, tell, wrapMethod } from './core.js';
import './delays.js';
import './event_times.js';
import './images.js';
import { finishJob, jobs, postponeJob } from './jobs.js';
import { expectMedia, hasLaggingMedia, showMedia } from './media.js';
import { probeMotion, retireMotion } from './motion.js';
import './outside.js';
import './ports.js';
import { countPlace } from './random.js';
import './requests.js';
import { inServiceWorker, isHurried, releaseAnswer } from './service_workers.js';
import './services.js';
import { freeze, releaseStill } from './still.js';
import { pageTime, firstPageTime, nativeNow, setDateShift, setPageTime } from './time.js';
import { nativeSetTimeout, nextAwaitedTimer, nextTimer, runNextTimer } from './timers.js';
import './timing_entries.js';
import { awaitsPictures, giveUpPictures } from './video_pictures.js';
import { CONTROL, askChild, children, notePost, postToOwner, releaseChild, suspendChild, takePosted, tellChild, tellPageTime, wakeWorkers } from './workers.js';

/** How many results and worker exchanges one tick takes, so that an endless chain of them lets time move. */
const TURNS_PER_TICK = 2000;
/** How many times longer than for a busy worker the clock waits for one that a server keeps waiting. */
const PATIENCE_FOR_SERVERS = 3;
const { then } = NativePromise.prototype;
const reportError = scope.reportError?.bind(scope);
const postTask = scope.scheduler?.postTask.bind(scope.scheduler);

/** The tick that Retake last announced. The page's clock is behind it while earlier timers have yet to run. */
let announcedTime = 0;
/** How far a service worker has had to run ahead of that. */
let lead = 0;
let turns = 0;
/** What the loop is waiting for, while it runs. @type {{name: string, giveUp: () => void} | undefined} */
let waiting;
/** Counts the loop's waits, so that Retake can tell a long run from a stuck one. */
let waits = 0;
let running = false;
/** The page's tasks never run out. */
let restless = false;
/** A worker said that it had run work that a step waits for. */
let childActive = false;

/**
 * @template T
 * @param {string} name
 * @param {Promise<T>} promise
 * @param {() => boolean} givesUp Is called each time Retake's patience ends, and says whether the wait ends too.
 * @returns {Promise<T | undefined>}
 */
function waitFor(name, promise, givesUp) {
  return new NativePromise((resolve) => {
    waits++;
    waiting = { name, giveUp: () => (givesUp() ? resolve(undefined) : void waits++) };
    apply(then, promise, [resolve]);
  });
}

/** Resolves once the thread has no other task. */
async function idle() {
  if (restless || !postTask) return new NativePromise((resolve) => nativeSetTimeout(resolve));
  await waitFor('tasks', postTask(() => {}, { priority: 'background' }), () => {
    restless = true;
    // A document that may run no script never calls back either, and has nothing to report.
    nativeSetTimeout(() => notHeld(APIS.taskChain));
    return true;
  });
}

/** @param {import('./workers.js').Child} child */
function needsTurn(child) {
  return child.unasked || child.nextTimer <= pageTime();
}

function laggingChild() {
  return [...children.values()].find((child) => child.time < pageTime());
}

function hasTurnDue() {
  return turns < TURNS_PER_TICK && (jobs.size > 0 || [...children.values()].some(needsTurn));
}

function hasWork() {
  return laggingChild() !== undefined || hasTurnDue() || nextTimer() <= announcedTime;
}

/** @param {import('./jobs.js').Job} job */
async function runJob(job) {
  let postponed = false;
  const over = new NativePromise((resolve) => {
    job.onPostponed = () => resolve((postponed = true));
    apply(then, job.finished, [resolve]);
  });
  await waitFor(job.name, over, () => {
    if (!postponeJob(job)) notHeld(APIS.unfinishedJob, job.name);
    return true;
  });
  if (postponed) return;
  finishJob(job);
  await idle();
}

/** @param {import('./workers.js').Child} child */
async function runChild(child) {
  let patience = PATIENCE_FOR_SERVERS;
  const answer = await waitFor('a worker', askChild(child, {}), () => {
    if (child.blocked && --patience > 0) return false;
    notHeld(APIS.busyWorker);
    suspendChild(child);
    return true;
  });
  if (answer) child.nextTimer = child.time + (answer.nextTimer ?? Infinity);
  child.hasWorkers = answer?.hasWorkers;
  childActive ||= answer?.active ?? false;
  if (answer?.posted) {
    notePost();
    // What it posted to this thread through a port comes first.
    await idle();
  }
  for (let event; (event = child.inbox.shift()); await idle()) dispatch.call(child.worker, event);
}

/**
 * Telling is faster than asking, and stays ahead of whatever this thread sends next. But a response from Retake, or a
 * message for a worker's worker, could overtake it.
 * @param {import('./workers.js').Child} child
 */
async function updateChild(child) {
  if (pageTime() === announcedTime || child.hasWorkers) await runChild(child);
  else tellPageTime(child);
}

async function runTurn() {
  if (++turns === TURNS_PER_TICK) noteRun('turns');
  const [job] = jobs;
  const child = [...children.values()].find(needsTurn);
  if (job) await runJob(job);
  else if (child) await runChild(child);
}

/** Whenever the clock has moved, the workers catch up first. Then nothing can reach one before the time does. */
async function runLoop() {
  if (running) return;
  running = true;
  try {
    if (!restless) await idle();
    for (;;) {
      const lagging = laggingChild();
      if (lagging) await updateChild(lagging);
      else if (hasTurnDue()) await runTurn();
      else if (nextTimer() <= pageTime()) await runNextTimer(idle);
      else if (pageTime() < announcedTime) setPageTime(Math.min(nextTimer(), announcedTime));
      else break;
    }
  } catch (error) {
    // What threw has left its queue, and Retake runs the loop again for the rest.
    nativeSetTimeout(() => reportError(error));
  }
  [running, waiting] = [false, undefined];
}

/**
 * On the real clock a worker runs by itself. It is asked only so that a step waits for its start, its work and its timers.
 * @param {import('./workers.js').Child} child
 */
async function followChild(child) {
  const answer = await askChild(child, {});
  child.onAnswer = undefined;
  child.nextTimer = pageTime() + (answer?.waitingFor ? 0 : (answer?.awaitedTimer ?? Infinity));
  childActive = true;
}

function busyChildren() {
  return [...children.values()].filter((child) => child.onAnswer);
}

/** What a step on the real clock should wait for, if anything. */
function unfinishedWork() {
  for (const child of children.values()) if (needsTurn(child) && !child.onAnswer) followChild(child);
  return busyChildren().length > 0 ? 'a worker' : [...jobs][0]?.name;
}

/**
 * @param {number} time
 * @param {number} dateShift
 */
function announcePageTime(time, dateShift) {
  time += lead;
  setDateShift(dateShift);
  if (time !== announcedTime) turns = 0;
  announcedTime = time;
  if (firstPageTime === undefined || nextTimer() > time) setPageTime(time);
}

/**
 * @param {boolean} withMotion
 * @returns {Probe}
 */
function probe(withMotion) {
  const now = config.virtual ? announcedTime : pageTime();
  const backlog = turns >= TURNS_PER_TICK ? now : Infinity;
  const childTimer = Math.min(...[...children.values()].map((child) => child.nextTimer));
  const active = takeActivity() || childActive;
  childActive = false;
  noteProbe();
  // What a worker does is known only by asking it.
  if (children.size > 0) invalidateProbe();
  /** @param {number} time */
  const finite = (time) => (Number.isFinite(time) ? Math.max(0, Math.ceil(time)) : undefined);
  const motion = withMotion ? probeMotion() : undefined;
  return {
    waitingFor: config.virtual ? (running ? waiting?.name : undefined) : unfinishedWork(),
    waits,
    closing: inWindow && scope.closed,
    due: config.virtual && hasWork(),
    active,
    posted: takePosted(),
    hasWorkers: children.size > 0,
    nextTimer: finite(Math.min(nextTimer(), backlog, childTimer) - now),
    awaitedTimer: finite(Math.min(nextAwaitedTimer(), config.virtual ? Infinity : childTimer) - now),
    needsFrames: motion?.needsFrames,
    animatingFor: finite(motion?.animatingFor ?? Infinity),
    laggingMedia: hasLaggingMedia(),
    browserTime: nativeNow(),
  };
}

/**
 * Ends a step. If it reached its limit, retires what was still busy, and names it.
 * @param {boolean} atLimit
 */
function endStep(atLimit) {
  const busy = atLimit ? [...(retireRepeatedSites() ? ['a chain of timers'] : []), ...retireMotion()] : [];
  for (const child of atLimit && !config.virtual ? busyChildren() : []) {
    releaseChild(child);
    busy.push('a worker');
  }
  forgetRuns();
  if (atLimit) invalidateProbe();
  for (const child of children.values()) tellChild(child, { endStep: true, atLimit });
  return busy;
}

/** A service worker runs its loop unasked, since Retake may be waiting for a page that waits for the worker. */
async function runUnasked() {
  if (running) return;
  await runLoop();
  const due = nextTimer();
  if (due === Infinity || !isHurried()) return;
  nativeSetTimeout(() => {
    if (!isHurried() || nextTimer() !== due) return;
    lead += Math.max(0, due - announcedTime);
    announcedTime = Math.max(announcedTime, due);
    void runUnasked();
  }, due - announcedTime);
}

if (inServiceWorker) {
  watchNewWork(runUnasked);
  tell('serviceWorkerStarted');
}

if (inWindow) wrapMethod(scope, 'close', (native, self) => (invalidateProbe(), apply(native, self, [])));

if (postToOwner) {
  listen.call(scope, 'message', async (/** @type {any} */ event) => {
    const request = event.data?.[CONTROL];
    if (!request) return;
    event.stopImmediatePropagation();
    if (request.endStep) endStep(request.atLimit);
    if (request.wake) wakeWorkers();
    if (request.time !== undefined && config.virtual) announcePageTime(request.time, request.dateShift);
    if (!request.ask) return;
    if (config.virtual) await runLoop();
    postToOwner({ [CONTROL]: probe(false) });
  });
}

defineProperty(scope, '__retake', {
  value: Object.freeze({
    announcePageTime,
    globalMethod,
    countPlace,
    probe,
    endStep,
    wakeWorkers,
    showMedia,
    expectMedia,
    awaitsPictures,
    giveUpPictures,
    freeze,
    releaseStill,
    run: () => void runLoop(),
    giveUp: () => waiting?.giveUp(),
    idle,
    /** @type {typeof releaseAnswer} */
    releaseAnswer: (id, hurries) => (releaseAnswer(id, hurries), void runUnasked()),
  }),
});
