// What the cases share. They run in a page.

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** The name of the error that a call throws or rejects with. */
export async function failure(call) {
  try {
    await call();
    return 'none';
  } catch (error) {
    return error.name;
  }
}

/** A worker that runs a function. */
export const worker = (main, options) =>
  new Worker(URL.createObjectURL(new Blob([`(${main})()`], { type: 'text/javascript' })), options);

/** The window of a new, blank frame. */
export const frame = (parent = document.body) => parent.appendChild(document.createElement('iframe')).contentWindow;

export const digest = () => crypto.subtle.digest('SHA-256', new Uint8Array(1));

/** A URL on server.js, which is another origin. */
export const far = (path, scheme = 'http') => `${scheme}://127.0.0.1:${document.body.dataset.port}${path}`;

/** Resolves once a service worker has control of the page. */
export async function controlledBy(script) {
  const changed = once(navigator.serviceWorker, 'controllerchange');
  const registration = await navigator.serviceWorker.register(script, { scope: location.pathname });
  await changed;
  return registration;
}
