/* exported resultOf */

/**
 * The JSON of what a script gave, once a function has been called and a promise awaited. What JSON cannot hold is
 * described. It is evaluated as one expression in the page's own world, so it holds all that it needs.
 * @param {unknown} given
 * @param {Element} [element] The argument of a function.
 */
async function resultOf(given, element) {
  const MAX_DEPTH = 30;
  // Far more than a step keeps, so that secrets are replaced before anything is cut.
  let room = 1 << 20;

  /** @type {(value: any, path: unknown[]) => unknown} */
  const plain = (value, path) => {
    room -= 4;
    if (typeof value === 'string') {
      const kept = value.slice(0, Math.max(room, 0));
      room -= kept.length;
      return kept;
    }
    if (typeof value === 'function') return `[Function ${value.name || '(anonymous)'}]`;
    if (typeof value === 'bigint' || typeof value === 'symbol') return value.toString();
    if (typeof value === 'number' && !Number.isFinite(value)) return `${value}`;
    if (typeof value !== 'object' || value === null) return value;
    if (path.includes(value)) return '[Circular]';
    if (path.length >= MAX_DEPTH) return '[Too deep]';
    /** @type {(inner: unknown) => unknown} */
    const within = (inner) => plain(inner, [...path, value]);

    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === 'Window' || value instanceof Document) return `[${tag}]`;
    if (value instanceof Node) return within(value instanceof Element ? value.outerHTML : value.textContent);
    if (value instanceof Error || tag === 'RegExp') return within(`${value}`);
    if (typeof value.toJSON === 'function') return within(value.toJSON());
    if (value instanceof ArrayBuffer) return within(new Uint8Array(value));
    if (Symbol.iterator in value) {
      const items = [];
      for (const item of value) {
        if (room <= 0) break;
        items.push(within(item));
      }
      return items;
    }
    // The browser's own objects have their properties on their prototypes.
    const keys = Object.keys(value);
    if (keys.length === 0 && tag !== 'Object') for (const key in value) keys.push(key);
    const members = Object.create(null);
    for (const key of keys) {
      if (room <= 0) break;
      room -= key.length;
      if (Object.hasOwn(value, key) || typeof value[key] !== 'function') members[key] = within(value[key]);
    }
    return members;
  };
  return JSON.stringify(plain(await (typeof given === 'function' ? given(element) : given), []) ?? null);
}
