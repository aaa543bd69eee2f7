// Video and audio on the virtual clock. The browser's player always runs at a rate of 0, while the page sees a position
// that follows the tick. The player seeks to that position for a step's picture, unnoticed.
import { APIS } from './apis.js';
import { NativePromise, apply, construct, dispatch, getOwnPropertyDescriptor, inWindow, listen, notHeld, scope, tell, wrapConstructor, wrapMethod, wrapProperty } from './core.js';
import { addJob } from './jobs.js';
import { pageTime } from './time.js';
import { clearTimer, setUnawaitedTimer } from './timers.js';
import { expectPicture } from './video_pictures.js';

/**
 * @typedef {object} Playback
 * @property {number} position In seconds, at the tick `since`.
 * @property {number} since
 * @property {number} rate
 * @property {boolean} moving
 * @property {boolean} quiet The player is seeking for Retake, not for the page.
 * @property {number} timer The next `timeupdate`.
 * @property {number} [cueTimer] The next start or end of a cue.
 * @property {() => void} [onSeeked]
 */

const TIME_UPDATE_MS = 250;
/** A player that seeks into its last frame ends, in its own time. */
const LAST_FRAME_SECONDS = 0.26;
/** A player reads a file of this size at once. */
const READ_AHEAD_BYTES = 1 << 20;
/** These come at the player's own pace. The page gets Retake's instead. */
const PACED_EVENTS = ['progress', 'suspend', 'stalled', 'ratechange', 'timeupdate'];
const SEEK_EVENTS = ['seeking', 'seeked', 'waiting', 'canplay', 'playing', 'canplaythrough'];

/** The elements that are held. @type {WeakMap<HTMLMediaElement, Playback>} */
const playbacks = new WeakMap();
/** @type {Set<HTMLMediaElement>} */
const loadingMedia = new Set();
/** @type {WeakMap<object, () => void>} */
const loadWatchers = new WeakMap();
/** The elements whose players may be behind their positions. @type {Set<HTMLMediaElement>} */
const laggingMedia = new Set();
/** The URLs of MediaSources, which the page fills as they play. @type {Set<string>} */
const fedSources = new Set();
/** @type {WeakSet<Event>} */
const heardEvents = new WeakSet();

/** The properties that the page does not see. @type {Record<string, any>} */
const player = {};

/** @type {(media: HTMLMediaElement, ...types: string[]) => void} */
const fireAt = (media, ...types) => types.forEach((type) => dispatch.call(media, new Event(type)));

/**
 * Resolves once a callback has been called, and the events that come with it have been dispatched.
 * @param {(call: () => void) => void} keep
 */
async function untilCalled(keep) {
  await new NativePromise((resolve) => keep(() => resolve(undefined)));
  await scope.scheduler.postTask(() => {}, { priority: 'background' });
}

/** @type {(media: HTMLMediaElement, playback: Playback) => number} */
function positionOf(media, { position, since, rate, moving }) {
  if (!moving) return position;
  const reached = position + ((pageTime() - since) * rate) / 1000;
  return media.loop ? reached % media.duration : Math.min(reached, media.duration);
}

/** @type {(media: HTMLMediaElement, playback: Playback, changes: Partial<Playback>) => void} */
function change(media, playback, changes) {
  Object.assign(playback, { position: positionOf(media, playback), since: pageTime() }, changes);
  stopTimers(playback);
  if (!playback.moving || playback.rate <= 0) return;
  laggingMedia.add(media);
  const left = media.loop ? Infinity : Math.ceil(((media.duration - playback.position) * 1000) / playback.rate);
  playback.timer = setUnawaitedTimer(() => {
    const ends = left <= TIME_UPDATE_MS;
    change(media, playback, ends ? { position: media.duration, moving: false } : {});
    fireAt(media, 'timeupdate');
    // At its end, the player itself pauses and says so.
    if (ends) catchUp(media, playback);
  }, Math.min(left, TIME_UPDATE_MS));
  followCues(media, playback, player.currentTime.get.call(media));
}

/** @param {Playback} playback */
function stopTimers(playback) {
  clearTimer(playback.timer);
  clearTimer(playback.cueTimer ?? 0);
}

