import { once } from '../helpers.js';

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
