import { failure, frame } from '../helpers.js';

export const identities = {
  expected: {
    sources: ['setTimeout', 'fetch', 'Date', 'File', 'toString'].map((name) => `function ${name}() { [native code] }`),
    constructors: [true, true, true, true],
    sameFormatter: true,
  },
  async run() {
    const formats = new Intl.DateTimeFormat();
    const [first, second] = [formats.format, formats.format];
    const instances = [[new File([], 'a'), File], [new Audio(), HTMLAudioElement], [new Date(), Date], [new Event('a'), Event]];
    return {
      sources: [setTimeout, fetch, Date, File, Function.prototype.toString].map(String),
      constructors: instances.map(([instance, type]) => instance.constructor === type),
      sameFormatter: first === second,
    };
  },
};

export const refusedCalls = {
  expected: [],
  async run() {
    const calls = [
      () => setTimeout(),
      () => setTimeout.call({}, () => {}),
      () => clearInterval.call({}, 1),
      () => requestAnimationFrame.call({}, () => {}),
      () => cancelAnimationFrame(),
      () => requestIdleCallback(1),
      () => AbortSignal.timeout(-1),
      () => performance.now.call(undefined),
      () => crypto.randomUUID.call(undefined),
      () => new File([]),
      () => new File([], 'a', 5),
      () => new Worker(),
      () => document.createElement('canvas').toBlob(),
      () => navigator.geolocation.getCurrentPosition(),
    ];
    const errors = await Promise.all(calls.map(failure));
    return calls.filter((_, index) => errors[index] !== 'TypeError').map(String);
  },
};

export const fileOptions = {
  expected: ['image/png', 7],
  async run() {
    const photo = new File(['x'], 'a.png', { type: 'image/png', lastModified: 7 });
    const renamed = new File([photo], 'b.png', photo);
    return [renamed.type, renamed.lastModified];
  },
};

export const loggedProxy = {
  expected: 0,
  async run() {
    let reads = 0;
    const handler = { get: (target, key) => (reads++, target[key]) };
    console.log(new Proxy([1, 2], handler), { inner: Proxy.revocable({ a: 1 }, handler).proxy });
    return reads;
  },
};

export const clientHints = {
  expected: [true, true, true],
  async run() {
    const { brands, platform } = navigator.userAgentData;
    const header = await (await fetch('/api/header?name=Sec-CH-UA')).text();
    return [brands.length > 0, platform !== '', header.includes('Chrom')];
  },
};

export const randomNumbersOfFrames = {
  expected: 12,
  async run() {
    const shadow = document.body.appendChild(document.createElement('p')).attachShadow({ mode: 'open' });
    const drawn = [];
    for (const parent of [document.body, document.body, shadow]) {
      const outer = frame(parent);
      for (const each of [outer, frame(outer.document.body)]) drawn.push(each.Math.random(), each.crypto.randomUUID());
      outer.frameElement.remove();
    }
    return new Set(drawn).size;
  },
};