/**
 * Has the player seek whenever a cue starts or ends, so that the browser fires the cue's events then.
 * @param {HTMLMediaElement} media
 * @param {Playback} playback
 * @param {number} shown The position that the cues have last followed.
 */
function followCues(media, playback, shown) {
  const cues = [...media.textTracks].flatMap((track) => [...(track.cues ?? [])]);
  const edges = cues.flatMap((cue) => [cue.startTime, cue.endTime]).filter((edge) => edge < media.duration - LAST_FRAME_SECONDS);
  const reached = positionOf(media, playback);
  const next = edges.reduce((least, edge) => (edge > reached ? Math.min(least, edge) : least), Infinity);
  const behind = edges.some((edge) => edge <= shown !== edge <= reached);
  if (!behind && next === Infinity) return;
  playback.cueTimer = setUnawaitedTimer(() => {
    catchUp(media, playback);
    followCues(media, playback, positionOf(media, playback));
  }, behind ? 0 : Math.floor(((next - reached) * 1000) / playback.rate) + 1);
}

/** @type {(media: HTMLMediaElement, playback: Playback) => void} */
function catchUp(media, playback) {
  const reached = positionOf(media, playback);
  const position = reached < media.duration ? Math.max(0, Math.min(reached, media.duration - LAST_FRAME_SECONDS)) : reached;
  if (media.readyState === 0 || media.seeking || Math.abs(player.currentTime.get.call(media) - position) < 1e-4) return;
  playback.quiet = true;
  player.currentTime.set.call(media, position);
  holdForSeek(playback);
}

/** @param {Playback} playback */
function holdForSeek(playback) {
  if (playback.onSeeked) return;
  tell('seek');
  const seeked = untilCalled((call) => (playback.onSeeked = call));
  addJob('a seek in a video', seeked, () => (playback.quiet = false));
}

/** @param {Playback} playback */
function endSeek(playback) {
  playback.onSeeked?.();
  playback.onSeeked = undefined;
}

/** @param {HTMLMediaElement} media */
function beginLoading(media) {
  if (media instanceof HTMLVideoElement) tell('video');
  if (media.srcObject || fedSources.has(media.currentSrc)) return letGo(media);
  const playback = { position: 0, since: 0, rate: media.playbackRate, moving: false, quiet: false, timer: 0 };
  playbacks.set(media, playback);
  player.playbackRate.set.call(media, 0);
  loadingMedia.add(media);
  expectPicture(media);
  if (media.preload !== 'none' || !media.paused || media.autoplay) holdForLocalLoad(media);
}

/**
 * Retake announces any other load, with `expectMedia`.
 * @param {HTMLMediaElement} media
 */
function holdForLocalLoad(media) {
  if (loadingMedia.has(media) && /^(blob|data):/.test(media.currentSrc)) holdForLoad([media]);
}

/**
 * Holds the clock until one of these has loaded or failed.
 * @param {HTMLMediaElement[]} candidates
 */
function holdForLoad(candidates) {
  const loaded = untilCalled((call) => candidates.forEach((media) => loadWatchers.set(media, call)));
  addJob('a video or audio', loaded, () => {
    for (const media of candidates) {
      loadWatchers.delete(media);
      if (media.readyState > 0 && loadingMedia.delete(media)) fireAt(media, 'progress', 'suspend');
    }
  });
}

/** @param {HTMLMediaElement} media */
function forget(media) {
  const playback = playbacks.get(media);
  if (!playback) return;
  for (const set of [playbacks, loadingMedia, laggingMedia]) set.delete(media);
  stopTimers(playback);
  loadWatchers.get(media)?.();
  endSeek(playback);
  if (player.playbackRate.get.call(media) === 0) player.playbackRate.set.call(media, playback.rate);
}

/** @param {HTMLMediaElement} media */
function letGo(media) {
  forget(media);
  notHeld(APIS.streamedMedia);
}

/** @type {Record<string, (media: HTMLMediaElement, playback: Playback) => void>} */
const REACTIONS = {
  emptied: forget,
  error: forget,
  canplay: (media) => loadWatchers.get(media)?.(),
  play: holdForLocalLoad,
  playing: (media, playback) => change(media, playback, { moving: true }),
  // At its end, the page may start it again at once.
  pause: (media, playback) => change(media, playback, { moving: false, quiet: false }),
  seeking(media, playback) {
    change(media, playback, { position: player.currentTime.get.call(media) });
    holdForSeek(playback);
  },
  seeked: (media) => fireAt(media, 'timeupdate'),
};

