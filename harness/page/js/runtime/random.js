// Math.random and crypto, drawn from ChaCha20 under the session's seed. The seed stays in this closure, and
// passes through no function that the page could replace.
import { APIS } from './apis.js';
import { apply, inWindow, notHeld, runtimeOf, scope, wrapMethod } from './core.js';
// Its jobs must lie inside the wrappers here, or one job would wait for a later one.
import './services.js';
import { firstPageTime } from './time.js';

const Words = Uint32Array;
const Bytes = Uint8Array;
const QUARTER_ROUNDS = [
  0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 0, 5, 10, 15, 1, 6, 11, 12, 2, 7, 8, 13, 3, 4, 9, 14,
];
const ROTATIONS = [16, 12, 8, 7];

/**
 * The block function of RFC 8439.
 * @param {Uint32Array} input
 * @param {Uint32Array} x Receives the block.
 */
function chacha(input, x) {
  for (let i = 0; i < 16; i++) x[i] = input[i];
  for (let q = 0; q < 10 * 32; q += 4) {
    for (let step = 0; step < 4; step++) {
      const half = (step & 1) * 2;
      const sum = QUARTER_ROUNDS[(q & 31) + half];
      const mixed = QUARTER_ROUNDS[(q & 31) + 3 - half];
      x[sum] += x[QUARTER_ROUNDS[(q & 31) + half + 1]];
      const word = x[mixed] ^ x[sum];
      x[mixed] = (word << ROTATIONS[step]) | (word >>> (32 - ROTATIONS[step]));
    }
  }
  for (let i = 0; i < 16; i++) x[i] += input[i];
}

/** Where this frame sits among its ancestors' frames. */
function framePath() {
  let path = '';
  for (let frame = scope; frame.parent && frame !== frame.parent; frame = frame.parent) {
    let index = 0;
    while (index < frame.parent.length && frame.parent[index] !== frame) index++;
    path += `/${index}`;
  }
  return path;
}

/** How many documents have been at each place below this one. @type {Map<string, number>} */
const placeCounts = new Map();

/**
 * Notes that a document is at `where`, and returns how many have been there before.
 * @param {string} where
 */
export function countPlace(where) {
  const before = placeCounts.get(where) ?? 0;
  placeCounts.set(where, before + 1);
  return before;
}

/** Frames may follow each other at one index within a tick, and those in shadow roots have no index. */
function framePlace() {
  const where = `${config.tab} ${framePath()} ${history.length} ${location.protocol === 'blob:' ? '' : location.pathname}`;
  let outermost;
  for (let frame = scope; frame.parent && frame !== frame.parent; frame = frame.parent) outermost = runtimeOf(frame.parent) ?? outermost;
  const before = outermost?.countPlace(where);
  return before ? `${where} ${before}` : where;
}

/**
 * Tells this frame or worker from the session's others, so that no two draw the same numbers. It leaves out the
 * origin, since a port that changes between runs must change nothing.
 */
export const place = inWindow ? framePlace() : `${scope.name}`.split('\n')[0];

/**
 * A stream of random 32-bit words.
 * @param {string} purpose
 */
function wordStream(purpose) {
  const input = new Words([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, ...config.seed, 0, 0, 0, 0]);
  const block = new Words(16);
  /** @param {number} word */
  const absorb = (word) => {
    input[15] = word;
    chacha(input, block);
    for (let i = 0; i < 8; i++) input[4 + i] = block[i];
  };
  let used = 16;
  const name = [...`${purpose} ${place}`].map((character) => character.charCodeAt(0));
  const length = name.length;
  return () => {
    if (input[12] === 0) {
      for (let i = 0; i < length; i++) absorb(name[i]);
      absorb(firstPageTime ?? 0);
    }
    if (used === 16) {
      input[12]++;
      chacha(input, block);
      used = 0;
    }
    return block[used++];
  };
}

const mathWord = wordStream('math');
const cryptoWord = wordStream('crypto');

/** @param {Uint8Array} bytes */
function fillRandom(bytes) {
  for (let i = 0; i < bytes.length; i++) bytes[i] = cryptoWord();
  return bytes;
}

wrapMethod(Math, 'random', () => ((mathWord() >>> 5) * 2 ** 26 + (mathWord() >>> 6)) / 2 ** 53);

wrapMethod(Crypto.prototype, 'getRandomValues', (native, self, args) => {
  const array = apply(native, self, args); // It checks the argument.
  fillRandom(new Bytes(array.buffer, array.byteOffset, array.byteLength));
  return array;
});

wrapMethod(Crypto.prototype, 'randomUUID', (native, self) => {
  apply(native, self, []); // It checks the receiver.
  const bytes = fillRandom(new Bytes(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
});

wrapMethod(scope.SubtleCrypto?.prototype, 'generateKey', (native, subtle, args) => {
  const [algorithm, ...rest] = args;
  const name = `${algorithm?.name ?? algorithm}`;
  if (!/^(AES-|HMAC$)/i.test(name)) {
    notHeld(APIS.keyPair, name);
    return apply(native, subtle, args);
  }
  return apply(native, subtle, args).then((/** @type {any} */ key) =>
    subtle.importKey('raw', fillRandom(new Bytes(key.algorithm.length / 8)), algorithm, ...rest),
  );
});
