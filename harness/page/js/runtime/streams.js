// Streams reach the page through Retake, which records what arrives and hands it over at a tick.
// This file is the channel, and the streamed bodies of fetch. CDP can hold a response back, but not a part of one.
import { downloaded } from './bodies.js';
import { apply, defineProperty, listen, scope, tell, wrapMethod } from './core.js';
import { inTurn } from './jobs.js';

/**
 * @typedef {object} StreamEvent
 * @property {'open' | 'receive' | 'send' | 'close' | 'error'} type
 * @property {string} [data] Base64 if binary.
 * @property {boolean} [binary]
 * @property {number} [code]
 */

/** @type {Map<number, {dial: () => void, deliver: (event: StreamEvent) => void}>} */
export const streams = new Map();
let lastStreamId = 0;

/**
 * Announces a stream. Retake calls `dial` unless it has the stream on tape.
 * @param {{url: string, socket?: boolean, events?: boolean, request?: string | null}} details
 * @param {() => void} dial
 * @param {(event: StreamEvent) => void} deliver
 * @returns {(event: StreamEvent) => void} Reports what the server or the page did.
 */
export function openStream(details, dial, deliver) {
  const id = ++lastStreamId;
  streams.set(id, {
    dial,
    deliver(event) {
      if (event.type === 'close') streams.delete(id);
      deliver(event);
    },
  });
  tell('connect', { id, ...details });
  return (event) => tell('stream', { id, ...event });
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

export function fromBase64(text = '') {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** Retake adds this header to a response whose body it does not hold. */
const STREAM_HEADER = 'x-retake-stream';
const NativeResponse = Response;
const { arrayBuffer: readBody, clone: cloneResponse } = Response.prototype;

/**
 * A response like `real`, whose body comes through Retake.
 * @param {Response} real
 * @param {AbortSignal | undefined} signal
 * @param {string} method
 */
function relayBody(real, signal, method) {
  const reader = /** @type {ReadableStream<Uint8Array>} */ (real.body).getReader();
  /** @type {ReadableByteStreamController | undefined} */
  let output;
  const dial = async () => {
    try {
      for (let piece; !(piece = await reader.read()).done; ) {
        report({ type: 'receive', data: toBase64(piece.value), binary: true });
      }
    } catch {
      if (!signal?.aborted) report({ type: 'error' });
    }
    report({ type: 'close' });
  };
  // The events that answer a POST, such as a model's tokens, come to an end.
  const events = /^get$/i.test(method) && /event-stream/i.test(real.headers.get('content-type') ?? '');
  const report = openStream({ url: real.url, events, request: real.headers.get(STREAM_HEADER) }, dial, ({ type, data }) => {
    if (type === 'receive') return void (data && output?.enqueue(fromBase64(data)));
    if (type === 'error') output?.error(new TypeError('network error'));
    else {
      output?.close();
      // A reader that brought its own buffer learns of the end only when it gets that back.
      output?.byobRequest?.respond(0);
    }
    output = undefined;
  });
  const body = new ReadableStream({
    type: 'bytes',
    start: (controller) => void (output = controller),
    cancel() {
      output = undefined;
      return reader.cancel();
    },
  });
  if (signal) {
    listen.call(signal, 'abort', () => {
      output?.error(signal.reason);
      output = undefined;
    });
  }

  const response = new NativeResponse(body, real);
  response.headers.delete(STREAM_HEADER);
  return withOriginOf(real, response);
}

/**
 * Gives `copy`, and each clone of it, what only the browser can set on a response.
 * @param {Response} real
 * @param {Response} copy
 * @returns {Response}
 */
function withOriginOf(real, copy) {
  for (const name of /** @type {const} */ (['url', 'redirected', 'type'])) {
    defineProperty(copy, name, { value: real[name] });
  }
  const clone = () => withOriginOf(real, apply(cloneResponse, copy, []));
  defineProperty(copy, 'clone', { value: clone, writable: true, configurable: true });
  return copy;
}

wrapMethod(scope, 'fetch', (native, self, args) => {
  const fetched = apply(native, self, args).then((/** @type {Response} */ response) => {
    if (response.headers.has(STREAM_HEADER)) {
      return relayBody(response, args[1]?.signal ?? args[0]?.signal, args[1]?.method ?? args[0]?.method ?? 'GET');
    }
    // The browser counts a request as finished only once its body has been read.
    const whole = () => (downloaded.add(response), response);
    return apply(readBody, apply(cloneResponse, response, []), []).then(whole, whole);
  });
  // Retake hears nothing of such a request.
  const url = args[0]?.url ?? args[0]?.href ?? args[0];
  return typeof url === 'string' && /^data:/i.test(url) ? inTurn('a data: URL', fetched) : fetched;
});

/** Requests that block their thread, and so cannot wait for a tick. @type {WeakSet<XMLHttpRequest>} */
const blockingRequests = new WeakSet();

wrapMethod(scope.XMLHttpRequest?.prototype, 'open', (native, request, args) => {
  if (args.length > 2 && !args[2]) blockingRequests.add(request);
  else blockingRequests.delete(request);
  return apply(native, request, args);
});

wrapMethod(scope.XMLHttpRequest?.prototype, 'send', (native, request, args) => {
  if (blockingRequests.has(request)) tell('blockingRequest');
  return apply(native, request, args);
});