/** @param {Event} event */
function hear(event) {
  const { type, target } = event;
  if (!event.isTrusted || heardEvents.has(event)) return;
  heardEvents.add(event);
  if (target instanceof HTMLSourceElement && target.parentNode) return loadWatchers.get(target.parentNode)?.();
  if (!(target instanceof HTMLMediaElement)) return;
  if (type === 'loadstart') return beginLoading(target);
  const playback = playbacks.get(target);
  if (!playback) return;
  if (type === 'seeking') expectPicture(target, player.currentTime.get.call(target));
  if (type === 'seeked') endSeek(playback);
  if (PACED_EVENTS.includes(type) || (playback.quiet && SEEK_EVENTS.includes(type))) event.stopImmediatePropagation();
  else REACTIONS[type]?.(target, playback);
}

/**
 * A media event goes no further than the root of its element's tree.
 * @template {EventTarget} T
 * @param {T} root
 */
function watchMediaIn(root) {
  for (const type of [...PACED_EVENTS, ...SEEK_EVENTS, 'loadstart', 'emptied', 'error', 'play', 'pause']) {
    listen.call(root, type, hear, true);
  }
  return root;
}

export function hasLaggingMedia() {
  return laggingMedia.size > 0;
}

/** Has every player seek to its position. */
export function showMedia() {
  for (const media of laggingMedia) {
    const playback = /** @type {Playback} */ (playbacks.get(media));
    if (!playback.moving) laggingMedia.delete(media);
    catchUp(media, playback);
    // The browser's own controls read the player's position at this event.
    if (media.controls) fireAt(media, 'timeupdate');
  }
}

/**
 * Retake is about to answer a player's first request.
 * @param {string} url
 * @param {number | null} size Null if the answer is only a part of the file.
 */
export function expectMedia(url, size) {
  const candidates = [...loadingMedia].filter((media) => media.currentSrc.split('#')[0] === url);
  if (size === null) return candidates.forEach(letGo);
  if (size > READ_AHEAD_BYTES && candidates.some((media) => media.controls)) notHeld(APIS.bufferedPart);
  if (candidates.length > 0) holdForLoad(candidates);
}

if (inWindow && config.virtual) {
  const { prototype } = HTMLMediaElement;
  for (const name of ['currentTime', 'playbackRate']) player[name] = getOwnPropertyDescriptor(prototype, name);
  wrapProperty(prototype, 'currentTime', {
    get(media, value) {
      const playback = playbacks.get(media);
      return playback && media.readyState > 0 && (playback.quiet || !media.seeking) ? positionOf(media, playback) : value;
    },
    set(media, position, set) {
      set(position);
      const playback = playbacks.get(media);
      if (playback) playback.quiet = false;
    },
  });
  wrapProperty(prototype, 'buffered', { get: (media, value) => (playbacks.has(media) ? media.seekable : value) });
  wrapProperty(prototype, 'playbackRate', {
    get: (media, value) => playbacks.get(media)?.rate ?? value,
    set(media, rate, set) {
      set(rate); // It checks the value.
      const playback = playbacks.get(media);
      if (!playback) return;
      set(0);
      if (+rate !== playback.rate) setUnawaitedTimer(() => fireAt(media, 'ratechange'), 0);
      change(media, playback, { rate: +rate });
    },
  });

  watchMediaIn(scope);
  wrapMethod(Element.prototype, 'attachShadow', (native, host, args) => watchMediaIn(apply(native, host, args)));
  wrapConstructor('Audio', (native, args, target) => watchMediaIn(construct(native, args, target)));
  wrapProperty(prototype, 'src', { set: (media, url, set) => (watchMediaIn(media), set(url)) });
  for (const method of ['load', 'play']) {
    wrapMethod(prototype, method, (native, media) => apply(native, watchMediaIn(media), []));
  }
  wrapMethod(URL, 'createObjectURL', (native, self, args) => {
    const url = apply(native, self, args);
    if (!(args[0] instanceof Blob)) fedSources.add(url);
    return url;
  });
}
