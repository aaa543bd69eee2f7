// The refs by which outlines name this frame's elements. Retake hands out the numbers, so none occurs twice in a launch.

/** @type {WeakMap<Element, string>} */
const refs = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const elements = new Map();

/**
 * An element's ref. One that has none yet takes the next number of `counter`.
 * @param {Element} element
 * @param {{refCount: number}} counter
 */
export function refFor(element, counter) {
  let ref = refs.get(element);
  if (!ref) {
    refs.set(element, (ref = `e${++counter.refCount}`));
    elements.set(ref, new WeakRef(element));
  }
  return ref;
}

/** @param {string} ref */
export function elementOfRef(ref) {
  const element = elements.get(ref)?.deref();
  return element?.isConnected ? element : undefined;
}
