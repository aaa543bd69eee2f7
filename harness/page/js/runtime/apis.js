// What Retake does with each asynchronous API on the virtual clock. docs/replay.md lists these rows word for word, and
// whatever a step says is not held is the `report` of one of them: tests/harness/test_apis.py keeps the three in step.

/**
 * @typedef {object} Api
 * @property {'held' | 'native' | 'not held'} status
 * @property {string} what
 * @property {string} how
 * @property {string} [report] How a step names it, if it is not held. A `*` stands for the particular thing.
 */

/** @type {(what: string, how: string) => Api} */
const held = (what, how) => ({ status: 'held', what, how });
/** @type {(what: string, how: string) => Api} */
const native = (what, how) => ({ status: 'native', what, how });
/** @type {(report: string | undefined, what: string, how: string) => Api} */
const loose = (report, what, how) => ({ status: 'not held', what, how, report });

export const APIS = {
  clocks: held('`Date`, `Temporal.Now`, `performance.now`, animations, the caret',
    'They follow one clock, which starts at the recorded time and moves only when Retake moves it.'),
  timers: held('`setTimeout`, `setInterval`, `AbortSignal.timeout`, a delayed `scheduler.postTask`',
    'Each runs at its own page time, one at a time.'),
  frames: held('`requestAnimationFrame`, `requestIdleCallback`', 'They call back at the next tick.'),
  eventTimes: held('`event.timeStamp`',
    'It is the page time of the event. For wheel, touch and rarer events it is the page time at which it is first read.'),
  timingEntries: held('Performance entries',
    'Marks, measures and the stages of loading have their page times. Requests and painting read as taking no time.'),
  cookies: held('`document.cookie`, `cookieStore`',
    "A cookie that a script sets expires by the page's clock, for as long as its document is open."),
  random: held('`Math.random`, `crypto`',
    "Each frame and worker has a ChaCha20 stream under the session's 256-bit seed. A live session draws a fresh seed."),
  network: held('Responses, streamed bodies, uploads, `WebSocket`, `EventSource`',
    "Retake's proxy delivers them between frames, one at a time, in a fixed order."),
  workers: held('Dedicated workers',
    "They have their owner's time before anything reaches them, the clock waits for their work, and their messages arrive in order."),
  serviceWorkers: held('Service workers',
    'They follow the clock, which waits for their work and their messages. Their answers take their turn among the responses. ' +
    "While one installs, or answers for a tab's document, its timers run by the wall clock."),
  media: held('Video and audio files',
    "They load at one tick, and their position and cues follow the clock. A video shows that position in a step's picture; " +
    'a script that draws it to a canvas gets the frame of the last picture.'),
  storage: held('IndexedDB, caches, the file system, locks, `BroadcastChannel`', "The clock waits for the browser's answer."),
  services: held('`crypto.subtle`, blobs, `FileReader`, codecs, WebAssembly, the clipboard, permissions, devices',
    "The clock waits for the browser's answer, and promises settle in the order of their calls."),

  tasks: native('Promises, `queueMicrotask`, `postMessage`, `MessageChannel`, `scheduler.yield`, streams, `MutationObserver`',
    "They run on the page's thread, before the clock moves."),
  observers: native('`IntersectionObserver`, `ResizeObserver`, scroll and animation events',
    'They come with a frame, and Retake sends every frame.'),

  streamedMedia: loose('video or audio that is streamed', 'Streamed video or audio',
    'It comes through a `MediaSource`, from a camera, or from a server that sends a file in parts.'),
  videoPicture: loose("a video's picture, which did not come", "A video's picture", 'The browser does not deliver it within 5 seconds.'),
  bufferedPart: loose("the buffered part in a player's controls", "The browser's own media controls", 'The file is over 1 MiB.'),
  audioContext: loose('the clock of an AudioContext', '`AudioContext`', 'It has a clock of its own.'),
  svgImage: loose('the edges in an animated SVG image', 'An animated SVG file',
    'It is shown as an image. SVG in the page itself is held.'),
  sharedWorker: loose('the timing of a shared worker', '`SharedWorker`', 'Its requests are on the tape, and its random numbers are seeded.'),
  worklet: loose('the timing of a worklet', 'Worklets', 'Their requests are on the tape.'),
  webRtc: loose('WebRTC', '`RTCPeerConnection`', 'In a replay it cannot connect.'),
  webTransport: loose('WebTransport', '`WebTransport`', 'In a replay it cannot connect.'),
  webSocketStream: loose('WebSocketStream', '`WebSocketStream`', 'In a replay it cannot connect.'),
  keyPair: loose('* keys from crypto.subtle.generateKey', 'Generated key pairs', 'AES and HMAC keys are seeded.'),
  largeBody: loose('*, whose body is larger than *', 'A response body over 64 MiB', 'It is left off the tape.'),
  ownConnection: loose("a stream on Chromium's own connection", 'Streams without the proxy',
    'A browser flag, such as `--proxy-pac-url`, needs Chromium to make its own connections.'),
  busyWorker: loose('a worker that stays busy', 'A busy worker',
    'It does not rest for 5 seconds, or 15 in a blocking request. It is held again once it does.'),
  unfinishedJob: loose('*, which did not finish', "The browser's slow work",
    'It takes over 5 seconds, as does a transaction that is kept alive until a timer or a response.'),
  taskChain: loose('a long chain of tasks', 'Tasks without a pause', 'A page posts itself a thousand in a row through a `MessageChannel`.'),
  lastFrame: loose(undefined, 'The last frame of a video', 'A picture falls in it, and it lasts over a quarter of a second.'),
  cookieJar: loose(undefined, "The browser's cookie jar",
    "It also expires cookies by the wall clock, and by that alone if a server set them or their document is gone."),
};
