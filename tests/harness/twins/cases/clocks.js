import { failure, once, sleep } from '../helpers.js';

export const eventStamps = {
  expected: [true, true, true],
  async run() {
    const make = async () => [new Event('a'), new CustomEvent('b'), await (postMessage(0), once(window, 'message'))];
    const early = await make();
    await sleep(100);
    return (await make()).map((event, index) => event.timeStamp - early[index].timeStamp > 90);
  },
};

export const loadingStages = {
  expected: { early: [0, 0], ended: [true, true, true], ordered: true, agree: [true, true, true] },
  async run() {
    const [entry] = performance.getEntriesByType('navigation');
    const { timing } = performance;
    const early = [timing.loadEventEnd, entry.loadEventEnd];
    await once(window, 'load');
    await sleep(20);
    // The replay must repeat these too.
    console.log(JSON.stringify([entry, performance, performance.mark('a'), performance.getEntriesByType('resource')[0]]));
    const agrees = (source) => Object.entries(source.toJSON()).every(([key, value]) => typeof value !== 'number' || value === source[key]);
    return {
      early,
      ended: [timing.loadEventEnd > 0, entry.loadEventEnd > 0, entry.responseStart > 0],
      ordered: entry.responseEnd <= entry.domInteractive && entry.domInteractive <= entry.loadEventEnd && entry.loadEventEnd <= performance.now(),
      agree: [entry, timing, performance].map(agrees),
    };
  },
};

export const marksAndMeasures = {
  expected: { inherited: 5, made: true, spans: [true, true, true], refused: ['TypeError', 'SyntaxError', 'TypeError'] },
  async run() {
    performance.mark('start');
    await sleep(50);
    const spans = [['start'], [{ start: 'start' }], ['fetchStart']].map((args) => performance.measure('m', ...args).duration > 45);
    const before = performance.now();
    const { startTime } = new PerformanceMark('b');
    const calls = [() => performance.measure('m', { detail: 1 }), () => performance.measure('m', 5), () => performance.mark()];
    return {
      made: before <= startTime && startTime <= performance.now(),
      inherited: performance.mark('a', Object.create({ startTime: 5 })).startTime,
      spans,
      refused: await Promise.all(calls.map(failure)),
    };
  },
};

export const cookieLifetimes = {
  expected: ['age date renewed store month', 'renewed month'],
  async run() {
    const names = () => ['age', 'date', 'renewed', 'store', 'month', 'past'].filter((name) => document.cookie.includes(`${name}=1`)).join(' ');
    await cookieStore.set({ name: 'month', value: '1', expires: Date.now() + 30 * 864e5 });
    await cookieStore.set({ name: 'past', value: '1', expires: Date.now() - 5000 });
    await cookieStore.set({ name: 'store', value: '1', expires: Date.now() + 3000 });
    document.cookie = 'age=1; max-age=3';
    document.cookie = `date=1; expires=${new Date(Date.now() + 3000).toUTCString()}`;
    document.cookie = 'renewed=1; max-age=3';
    document.cookie = 'renewed=1';
    const atFirst = names();
    await sleep(3100);
    // A cookie that is set makes the browser read its jar again.
    document.cookie = 'other=2';
    return [atFirst, names()];
  },
};

export const mediaCues = {
  expected: ['enter a', 'exit a', 'enter b', 'exit b'],
  async run() {
    const video = document.body.appendChild(Object.assign(document.createElement('video'), { muted: true, src: '/count.webm' }));
    await once(video, 'canplay');
    const track = video.addTextTrack('metadata');
    const heard = [];
    const cues = [new VTTCue(0.1, 0.2, 'a'), new VTTCue(0.3, 0.4, 'b')];
    for (const cue of cues) {
      cue.onenter = cue.onexit = ({ type }) => heard.push(`${type} ${cue.text}`);
      track.addCue(cue);
    }
    await video.play();
    await new Promise((resolve) => (video.ontimeupdate = () => video.currentTime > 0.9 && resolve()));
    video.remove();
    return heard;
  },
};
