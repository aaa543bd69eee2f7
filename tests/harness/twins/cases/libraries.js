import { digest, sleep } from '../helpers.js';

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
