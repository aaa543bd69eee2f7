// The runtime runs in every frame and worker before any script of the page's. Its files are joined into one
// function, in the order of their imports, and `config` is that function's argument.

/** The global object of a window or a worker. @type {any} */
export const scope = globalThis;
export const inWindow = typeof document === 'object';

// Taken before the page can replace them.
export const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
export const { stringify } = JSON;
export const NativePromise = Promise;
export const listen = EventTarget.prototype.addEventListener;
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
 * @param {string} name
 */
export function notHeld(name) {
  if (!config.virtual || reported.has(name)) return;
  reported.add(name);
  tell('notHeld', { name });
}

/**
 * Replaces a method, if it exists. A proxy keeps its name, its length and its look of being native.
 * @param {any} owner
 * @param {string | symbol} name
 * @param {(native: Function, self: any, args: any[]) => unknown} call
 */
export function wrapMethod(owner, name, call) {
  if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply: call });
}

/**
 * Replaces a global constructor, if it exists.
 * @param {string} name
 * @param {(native: Function, args: any[], target: Function) => object} create
 */
export function wrapConstructor(name, create) {
  if (!scope[name]) return;
  scope[name] = new Proxy(scope[name], { construct: create });
  scope[name].prototype.constructor = scope[name];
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
    get: get ? new Proxy(native.get, { apply: (read, self) => get(self, apply(read, self, [])) }) : native.get,
    set:
      set && native.set
        ? new Proxy(native.set, { apply: (write, self, [value]) => set(self, value, (v) => apply(write, self, [v])) })
        : native.set,
  });
}

/**
 * Gives a class the `onopen`-style property of each event type.
 * @param {Function} type
 * @param {string[]} events
 */
export function defineHandlers(type, events) {
  for (const event of events) {
    /** @type {WeakMap<EventTarget, Function | null>} */
    const handlers = new WeakMap();
    defineProperty(type.prototype, `on${event}`, {
      configurable: true,
      enumerable: true,
      /** @this {EventTarget} */
      get() {
        return handlers.get(this) ?? null;
      },
      /** @this {EventTarget} */
      set(handler) {
        if (!handlers.has(this)) listen.call(this, event, (e) => handlers.get(this)?.call(this, e));
        handlers.set(this, typeof handler === 'function' ? handler : null);
      },
    });
  }
}

/**
 * Gives a class and its instances the numbered states that have these names.
 * @param {Function} type
 * @param {string[]} names
 */
export function defineStates(type, names) {
  for (const owner of [type, type.prototype]) {
    names.forEach((name, value) => defineProperty(owner, name, { value, enumerable: true }));
  }
}

/** @param {unknown} url */
export function resolveUrl(url) {
  return new URL(`${url}`, inWindow ? document.baseURI : location.href);
}
