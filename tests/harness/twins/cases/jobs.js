import { digest, failure, once, sleep } from '../helpers.js';

export const transactionKeptAlive = {
  expected: 'complete',
  async run() {
    const open = indexedDB.open('kept');
    open.onupgradeneeded = () => open.result.createObjectStore('s');
    await once(open, 'success');
    const transaction = open.result.transaction('s', 'readwrite');
    const store = transaction.objectStore('s');
    let hash;
    digest().then(digest).then((result) => (hash = result));
    const poll = () => (hash ? store.put(hash, 1) : (store.get(0).onsuccess = poll));
    poll();
    return (await once(transaction, 'complete')).type;
  },
};

export const cacheFedByLaterWork = {
  expected: { bytes: 32, keys: 4, refused: ['TypeError', 'TypeError'] },
  async run() {
    const cache = await caches.open('fed');
    const body = new ReadableStream({
      async start(controller) {
        await sleep(20);
        controller.enqueue(new Uint8Array(await digest()));
        controller.close();
      },
    });
    await cache.put('/hash', new Response(body));
    window.fetch = () => Promise.reject(new Error("the page's fetch was called"));
    await cache.addAll([1, 2, 3].map((n) => `/api/pieces?${n}`));
    const calls = [() => cache.put('/a', 'text'), () => cache.add(new Request('/api/echo', { method: 'POST' }))];
    return {
      bytes: (await (await cache.match('/hash')).bytes()).length,
      keys: (await cache.keys()).length,
      refused: await Promise.all(calls.map(failure)),
    };
  },
};

export const clipboardItemFedByLaterWork = {
  expected: 'late',
  async run() {
    const item = new ClipboardItem({ 'text/plain': sleep(20).then(digest).then(() => 'late') });
    return (await item.getType('text/plain')).text();
  },
};

export const streamedWebAssembly = {
  expected: ['none', 'TypeError', 'none', 'TypeError'],
  async run() {
    const results = [];
    for (const method of ['compileStreaming', 'instantiateStreaming']) {
      for (const path of ['/empty.wasm', '/empty.bin']) results.push(await failure(() => WebAssembly[method](fetch(path))));
    }
    return results;
  },
};

export const serviceWorkerRegistration = {
  expected: ['installing', 'updatefound', 'installed', 'activating', 'activated'],
  async run() {
    const registration = await navigator.serviceWorker.register('/scope/worker.js');
    const { installing } = registration;
    const seen = [installing.state];
    registration.onupdatefound = ({ type }) => seen.push(type);
    while (installing.state !== 'activated') seen.push((await once(installing, 'statechange')).target.state);
    await registration.unregister();
    return seen;
  },
};
