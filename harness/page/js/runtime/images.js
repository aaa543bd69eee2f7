// The browser encodes and decodes images between frames, in time that the virtual clock does not have.
import { NativePromise, apply, inWindow, listen, scope, wrapMethod } from './core.js';
import { inTurn } from './jobs.js';
import { setTimer } from './timers.js';

const toDataURL = scope.HTMLCanvasElement?.prototype.toDataURL;

/** @type {(canvas: HTMLCanvasElement, type?: string, quality?: number) => Blob | null} */
function encode(canvas, ...format) {
  const [, type, data] = /^data:(.*);base64,(.*)$/.exec(apply(toDataURL, canvas, format)) ?? [];
  return type ? new Blob([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))], { type }) : null;
}

wrapMethod(scope.OffscreenCanvas?.prototype, 'convertToBlob', async (native, source, [options]) => {
  const { width, height } = source;
  if (!inWindow || !config.virtual || width * height === 0) return inTurn('convertToBlob', apply(native, source, [options]));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.drawImage(source, 0, 0);
  return encode(canvas, options?.type, options?.quality);
});

if (inWindow && config.virtual) {
  wrapMethod(HTMLCanvasElement.prototype, 'toBlob', (native, canvas, args) => {
    const [callback, type, quality] = args;
    if (typeof callback !== 'function') return apply(native, canvas, args);
    const blob = encode(canvas, type, quality);
    setTimer(() => callback(blob), 0);
  });
  wrapMethod(HTMLImageElement.prototype, 'decode', async (_, image) => {
    await undefined; // A source that was just set starts to load in a microtask.
    if (!image.complete) {
      await new NativePromise((resolve) => ['load', 'error'].forEach((type) => listen.call(image, type, resolve)));
    }
    const drawable = image.naturalWidth > 0 || /^data:image\/svg|\.svg\b/.test(image.currentSrc);
    if (!drawable) throw new DOMException('The source image cannot be decoded.', 'EncodingError');
  });
}
