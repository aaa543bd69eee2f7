import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { inBench } from './programs.js';

/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
};

/**
 * Serves on a free loopback port.
 * @param {(url: URL, method?: string) => Promise<[ending: string, body?: string | Buffer]>} answer No body is a 404.
 */
export async function listen(answer) {
  const server = createServer(async (request, response) => {
    const [ending, body] = await answer(new URL(request.url ?? '/', 'http://localhost'), request.method);
    response.writeHead(body ? 200 : 404, { 'Content-Type': TYPES[ending] ?? 'text/plain' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, stop: () => server.close().closeAllConnections() };
}

/** Serves site/, npm packages under /lib/, and a fresh id at /unique. Any URL takes ?jitter=MS. */
export function startSite() {
  return listen(async ({ pathname, searchParams }) => {
    if (searchParams.has('jitter')) await sleep(Math.random() * Number(searchParams.get('jitter')));
    const file = pathname.startsWith('/lib/') ? `node_modules/${pathname.slice(5)}` : `peers/site${pathname}`;
    const body = pathname === '/unique' ? randomUUID() : await readFile(inBench(file)).catch(() => undefined);
    return [path.extname(file), body];
  });
}
