// The lifetime of the cookies that scripts set. The cookie jar goes by the wall clock, on which a date that the page works
// out may have passed long ago, and which stands nearly still while the page's clock runs.
import { amendOptions, apply, getOwnPropertyDescriptor, inWindow, scope, wrapMethod, wrapProperty } from './core.js';
// Its job must lie inside the wrapper here.
import './services.js';
import { dateNow, nativeNow } from './time.js';
import { clearTimer, setUnawaitedTimer } from './timers.js';

/** The browser keeps no cookie longer. */
const LONGEST_LIFE_MS = 400 * 24 * 3600 * 1000;
const { parse } = Date;
/** @type {any} */
const jar = inWindow && getOwnPropertyDescriptor(Document.prototype, 'cookie');
/** The timer that removes each cookie, by its name, domain and path. @type {Map<string, number>} */
const removals = new Map();

/** @type {(cookie: string, name: string) => string | undefined} */
const attribute = (cookie, name) => [...cookie.matchAll(new RegExp(`;\\s*${name}\\s*=([^;]*)`, 'gi'))].at(-1)?.[1].trim();

/** @param {string} cookie */
const isInJar = (cookie) => jar.get.call(document).split('; ').includes(cookie.split(';')[0].trim());

/**
 * Removes a cookie when the page's clock has run for `ms`, unless it has been set again or has another value by then.
 * @param {string} cookie As `document.cookie` takes it.
 * @param {number} ms NaN if it has no lifetime.
 */
function expireAfter(cookie, ms) {
  if (!config.virtual) return;
  const path = attribute(cookie, 'path') || location.pathname.replace(/\/[^/]*$/, '') || '/';
  const key = `${cookie.split('=')[0].trim()};${attribute(cookie, 'domain') ?? ''};${path}`;
  clearTimer(removals.get(key) ?? 0);
  removals.delete(key);
  const remove = () => {
    removals.delete(key);
    if (isInJar(cookie)) jar.set.call(document, `${cookie}; path=${path}; max-age=0`);
  };
  if (ms > 0) removals.set(key, setUnawaitedTimer(remove, Math.min(Math.ceil(ms), LONGEST_LIFE_MS)));
}

wrapProperty(scope.Document?.prototype, 'cookie', {
  set(owner, value, set) {
    const cookie = `${value}`;
    const maxAge = attribute(cookie, 'max-age') ?? '';
    const hasAge = /^-?\d+$/.test(maxAge);
    const ms = hasAge ? +maxAge * 1000 : parse(attribute(cookie, 'expires') ?? '') - dateNow();
    set(hasAge || Number.isNaN(ms) ? cookie : `${cookie}; max-age=${Math.ceil(ms / 1000)}`);
    if (owner === document) expireAfter(cookie, ms);
  },
});

wrapMethod(scope.CookieStore?.prototype, 'set', async (native, store, args) => {
  const options = args.length > 1 ? { name: args[0], value: args[1] } : Object(args[0]);
  const { name, value, domain, path = '/', sameSite = 'strict', partitioned, expires, maxAge } = options;
  const ms = maxAge == null ? (expires ?? NaN) - dateNow() : maxAge * 1000;
  /** @param {number | null} date */
  const setUntil = (date) => {
    const refused = !Number.isFinite(ms) || (maxAge != null && expires != null);
    return apply(native, store, refused ? args : amendOptions(args, 0, { expires: () => date, maxAge: () => undefined }));
  };
  if (!config.virtual || !inWindow) return await setUntil(nativeNow() + ms);
  // No script knows the jar's date here. Only `document.cookie` can give it a lifetime that it measures itself.
  await setUntil(ms > 0 ? null : 1);
  const reach = `path=${path}${domain ? `; domain=${domain}` : ''}${partitioned ? '; partitioned' : ''}`;
  const cookie = `${name}=${value}; secure; samesite=${sameSite}; ${reach}`;
  if (ms > 0 && isInJar(cookie)) jar.set.call(document, `${cookie}; max-age=${Math.ceil(ms / 1000)}`);
  expireAfter(cookie, ms);
});
