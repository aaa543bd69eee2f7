import { clientsClaim } from 'workbox-core';
import { precacheAndRoute } from 'workbox-precaching';
import { registerRoute } from 'workbox-routing';
import { CacheFirst } from 'workbox-strategies';

clientsClaim();
precacheAndRoute([{ url: '/api/echo?text=kept', revision: '1' }]);
registerRoute(({ url }) => url.pathname === '/api/unique', new CacheFirst());
registerRoute(({ url }) => url.pathname === '/late', () => new Promise((resolve) => setTimeout(resolve, 300, new Response('late'))));
