// The page uses the browser's own network objects, and Retake's proxy times what reaches them. These wrappers tell
// Retake what CDP does not, and let the page have each response at one moment.
import { downloaded } from './bodies.js';
import { NativePromise, apply, construct, listen, scope, tell, wrapConstructor, wrapMethod, wrapProperty } from './core.js';
import { inTurn, settled } from './jobs.js';
import { clearTimer, setUnawaitedTimer } from './timers.js';

const { clone: cloneResponse } = Response.prototype;

/**
 * Resolves once all of a body has come, or at the next tick if it is still streaming then. The browser reads a body,
 * and counts its request as finished, only if somebody asks for it. A copy does, even one that is cancelled.
 * @param {Response} response
 * @returns {Promise<Response>}
 */
function whenDownloaded(response) {
  const reader = apply(cloneResponse, response, []).body?.getReader();
  return new NativePromise((resolve) => {
    let waits = true;
    const stop = () => {
      waits = false;
      void settled(reader?.cancel());
      resolve(response);
    };
    if (!config.virtual) return stop();
    const timer = setUnawaitedTimer(stop, 1);
    const read = async () => {
      while (reader && !(await reader.read()).done);
    };
    void (async () => {
      await settled(read());
      clearTimer(timer);
      if (waits) downloaded.add(response);
      resolve(response);
    })();
  });
}

wrapMethod(scope, 'fetch', (native, self, args) => {
  const fetched = apply(native, self, args).then(whenDownloaded);
  // Retake hears nothing of such a request.
  const url = args[0]?.url ?? args[0]?.href ?? args[0];
  return typeof url === 'string' && /^data:/i.test(url) ? inTurn('a data: URL', fetched) : fetched;
});

/** Requests that block their thread, and so cannot wait for a tick. @type {WeakSet<XMLHttpRequest>} */
const blockingRequests = new WeakSet();
/** Requests whose uploads the page may listen to. @type {WeakSet<XMLHttpRequest>} */
const watchedUploads = new WeakSet();

wrapMethod(scope.XMLHttpRequest?.prototype, 'open', (native, request, args) => {
  if (args.length > 2 && !args[2]) blockingRequests.add(request);
  else blockingRequests.delete(request);
  return apply(native, request, args);
});

wrapProperty(scope.XMLHttpRequest?.prototype, 'upload', { get: (request, upload) => (watchedUploads.add(request), upload) });

wrapMethod(scope.XMLHttpRequest?.prototype, 'send', (native, request, args) => {
  if (blockingRequests.has(request)) tell('blockingRequest');
  else if (watchedUploads.has(request) && args[0]) tell('watchedUpload');
  return apply(native, request, args);
});

wrapMethod(scope.WebSocket?.prototype, 'close', (native, socket, args) => {
  const wasOpen = socket?.readyState === 1;
  apply(native, socket, args);
  if (wasOpen) tell('socketClosing');
});

if (config.socketHosts) {
  const allowed = config.socketHosts.map((glob) => new RegExp(`^${glob.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i'));
  wrapConstructor('WebSocket', (native, [url, ...rest], target) => {
    const address = new URL(`${url}`, scope.document?.baseURI ?? location.href);
    // The browser refuses this port before it connects.
    if (!allowed.some((pattern) => pattern.test(address.hostname))) address.port = '1';
    return construct(native, [address.href, ...rest], target);
  });
}

// The browser times a reconnection itself. So the clock takes short strides while one is due, and longer ones later.
if (config.virtual) {
  wrapConstructor('EventSource', (native, args, target) => {
    const source = construct(native, args, target);
    let timer = 0;
    /** @param {number} waited */
    const look = (waited) => {
      clearTimer(timer);
      const stride = Math.max(16, waited >> 3);
      if (source.readyState === 0) timer = setUnawaitedTimer(() => look(waited + stride), stride);
    };
    listen.call(source, 'error', () => look(0));
    return source;
  });
}
