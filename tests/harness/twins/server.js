// node server.js: what the cases need of a server that the tests' own site cannot do. It prints its port.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync } from 'node:zlib';
import { Server } from 'socket.io';
import { WebSocketServer } from 'ws';

const OPEN = { 'access-control-allow-origin': '*', 'access-control-expose-headers': '*', 'access-control-allow-headers': '*' };
const routes = {
  async '/pieces'(request, reply) {
    reply.writeHead(418, 'Short And Stout', { ...OPEN, 'content-type': 'application/json' }).write('[1');
    for (const piece of [',2', ']']) await sleep(400).then(() => reply.write(piece));
    reply.end();
  },
  '/cut': (request, reply) => reply.writeHead(200, { ...OPEN, 'content-length': 99 }).write('[1,2', () => reply.destroy()),
  '/packed': (request, reply) => reply.writeHead(200, { ...OPEN, 'content-encoding': 'br' }).end(brotliCompressSync('unpacked')),
  '/odd-encoding': (request, reply) => reply.writeHead(200, { ...OPEN, 'content-encoding': 'utf-8' }).end('plain'),
  '/headers': (request, reply) => reply.writeHead(200, OPEN).end(JSON.stringify(request.headers)),
  '/count'(request, reply) {
    const id = Number(request.headers['last-event-id'] ?? 0) + 1;
    reply.writeHead(200, { ...OPEN, 'content-type': 'text/event-stream' }).end(`retry: 50\nid: ${id}\ndata: x\n\n`);
  },
  async '/page'(request, reply) {
    reply.writeHead(200, { 'content-type': 'text/html' }).write('<script>parent.postMessage("first", "*")</script>');
    await sleep(400);
    reply.end('<script>parent.postMessage("second", "*")</script>');
  },
};
const server = createServer((request, reply) => routes[request.url.split('?')[0]](request, reply));

new Server(server, { cors: { origin: '*' }, destroyUpgrade: false }).on('connection', (socket) => {
  socket.on('double', (number, answer) => answer(2 * number));
});
const sockets = new WebSocketServer({ noServer: true, perMessageDeflate: { threshold: 0 } });
server.on('upgrade', (request, connection, head) => {
  if (request.url === '/refused') connection.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  if (request.url !== '/echo') return;
  sockets.handleUpgrade(request, connection, head, (socket) => {
    socket.on('message', (data, binary) => (`${data}` === 'drop' ? socket.terminate() : socket.send(data, { binary })));
  });
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
