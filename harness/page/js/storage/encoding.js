// Keys and values of IndexedDB as JSON, in the encoding of Playwright's storage state: anything but a string, a boolean
// or a finite number is an object with one tag. The tags that are whole words are Retake's own, for what a login may
// leave and that encoding lacks.

/** @type {Record<string, unknown>} */
const CONSTANTS = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

/** The global name of each kind of view. @type {Record<string, string>} */
const VIEWS = {
  i8: 'Int8Array',
  ui8: 'Uint8Array',
  ui8c: 'Uint8ClampedArray',
  i16: 'Int16Array',
  ui16: 'Uint16Array',
  i32: 'Int32Array',
  ui32: 'Uint32Array',
  f16: 'Float16Array',
  f32: 'Float32Array',
  f64: 'Float64Array',
  bi64: 'BigInt64Array',
  bui64: 'BigUint64Array',
  view: 'DataView',
};

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;

/**
 * Throws for what cannot be written down, such as a key that is not extractable.
 * @param {any} value
 * @param {Map<object, number>} ids Of the containers met so far, which `ref` names.
 * @returns {Promise<unknown>}
 */
export async function encode(value, ids = new Map()) {
  const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
  if (constant) return { v: constant };
  if (typeof value === 'bigint') return { bi: `${value}` };
  if (typeof value !== 'object') return value;
  if (ids.has(value)) return { ref: ids.get(value) };

  const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
  const view = Object.keys(VIEWS).find((kind) => VIEWS[kind] === type);
  if (view) return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: view } };
  switch (type) {
    case 'ArrayBuffer':
      return { ab: { b: toBase64(new Uint8Array(value)) } };
    case 'Date':
      return { d: value.toJSON() };
    case 'RegExp':
      return { r: { p: value.source, f: value.flags } };
    case 'Error':
      return { e: { n: value.name, m: value.message, s: value.stack } };
    case 'Blob':
    case 'File': {
      const { name, lastModified } = value;
      return { blob: { b: toBase64(new Uint8Array(await value.arrayBuffer())), type: value.type, name, lastModified } };
    }
    case 'CryptoKey': {
      if (!value.extractable) throw new Error('a CryptoKey that is not extractable cannot be copied');
      const jwk = await crypto.subtle.exportKey('jwk', value);
      return { cryptoKey: { jwk, algorithm: await encode(value.algorithm), usages: value.usages } };
    }
  }

  const id = ids.size + 1;
  ids.set(value, id);
  /** @param {Iterable<unknown>} items */
  const each = async (items) => {
    const encoded = [];
    for (const item of items) encoded.push(await encode(item, ids));
    return encoded;
  };
  if (type === 'Array') return { a: await each(value), id };
  if (type === 'Set') return { set: await each(value), id };
  if (type === 'Map') return { map: await each([...value].flat()), id };
  if (type !== 'Object') throw new Error(`a value of the type ${type} cannot be copied`);
  const members = await each(Object.values(value));
  return { o: Object.keys(value).map((k, index) => ({ k, v: members[index] })), id };
}

/**
 * @param {any} encoded
 * @param {Map<number, unknown>} containers Those met so far, by their ids.
 * @returns {Promise<any>}
 */
export async function decode(encoded, containers = new Map()) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  const tag = Object.keys(encoded).find((name) => name !== 'id') ?? '';
  const body = encoded[tag];
  /** @type {<T>(container: T) => T} */
  const begin = (container) => (containers.set(encoded.id, container), container);
  /** @param {unknown} item */
  const inner = (item) => decode(item, containers);
  switch (tag) {
    case 'v':
      if (Object.hasOwn(CONSTANTS, body)) return CONSTANTS[body];
      throw new Error(`unknown constant "${body}"`);
    case 'ref':
      if (containers.has(body)) return containers.get(body);
      throw new Error(`ref ${body} names nothing`);
    case 'bi':
      return BigInt(body);
    case 'd':
      if (body !== null && Number.isNaN(Date.parse(body))) throw new Error(`"${body}" is not a date`);
      return new Date(body ?? NaN);
    case 'r':
      return new RegExp(body.p, body.f);
    case 'e':
      return Object.assign(new Error(body.m), { name: body.n, stack: body.s });
    case 'ab':
      return fromBase64(body.b);
    case 'ta':
      if (Object.hasOwn(VIEWS, body.k)) return new (Reflect.get(globalThis, VIEWS[body.k]))(fromBase64(body.b));
      throw new Error(`unknown kind of typed array "${body.k}"`);
    case 'blob':
      return 'name' in body ? new File([fromBase64(body.b)], body.name, body) : new Blob([fromBase64(body.b)], body);
    case 'cryptoKey':
      return crypto.subtle.importKey('jwk', body.jwk, await decode(body.algorithm), true, body.usages);
    case 'a': {
      const array = begin(/** @type {unknown[]} */ ([]));
      for (const item of body) array.push(await inner(item));
      return array;
    }
    case 'set': {
      const set = begin(new Set());
      for (const item of body) set.add(await inner(item));
      return set;
    }
    case 'map': {
      const map = begin(new Map());
      for (let at = 0; at < body.length; at += 2) map.set(await inner(body[at]), await inner(body[at + 1]));
      return map;
    }
    case 'o': {
      const object = begin({});
      // Assignment would take the key "__proto__" for the prototype.
      for (const { k, v } of body) Object.defineProperty(object, k, { value: await inner(v), enumerable: true });
      return object;
    }
    default:
      throw new Error(`unknown encoding "${tag}"`);
  }
}
