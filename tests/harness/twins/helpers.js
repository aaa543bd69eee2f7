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
