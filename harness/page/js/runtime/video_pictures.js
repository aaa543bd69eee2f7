// A video's picture goes to the screen from a thread of its own, which `seeked` does not wait for. The browser's frames
// do wait for that thread while a script asks for the video's pictures. So Retake asks, and draws until it has an answer.
import { APIS } from './apis.js';
import { apply, nativeRequestFrame, notHeld, scope } from './core.js';

const requestPicture = scope.HTMLVideoElement?.prototype.requestVideoFrameCallback;

/** The thread drops a picture that comes before the last was drawn, and sends it only when it is asked again. */
const FRAMES_TO_ASK_AGAIN = 3;

/** The videos whose picture is on its way, each with the frames that it still needs. @type {Map<HTMLVideoElement, number>} */
const dueVideos = new Map();
/** The position that each video's player was last sent to. @type {WeakMap<HTMLVideoElement, number>} */
const soughtPositions = new WeakMap();
/** The document has had a frame since it last waited for one. A hidden iframe gets none, and so no answer. */
let beingDrawn = true;

/**
 * One request always stands, since a picture may come before the event of its seek.
 * @param {HTMLVideoElement} video
 */
function watch(video) {
  apply(requestPicture, video, [() => {
    watch(video);
    askAgain(video, FRAMES_TO_ASK_AGAIN);
  }]);
}

/** @type {(video: HTMLVideoElement, frames: number) => void} */
function askAgain(video, frames) {
  if (frames === 0) return void dueVideos.delete(video);
  dueVideos.set(video, frames);
  apply(nativeRequestFrame, scope, [() => {
    if (dueVideos.get(video) !== frames) return;
    apply(requestPicture, video, [() => {}]);
    askAgain(video, frames - 1);
  }]);
}

/**
 * Notes that a player has begun to load, or to seek to `position`.
 * @param {HTMLMediaElement} media
 * @param {number} [position]
 */
export function expectPicture(media, position) {
  if (!(media instanceof HTMLVideoElement)) return;
  if (!soughtPositions.has(media)) watch(media);
  // A paused player skips a seek to where it is.
  if (position === undefined || position !== soughtPositions.get(media)) dueVideos.set(media, Infinity);
  soughtPositions.set(media, position ?? 0);
}

/** Whether a picture is on its way. If so, draw a frame and ask again. */
export function awaitsPictures() {
  const awaits = beingDrawn && [...dueVideos.keys()].some((video) => video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0);
  if (!awaits) return false;
  beingDrawn = false;
  apply(nativeRequestFrame, scope, [() => (beingDrawn = true)]);
  return true;
}

export function giveUpPictures() {
  if (awaitsPictures()) notHeld(APIS.videoPicture);
  dueVideos.clear();
}
