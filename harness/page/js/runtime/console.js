// Turns a console call's arguments into text at the time of the call. CDP's own previews are one level deep.
import { apply, construct, getOwnPropertyDescriptor, scope, stringify, wrapConstructor, wrapMethod } from './core.js';
import { elapsed } from './time.js';

const MAX_DEPTH = 4;
const MAX_ITEMS = 50;
const MAX_VALUES = 1000;

/** The target of each proxy that the page has made. @type {WeakMap<object, object>} */
const proxyTargets = new WeakMap();
wrapMethod(Proxy, 'revocable', (native, self, args) => {
  const made = apply(native, self, args);
  proxyTargets.set(made.proxy, args[0]);
  return made;
});
wrapConstructor('Proxy', (native, args) => {
  const proxy = construct(native, args);
  proxyTargets.set(proxy, args[0]);
  return proxy;
});

/**
 * Describes a value without running its getters or a proxy's traps.
 * @param {any} value
 * @param {unknown[]} [path] The objects that hold it.
 * @param {{values: number}} [budget]
 * @returns {string}
 */
function inspect(value, path = [], budget = { values: MAX_VALUES }) {
  while (proxyTargets.has(value)) value = proxyTargets.get(value);
  if (typeof value === 'string') return path.length > 0 ? stringify(value) : value;
  if (typeof value === 'function') return `[Function ${value.name || '(anonymous)'}]`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (path.includes(value)) return '[Circular]';

  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag === 'Error' || value instanceof Error || ['RegExp', 'URL'].includes(tag)) return String(value);
  if (tag === 'Date') return value.toJSON() ?? 'Invalid Date';
  if (scope.Element && value instanceof Element) {
    return `<${value.localName}${[...value.attributes].map(({ name, value }) => ` ${name}="${value}"`).join('')}>`;
  }
  if (tag === 'Window') return tag;
  if (value instanceof Event) return `${tag} {type: ${stringify(value.type)}}`;

  const type = Object.getPrototypeOf(value)?.constructor?.name;
  const label = !type || type === 'Object' || type === 'Array' ? '' : `${type} `;
  const isList = Array.isArray(value) || (tag !== 'Object' && tag !== 'Map' && Symbol.iterator in value && !value.next);
  const [open, close] = isList ? '[]' : '{}';
  if (path.length >= MAX_DEPTH) return `${label}${open}…${close}`;

  /** @param {unknown} item */
  const inner = (item) => inspect(item, [...path, value], budget);
  /** @param {any} entry */
  const describe = (entry) => {
    if (isList) return inner(entry);
    if (tag === 'Map') return `${inner(entry[0])} => ${inner(entry[1])}`;
    const property = getOwnPropertyDescriptor(value, entry);
    return `${/^[\w$]+$/.test(entry) ? entry : stringify(entry)}: ${property?.get ? '(getter)' : inner(property?.value)}`;
  };
  const parts = [];
  for (const entry of isList || tag === 'Map' ? value : Object.keys(value)) {
    if (parts.length === MAX_ITEMS || budget.values-- <= 0) {
      parts.push('…');
      break;
    }
    parts.push(describe(entry));
  }
  return `${label}${open}${parts.join(', ')}${close}`;
}

/** @param {any[]} args */
function formatLine(args) {
  const rest = args.slice(1);
  /** @param {string} specifier */
  const fill = (specifier) => {
    if (specifier === '%%') return '%';
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    if (specifier === '%c') return '';
    if (specifier === '%d' || specifier === '%i') return `${parseInt(value, 10)}`;
    return specifier === '%f' ? `${parseFloat(value)}` : inspect(value);
  };
  const first = typeof args[0] === 'string' && rest.length > 0 ? args[0].replace(/%[%cdfioOs]/g, fill) : inspect(args[0]);
  return [first, ...rest.map((value) => inspect(value))].join(' ');
}

/**
 * The line, and after it the first error among the arguments, from which Retake takes the stack.
 * @param {any[]} args
 */
function asText(args) {
  try {
    const errors = args.filter((value) => !proxyTargets.has(value) && value instanceof Error).slice(0, 1);
    return args.length > 0 ? [formatLine(args), ...errors] : args;
  } catch {
    return args; // The browser can still describe it.
  }
}

const nativeLog = console.log;
for (const name of ['debug', 'dir', 'dirxml', 'error', 'group', 'groupCollapsed', 'info', 'log', 'table', 'trace', 'warn']) {
  wrapMethod(console, name, (native, self, args) => apply(native, self, asText(args)));
}
wrapMethod(console, 'assert', (native, self, [holds, ...args]) => {
  if (!holds) apply(native, self, [false, ['Assertion failed', ...asText(args).slice(0, 1)].join(': ')]);
});

/** @type {Map<string, number>} */
const stopwatches = new Map();
wrapMethod(console, 'time', (_, __, [label = 'default']) => void stopwatches.set(label, elapsed()));
for (const name of ['timeLog', 'timeEnd']) {
  wrapMethod(console, name, (_, self, [label = 'default', ...args]) => {
    const start = stopwatches.get(label);
    if (start !== undefined) apply(nativeLog, self, asText([`${label}: ${Math.round(elapsed() - start)} ms`, ...args]));
    if (name === 'timeEnd') stopwatches.delete(label);
  });
}
