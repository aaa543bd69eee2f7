import { failure, far, once } from '../helpers.js';

export const blobSentBeforeClose = {
  expected: 4000,
  async run() {
    const socket = new WebSocket('/api/socket');
    await once(socket, 'message');
    socket.send(new Blob(['bye']));
    socket.close();
    return (await once(socket, 'close')).code;
  },
};

export const streamedResponse = {
  expected: { path: '/api/pieces', type: 'basic', bytes: 14 },
  async run() {
    const { url, type } = (await fetch('/api/pieces')).clone();
    const reader = (await fetch('/api/pieces')).body.getReader({ mode: 'byob' });
    let bytes = 0;
    for (let piece; !(piece = await reader.read(new Uint8Array(9))).done; ) bytes += piece.value.length;
    return { path: new URL(url).pathname, type, bytes };
  },
};

export const originOfEventsAfterRedirect = {
  expected: 'localhost',
  async run() {
    const source = new EventSource(`/api/redirect?to=http://localhost:${location.port}/api/events`);
    const { origin } = await once(source, 'message');
    source.close();
    return new URL(origin).hostname;
  },
};

export const piecesOfAnyTypeAndStatus = {
  expected: [418, 'Short And Stout', '[1', ',2', ']'],
  async run() {
    const response = await fetch(far('/pieces'));
    const seen = [response.status, response.statusText];
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) seen.push(piece);
    return seen;
  },
};

export const bodyCutShort = {
  expected: [200, 'TypeError'],
  async run() {
    const response = await fetch(far('/cut'));
    return [response.status, await failure(() => response.text())];
  },
};

export const encodings = {
  expected: [['br', 'unpacked'], ['utf-8', 'plain']],
  run: () => Promise.all(['/packed', '/odd-encoding'].map(async (path) => {
    const response = await fetch(far(path));
    return [response.headers.get('content-encoding'), await response.text()];
  })),
};

export const integrity = {
  expected: ['none', 'TypeError'],
  async run() {
    const digest = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode('unpacked')))));
    return Promise.all(['/packed', '/odd-encoding'].map((path) => failure(() => fetch(far(path), { integrity: `sha256-${digest}` }))));
  },
};

export const whatServersSee = {
  expected: {
    names: 'accept accept-encoding accept-language connection host origin referer sec-ch-ua sec-ch-ua-mobile sec-ch-ua-platform ' +
      'sec-fetch-dest sec-fetch-mode sec-fetch-site user-agent',
    referredBy: '/',
  },
  async run() {
    const headers = await (await fetch(far('/headers'))).json();
    const { referer } = await (await fetch(`/api/redirect?to=${far('/headers')}`)).json();
    const names = new Set([...Object.keys(headers), 'accept-language']);
    // The cache is off, as it is in a browser whose tools are open.
    for (const name of ['cache-control', 'pragma', 'cookie']) names.delete(name);
    return { names: [...names].sort().join(' '), referredBy: new URL(referer).pathname };
  },
};

export const uploadEvents = {
  expected: ['loadstart', 'progress', 'load', 'loadend'],
  async run() {
    const request = new XMLHttpRequest();
    const seen = new Set();
    for (const type of this.expected) request.upload.addEventListener(type, () => seen.add(type));
    request.open('POST', '/api/unique');
    request.send('x'.repeat(100_000));
    await once(request, 'loadend');
    return [...seen];
  },
};

export const streamedPage = {
  expected: ['first', 'second'],
  async run() {
    const seen = [];
    const both = new Promise((resolve) => addEventListener('message', ({ data }) => seen.push(data) === 2 && resolve(seen)));
    document.body.append(Object.assign(document.createElement('iframe'), { src: far('/page') }));
    return both;
  },
};

export const eventsResume = {
  expected: ['1 true', '2 true', '3 true'],
  async run() {
    const source = new EventSource(far('/count'));
    const seen = [];
    await new Promise((resolve) => (source.onmessage = (event) => seen.push(`${event.lastEventId} ${event.isTrusted}`) === 3 && resolve()));
    source.close();
    return seen;
  },
};

export const compressedSocket = {
  expected: { protocol: 'chat', deflates: true, buffered: 70_000, echoed: 70_000, closed: [4001, 'enough', true] },
  async run() {
    const socket = new WebSocket(far('/echo', 'ws'), ['chat']);
    await once(socket, 'open');
    socket.send('x'.repeat(70_000));
    const result = { protocol: socket.protocol, deflates: socket.extensions.startsWith('permessage-deflate'), buffered: socket.bufferedAmount };
    result.echoed = (await once(socket, 'message')).data.length;
    socket.close(4001, 'enough');
    const { code, reason, wasClean } = await once(socket, 'close');
    return { ...result, closed: [code, reason, wasClean] };
  },
};

export const brokenSockets = {
  expected: ['error', 1006, 1006],
  async run() {
    const seen = [];
    for (const path of ['/refused', '/echo']) {
      const socket = new WebSocket(far(path, 'ws'));
      socket.onopen = () => socket.send('drop');
      socket.onerror = () => seen.push('error');
      seen.push((await once(socket, 'close')).code);
    }
    return seen;
  },
};
