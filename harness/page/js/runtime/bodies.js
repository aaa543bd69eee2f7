// The browser keeps blobs and cached responses in its own process, so reading or making one is a job.
import { NativePromise, apply, construct, globalMethod, scope, wrapConstructor, wrapMethod } from './core.js';
import { addJob, inTurn, inTurnAfter } from './jobs.js';

/** Requests and responses whose bodies the browser keeps. @type {WeakSet<Body>} */
const stored = new WeakSet();
/** Responses whose bodies have all come from the network. @type {WeakSet<Body>} */
export const downloaded = new WeakSet();

const { arrayBuffer: readResponse, clone: copyResponse } = Response.prototype;

/** @param {unknown} body */
const isStored = (body) => body instanceof Blob || body instanceof FormData;

wrapConstructor('Response', (native, args, target) => {
  const response = construct(native, args, target);
  if (isStored(args[0])) stored.add(response);
  return response;
});
wrapConstructor('Request', (native, args, target) => {
  const request = construct(native, args, target);
  if (isStored(args[1]?.body) || stored.has(args[0])) stored.add(request);
  return request;
});
for (const [type, method] of [['CacheStorage', 'match'], ['Cache', 'match'], ['Cache', 'matchAll']]) {
  wrapMethod(scope[type]?.prototype, method, async (native, cache, args) => {
    const found = await apply(native, cache, args);
    for (const response of [found ?? []].flat()) stored.add(response);
    return found;
  });
}

for (const { name, prototype } of [Request, Response]) {
  const { arrayBuffer } = prototype;
  wrapMethod(prototype, 'clone', (native, message) => {
    const copy = apply(native, message, []);
    for (const kind of [stored, downloaded]) if (kind.has(message)) kind.add(copy);
    return copy;
  });
  for (const method of ['arrayBuffer', 'bytes', 'formData', 'json', 'text']) {
    wrapMethod(prototype, method, (native, message) =>
      stored.has(message) ? inTurn(`${name}.${method}`, apply(native, message, [])) : apply(native, message, []),
    );
  }
  wrapMethod(prototype, 'blob', async (native, message) => {
    if (stored.has(message) || downloaded.has(message)) return inTurn(`${name}.blob`, apply(native, message, []));
    // Any other body may be a stream, which the clock must not wait for.
    const bytes = await apply(arrayBuffer, message, []);
    return new Blob([bytes], { type: message.headers.get('content-type') ?? '' });
  });
}

/**
 * Resolves once a response's body needs nothing more from the page or the network. It leaves the body unread.
 * @param {Response} response
 */
async function wholeBody(response) {
  if (!stored.has(response) && !downloaded.has(response)) await apply(readResponse, apply(copyResponse, response, []), []);
}

wrapMethod(scope.Cache?.prototype, 'put', (native, cache, args) => inTurnAfter('Cache.put', wholeBody(args[1]), apply(native, cache, args)));
for (const method of ['compileStreaming', 'instantiateStreaming']) {
  wrapMethod(scope.WebAssembly, method, async (native, self, [source, ...rest]) => {
    const response = await source;
    return inTurnAfter(`WebAssembly.${method}`, wholeBody(response), apply(native, self, [response, ...rest]));
  });
}

// The browser's own addAll gives no sign between its requests, which need the clock, and its writes, which must hold it.
if (config.virtual && scope.Cache) {
  const { put } = Cache.prototype;
  /** @type {(method: string, cache: Cache, wanted: RequestInfo[], refuse: () => unknown) => Promise<unknown>} */
  const addAll = async (method, cache, wanted, refuse) => {
    const requests = [...wanted].map((request) => new Request(request));
    if (requests.some((request) => request.method !== 'GET' || !/^https?:/.test(request.url))) return refuse();
    const fetch = /** @type {Function} */ (globalMethod(scope, 'fetch'));
    const responses = await NativePromise.all(requests.map((request) => fetch(request)));
    if (responses.some((response) => !response.ok)) throw new TypeError(`Failed to execute '${method}' on 'Cache': Request failed`);
    await NativePromise.all(responses.map((response, index) => apply(put, cache, [requests[index], response])));
  };
  for (const method of ['add', 'addAll']) {
    wrapMethod(Cache.prototype, method, (native, cache, args) => {
      const refuse = () => apply(native, cache, args);
      return args.length === 0 ? refuse() : addAll(method, cache, method === 'add' ? [args[0]] : args[0], refuse);
    });
  }
}

if (config.virtual) {
  const PIECE_BYTES = 1 << 20;
  const { arrayBuffer, slice } = Blob.prototype;
  wrapMethod(Blob.prototype, 'stream', (_, blob) => {
    let position = 0;
    return new ReadableStream({
      type: 'bytes',
      async pull(controller) {
        // Not in turn: the reader may itself be an earlier job.
        const piece = apply(arrayBuffer, apply(slice, blob, [position, (position += PIECE_BYTES)]), []);
        addJob('Blob.stream', piece);
        if (blob.size > 0) controller.enqueue(new Uint8Array(await piece));
        if (position < blob.size) return;
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  });
}
