// Watches what passes through ports, broadcasts and locks, which may give work to a worker or to this thread.
import { APIS } from './apis.js';
import { NativePromise, apply, construct, listen, notHeld, scope, wrapConstructor, wrapMethod } from './core.js';
import { addJob } from './jobs.js';
import { pageTime } from './time.js';
import { notePost } from './workers.js';

/** After so many tasks in a row the browser lets its clock go on: see harness/page/virtual_time.cc. */
const LONG_CHAIN = 1000;
let chainTick = 0;
let chainLength = 0;

/** Schedulers post to their own thread, some of them without end. */
function noteOwnPost() {
  if (chainTick !== pageTime()) [chainTick, chainLength] = [pageTime(), 0];
  if (++chainLength === LONG_CHAIN) notHeld(APIS.taskChain);
}

if (config.virtual) {
  /** @type {WeakMap<MessagePort, MessagePort>} */
  const otherEnds = new WeakMap();
  /** @type {WeakSet<MessagePort>} */
  const started = new WeakSet();
  wrapConstructor('MessageChannel', (native, args, target) => {
    const channel = construct(native, args, target);
    otherEnds.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
    return channel;
  });
  wrapMethod(MessagePort.prototype, 'start', (native, port) => (apply(native, port, []), void started.add(port)));
  wrapMethod(MessagePort.prototype, 'postMessage', (native, from, args) => {
    apply(native, from, args);
    const to = otherEnds.get(from);
    if (to && (to.onmessage || started.has(to))) noteOwnPost();
    else notePost();
  });

  // A broadcast goes through the browser, in order. So it has arrived when one that was sent after it has.
  const NativeChannel = BroadcastChannel;
  const { createObjectURL } = URL;
  /** @type {BroadcastChannel[] | undefined} */
  let echo;
  /** @type {((value: unknown) => void)[]} */
  const awaitingEcho = [];
  wrapMethod(NativeChannel.prototype, 'postMessage', (native, channel, args) => {
    apply(native, channel, args);
    if (!echo) {
      const uniqueName = createObjectURL(new Blob());
      echo = [new NativeChannel(uniqueName), new NativeChannel(uniqueName)];
      listen.call(echo[1], 'message', (event) => awaitingEcho.shift()?.(event));
    }
    addJob('BroadcastChannel', new NativePromise((resolve) => awaitingEcho.push(resolve)));
    apply(native, echo[0], [0]);
    notePost();
  });
}

wrapMethod(scope.LockManager?.prototype, 'request', (native, locks, args) => {
  const result = apply(native, locks, args);
  // A query is answered after a lock that is free has been granted, or one that was given up has been passed on.
  const ask = () => void locks.query().catch(() => {});
  ask();
  return result.finally(() => {
    ask();
    if (config.virtual) notePost();
  });
});
