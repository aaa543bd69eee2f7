import { controlledBy, digest, far, sleep } from '../helpers.js';

export const sentryWithReplay = {
  expected: { timers: 8, sent: 'broken', recording: true },
  async run() {
    const Sentry = await import('@sentry/browser');
    const replay = Sentry.replayIntegration();
    const client = Sentry.init({ dsn: `http://key@${location.host}/1`, tunnel: '/api/echo', integrations: [replay], replaysSessionSampleRate: 1 });
    let timers = 0;
    for (; timers < 8; timers++) {
      document.body.append(`${timers}`);
      await sleep(30);
    }
    const sent = new Promise((resolve) => client.on('afterSendEvent', (event) => event.exception && resolve(event)));
    Sentry.captureException(new Error('broken'));
    const result = { timers, sent: (await sent).exception.values[0].value, recording: replay.getReplayId() !== undefined };
    await replay.stop();
    await Sentry.close();
    return result;
  },
};

export const dexie = {
  expected: { hashed: 32, counts: [1, 101] },
  async run() {
    const { Dexie, liveQuery } = await import('dexie');
    const database = new Dexie('notes');
    database.version(1).stores({ notes: '++id' });
    await database.transaction('rw', database.notes, async () => database.notes.add({ hash: await Dexie.waitFor(digest()) }));
    const counts = [];
    await new Promise((resolve) =>
      liveQuery(() => database.notes.count()).subscribe((count) => {
        if (counts.push(count) > 1) resolve();
        else setTimeout(() => database.notes.bulkAdd(Array.from({ length: 100 }, () => ({}))));
      }),
    );
    return { hashed: (await database.notes.get(1)).hash.byteLength, counts };
  },
};

export const rxjs = {
  expected: [[0, 1, 2], [3], 'late'],
  async run() {
    const { NEVER, debounceTime, delay, firstValueFrom, interval, of, take, timeout, toArray } = await import('rxjs');
    const streams = [
      interval(20).pipe(take(3), delay(20), toArray()),
      of(1, 2, 3).pipe(debounceTime(20), toArray()),
      NEVER.pipe(timeout({ first: 20, with: () => of('late') })),
    ];
    return Promise.all(streams.map((stream) => firstValueFrom(stream)));
  },
};

export const zone = {
  expected: ['app', 'app', 'app', 'app', 'app'],
  async run() {
    await import('zone.js');
    const { Zone } = globalThis;
    const starts = [
      (done) => setTimeout(done, 10),
      (done) => requestAnimationFrame(done),
      (done) => digest().then(done),
      (done) => fetch('/api/echo').then(done),
      (done) => indexedDB.open('zone').addEventListener('success', done),
    ];
    const app = Zone.current.fork({ name: 'app' });
    return Promise.all(starts.map((start) => new Promise((resolve) => app.run(() => start(() => resolve(Zone.current.name))))));
  },
};

export const socketIo = {
  expected: { doubled: 42, transport: 'websocket' },
  async run() {
    const { io } = await import('socket.io-client');
    const socket = io(far(''));
    await new Promise((resolve) => socket.io.on('open', () => socket.io.engine.once('upgrade', resolve)));
    const result = { doubled: await socket.emitWithAck('double', 21), transport: socket.io.engine.transport.name };
    socket.close();
    return result;
  },
};

export const workbox = {
  expected: { precached: 'kept', cachedOnce: true, late: 'late' },
  async run() {
    const registration = await controlledBy('/workbox_worker.js');
    const text = async (path) => (await fetch(path)).text();
    const first = await text('/api/unique');
    await sleep(100);
    const result = { precached: await text('/api/echo?text=kept'), cachedOnce: first === (await text('/api/unique')), late: await text('/late') };
    await registration.unregister();
    return result;
  },
};

export const mockServiceWorker = {
  expected: ['quick', 'real', 'slow'],
  async run() {
    const [{ HttpResponse, delay, http }, { setupWorker }] = await Promise.all([import('msw'), import('msw/browser')]);
    const mocks = setupWorker(
      http.get('/slow', () => delay(400).then(() => HttpResponse.text('slow'))),
      http.post('/quick', async ({ request }) => HttpResponse.text(await request.text())),
    );
    const registration = await mocks.start({ quiet: true, onUnhandledRequest: 'bypass', serviceWorker: { options: { scope: location.pathname } } });
    const order = [];
    const get = async (...args) => order.push(await (await fetch(...args)).text());
    await Promise.all([get('/slow'), get('/quick', { method: 'POST', body: 'quick' }).then(() => get('/api/echo?text=real'))]);
    await registration.unregister();
    return order;
  },
};
