// When an event happened, by the virtual clock. The browser's own stamp cannot be converted, since its clock jumps.
import { apply, construct, inWindow, listen, scope, wrapConstructor, wrapMethod, wrapProperty } from './core.js';
import { peekElapsed } from './time.js';

/** An event of another class or type is stamped when its time is first read. Loading every class would slow each frame. */
const CLASSES = 'Event CustomEvent ErrorEvent FocusEvent InputEvent KeyboardEvent MessageEvent MouseEvent PointerEvent UIEvent';
/** A listener for the wheel or for touches would change how the browser scrolls. */
const TYPES = `auxclick beforeinput blur change click contextmenu dblclick focus focusin focusout input keydown keypress keyup
  message mousedown mousemove mouseout mouseover mouseup pointerdown pointermove pointerout pointerover pointerup scroll submit`;

/** @type {WeakMap<object, number>} */
const stamps = new WeakMap();

/** @param {any} event */
function stamp(event) {
  if (!stamps.has(event)) stamps.set(event, peekElapsed());
  return event;
}

if (config.virtual) {
  const get = (/** @type {object} */ event) => stamps.get(stamp(event));
  wrapProperty(Event.prototype, 'timeStamp', { get });
  wrapProperty(scope.IntersectionObserverEntry?.prototype, 'time', { get });
  for (const name of CLASSES.split(' ')) wrapConstructor(name, (native, args, target) => stamp(construct(native, args, target)));
  wrapMethod(scope.Document?.prototype, 'createEvent', (native, self, args) => stamp(apply(native, self, args)));
  for (const type of inWindow ? TYPES.split(/\s+/) : []) listen.call(scope, type, (event) => void stamp(event), true);
}
