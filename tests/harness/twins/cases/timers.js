import { failure, frame, once, sleep, worker } from '../helpers.js';

export const borrowedFromRemovedFrame = {
  expected: { timer: 'fired', cleared: true, fetched: 'a' },
  async run() {
    const lender = frame();
    const [set, clear, get] = [lender.setTimeout, lender.clearTimeout, lender.fetch].map((method) => method.bind(window));
    lender.frameElement.remove();
    let cleared = true;
    clear(setTimeout(() => (cleared = false)));
    const timer = await new Promise((resolve) => set(resolve, 10, 'fired'));
    return { timer, cleared, fetched: await (await get('/api/echo?text=a')).text() };
  },
};

export const refusedStringTimer = {
  headers: { 'Content-Security-Policy': "require-trusted-types-for 'script'" },
  expected: 'TypeError',
  async run() {
    const thrown = await failure(() => setTimeout('1'));
    await sleep(20);
    return thrown;
  },
};

export const stringTimerForbiddenLater = {
  expected: 'later timers run',
  async run() {
    setTimeout('1', 10);
    const policy = { httpEquiv: 'Content-Security-Policy', content: "require-trusted-types-for 'script'" };
    document.head.append(Object.assign(document.createElement('meta'), policy));
    await sleep(20);
    return 'later timers run';
  },
};

export const timerThatThrows = {
  expected: ['first', 'second', 'string'],
  async run() {
    const seen = (globalThis.seen = []);
    addEventListener('error', (event) => (event.preventDefault(), seen.push(event.error.message)));
    for (const message of ['first', 'second']) setTimeout(() => { throw new Error(message); });
    setTimeout('seen.push("string")');
    await sleep(20);
    return seen;
  },
};

export const clearingEveryTimer = {
  expected: ['TimeoutError', true],
  async run() {
    const signal = AbortSignal.timeout(30);
    const idle = new Promise((resolve) => requestIdleCallback(resolve));
    for (let id = -20; id < 20; id++) clearTimeout(id);
    await once(signal, 'abort');
    return [signal.reason.name, (await idle) instanceof IdleDeadline];
  },
};

export const abortTimeout = {
  expected: ['before', 'abort true', 'after'],
  async run() {
    await sleep(100);
    const order = [];
    setTimeout(() => order.push('before'), 199);
    AbortSignal.timeout(200).onabort = (event) => order.push(`abort ${event.isTrusted}`);
    await sleep(201);
    return [...order, 'after'];
  },
};

export const abortedDelayedTask = {
  expected: ['AbortError', 'ran'],
  async run() {
    const controller = new AbortController();
    const task = scheduler.postTask(() => {}, { delay: 3_600_000, signal: controller.signal });
    controller.abort();
    return [await failure(() => task), await scheduler.postTask(() => 'ran', { delay: 10 })];
  },
};

export const workerTimersAfterBlockingRequest = {
  expected: ['named', 'timer'],
  async run() {
    const child = worker(() => {
      const request = new XMLHttpRequest();
      request.open('GET', `${self.origin}/api/echo?delay=50`, false);
      request.send();
      postMessage(self.name);
      setTimeout(() => postMessage('timer'), 10);
    }, Object.create({ name: 'named' }));
    return [(await once(child, 'message')).data, (await once(child, 'message')).data];
  },
};
