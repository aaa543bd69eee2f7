// Work that finishes outside the page's thread, whenever it is ready: storage, crypto, decoding. The clock stands
// still until it has, and where its result is a promise, the page gets the results in the order in which it asked.
import { NativePromise, apply, inWindow, listen, scope, wrapMethod } from './core.js';
import { setTimer } from './timers.js';

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {Promise<unknown>} finished
 * @property {() => void} [release] Hands the result to the page.
 */

/** Oldest first. @type {Set<Job>} */
export const jobs = new Set();

/**
 * @param {string} name
 * @param {Promise<unknown>} promise
 * @param {() => void} [release]
 */
function addJob(name, promise, release) {
  const ignore = () => {};
  const job = { name, finished: promise.then(ignore, ignore), release };
  jobs.add(job);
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

/** Methods whose promises settle without the network, by the global that has them. */
const PROMISES = {
  SubtleCrypto: 'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  Blob: 'arrayBuffer bytes text',
  CacheStorage: 'delete has keys match open',
  Cache: 'delete keys match matchAll put',
  CookieStore: 'delete get getAll set',
  IDBFactory: 'databases',
  StorageManager: 'estimate getDirectory persist persisted',
  FileSystemDirectoryHandle: 'getDirectoryHandle getFileHandle removeEntry',
  FileSystemFileHandle: 'createWritable getFile',
  Permissions: 'query',
  Clipboard: 'read readText write writeText',
  BaseAudioContext: 'decodeAudioData',
  OfflineAudioContext: 'startRendering',
  ImageDecoder: 'decode',
  MediaCapabilities: 'decodingInfo',
  MediaDevices: 'enumerateDevices',
  NavigatorUAData: 'getHighEntropyValues',
  ServiceWorkerContainer: 'getRegistration getRegistrations',
};

/** @type {(owner: any, label: string, methods: string) => void} */
const takeInTurn = (owner, label, methods) => {
  for (const method of methods.split(' ')) {
    wrapMethod(owner, method, (native, self, args) => inTurn(`${label}${method}`, apply(native, self, args)));
  }
};
for (const [type, methods] of Object.entries(PROMISES)) takeInTurn(scope[type]?.prototype, `${type}.`, methods);
takeInTurn(scope, '', 'createImageBitmap');
takeInTurn(scope.WebAssembly, 'WebAssembly.', 'compile instantiate');

// These wait for the network first, which only Retake moves, and so cannot hold the clock as a whole.
for (const method of ['compile', 'instantiate']) {
  wrapMethod(scope.WebAssembly, `${method}Streaming`, async (_, __, [source, ...rest]) =>
    scope.WebAssembly[method](await (await source).arrayBuffer(), ...rest),
  );
}

for (const method of ['open', 'deleteDatabase']) {
  wrapMethod(IDBFactory.prototype, method, (native, self, args) =>
    holdUntil('IndexedDB', apply(native, self, args), ['success', 'error', 'blocked']),
  );
}
wrapMethod(IDBDatabase.prototype, 'transaction', (native, self, args) =>
  holdUntil('IndexedDB', apply(native, self, args), ['complete', 'abort']),
);
for (const method of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
  wrapMethod(FileReader.prototype, method, (native, reader, args) => {
    apply(native, reader, args);
    holdUntil('FileReader', reader, ['loadend']);
  });
}
wrapMethod(scope.LockManager?.prototype, 'request', (native, locks, args) => {
  const result = apply(native, locks, args);
  addJob('navigator.locks', locks.query()); // Answered after a lock that is free has been granted.
  return result;
});

if (inWindow && config.virtual) {
  // The browser does these between frames, in time that the virtual clock does not have.
  wrapMethod(HTMLCanvasElement.prototype, 'toBlob', (_, canvas, [callback, ...format]) => {
    const [, type, data] = /^data:(.*);base64,(.*)$/.exec(canvas.toDataURL(...format)) ?? [];
    const bytes = Uint8Array.from(atob(data ?? ''), (character) => character.charCodeAt(0));
    setTimer(() => callback(type ? new Blob([bytes], { type }) : null), 0);
  });
  wrapMethod(HTMLImageElement.prototype, 'decode', async (_, image) => {
    await undefined; // A source that was just set starts to load in a microtask.
    if (!image.complete) {
      await new NativePromise((resolve) => ['load', 'error'].forEach((type) => listen.call(image, type, resolve)));
    }
    const drawable = image.naturalWidth > 0 || /^data:image\/svg|\.svg\b/.test(image.currentSrc);
    if (!drawable) throw new DOMException('The source image cannot be decoded.', 'EncodingError');
  });
}
