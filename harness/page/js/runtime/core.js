// The runtime runs in every frame and worker before any script of the page's. Its files are joined into one
// function, in the order of their imports, and `config` is that function's argument.

/** The global object of a window or a worker. @type {any} */
export const scope = globalThis;
export const inWindow = typeof document === 'object';

// Taken before the page can replace them.
export const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
export const { stringify } = JSON;
export const NativePromise = Promise;
const NativeProxy = Proxy;
export const { addEventListener: listen, removeEventListener: unlisten, dispatchEvent: dispatch } = EventTarget.prototype;
export const nativeRequestFrame = scope.requestAnimationFrame;
/** The browser's own times of an animation and a timeline, which time.js hides from the page. @type {any} */
export const nativeTimes = inWindow && {
  start: getOwnPropertyDescriptor(Animation.prototype, 'startTime'),
  timeline: getOwnPropertyDescriptor(AnimationTimeline.prototype, 'currentTime'),
};
const binding = scope.__retakeBinding;
delete scope.__retakeBinding;

/**
 * Sends a message to Retake.
 * @param {string} kind
 * @param {object} [details]
 */
export function tell(kind, details) {
  binding?.(stringify({ __proto__: null, kind, ...details }));
}

/** @type {Set<string>} */
const reported = new Set();

/**
 * Reports something that a replay may not repeat.
 * @param {import('./apis.js').Api} api
 * @param {string} [particular] What the `*` of its report stands for.
 */
export function notHeld(api, particular = '') {
  const name = `${api.report}`.replace('*', particular);
  if (!config.virtual || reported.has(name)) return;
  reported.add(name);
  tell('notHeld', { name });
}

/** The browser's function behind each wrapper. @type {WeakMap<Function, Function>} */
const natives = new WeakMap();

/**
 * Makes a wrapper, which has the name, the length and the source text of `native`.
 * @param {any} native
 * @param {ProxyHandler<any>} handler
 */
export function wrap(native, handler) {
  const wrapper = new NativeProxy(native, handler);
  natives.set(wrapper, natives.get(native) ?? native);
  return wrapper;
}

/** The wrappers of the global object's methods, whatever the page has put in their place. @type {Map<unknown, Function>} */
const globalMethods = new Map();

/**
 * This runtime's wrapper of a global method, if `receiver` is this runtime's global object.
 * @param {unknown} receiver
 * @param {string | symbol} name
 */
export function globalMethod(receiver, name) {
  return receiver === scope ? globalMethods.get(name) : undefined;
}

/**
 * The runtime of another window, unless that has another origin or is no window.
 * @param {any} other
 */
export function runtimeOf(other) {
  try {
    return getOwnPropertyDescriptor(other, '__retake')?.value;
  } catch {
    return undefined;
  }
}

/**
 * Replaces a method, if it exists. A global method works for its receiver, which may have borrowed it from this frame.
 * @param {any} owner
 * @param {string | symbol} name
 * @param {(native: Function, self: any, args: any[]) => unknown} call
 */
export function wrapMethod(owner, name, call) {
  if (typeof owner?.[name] !== 'function') return;
  if (owner !== scope) return void (owner[name] = wrap(owner[name], { apply: call }));
  /** @type {typeof call} */
  const callOnReceiver = (native, self, args) =>
    (self ?? scope) === scope ? call(native, scope, args) : apply(runtimeOf(self)?.globalMethod(self, name) ?? native, self, args);
  globalMethods.set(name, (scope[name] = wrap(scope[name], { apply: callOnReceiver })));
}

wrapMethod(Function.prototype, 'toString', (native, self, args) => apply(native, natives.get(self) ?? self, args));

/**
 * Replaces a global constructor, if it exists.
 * @param {string} name
 * @param {(native: Function, args: any[], target: Function) => object} create
 */
export function wrapConstructor(name, create) {
  const native = scope[name];
  if (!native) return;
  scope[name] = wrap(native, { construct: create });
  // Audio shares the prototype of another class, and Proxy has none.
  if (native.prototype?.constructor === native) native.prototype.constructor = scope[name];
}

/**
 * Replaces the getter or the setter of a property, if it exists.
 * @param {any} owner
 * @param {string} name
 * @param {{get?: (self: any, value: any) => unknown, set?: (self: any, value: any, set: (value: any) => void) => void}} with_
 */
export function wrapProperty(owner, name, with_) {
  const native = owner && getOwnPropertyDescriptor(owner, name);
  if (!native?.get) return;
  const { get, set } = with_;
  defineProperty(owner, name, {
    get: get ? wrap(native.get, { apply: (read, self) => get(self, apply(read, self, [])) }) : native.get,
    set:
      set && native.set
        ? wrap(native.set, { apply: (write, self, [value]) => set(self, value, (v) => apply(write, self, [v])) })
        : native.set,
  });
}

/**
 * The arguments of a call, with some members of its options changed. The browser still reads the other members from the
 * page's object, inherited ones too, and still refuses arguments that are missing or of the wrong type.
 * @param {any[]} args
 * @param {number} index Which argument the options are. Those before it are required.
 * @param {Record<string, (given: any) => unknown>} changes
 */
export function amendOptions(args, index, changes) {
  const options = args[index] ?? { __proto__: null };
  if (args.length < index || Object(options) !== options) return args;
  const amended = [...args];
  amended[index] = new NativeProxy({}, {
    get: (_, /** @type {string} */ key) => (Object.hasOwn(changes, key) ? changes[key](options[key]) : options[key]),
  });
  return amended;
}
