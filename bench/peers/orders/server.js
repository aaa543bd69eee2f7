// Builds the order desk, and serves it with its API.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { inBench, run } from '../programs.js';
import { listen } from '../site.js';

const API_LATENCY_MS = 150;
const CUSTOMERS = ['Ada Lovelace', 'Grace Hopper', 'Alan Turing', 'Edsger Dijkstra', 'Barbara Liskov', 'Donald Knuth',
  'Ken Thompson', 'Radia Perlman'];
const ORDERS = CUSTOMERS.map((customer, i) => ({
  id: 1001 + i,
  customer,
  total: (19.5 * (i + 1) + i * i).toFixed(2),
  status: ['Paid', 'Pending', 'Refunded'][i % 3],
}));

/** @type {(url: URL, method?: string) => unknown} */
function answer({ pathname, searchParams }, method) {
  if (method === 'POST') return { id: 2000 };
  if (pathname === '/api/feed') {
    const first = 10 * Number(searchParams.get('page'));
    return Array.from({ length: 10 }, (_, i) => ({ id: first + i, title: `Event ${first + i}` }));
  }
  const query = searchParams.get('q')?.toLowerCase();
  if (query !== undefined) return ORDERS.filter(({ customer }) => customer.toLowerCase().includes(query));
  return ORDERS.find(({ id }) => pathname === `/api/orders/${id}`);
}

/** @param {string} folder Takes the build. */
export async function startOrders(folder) {
  const flags = ['--bundle', '--minify', '--splitting', '--format=esm', '--jsx=automatic', `--outdir=${folder}`];
  await run(['esbuild', inBench('peers/orders/main.jsx'), ...flags]);
  return listen(async (url, method) => {
    if (url.pathname.startsWith('/api/')) return sleep(API_LATENCY_MS, ['.json', JSON.stringify(answer(url, method))]);
    if (url.pathname.endsWith('.js')) return ['.js', await readFile(path.join(folder, path.basename(url.pathname)))];
    const file = url.pathname === '/picture.svg' ? 'picture.svg' : 'index.html';
    return [path.extname(file), await readFile(inBench(`peers/orders/${file}`))];
  });
}
