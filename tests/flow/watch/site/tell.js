// Tells the test what has happened, in order, and where the page is on the screen.
let told = Promise.resolve();
globalThis.tell = (body) => (told = told.then(() => fetch('/tell', { method: 'POST', body, keepalive: true })));

addEventListener('load', () => globalThis.tell(`loaded ${document.title} ${document.cookie}`.trim()));
/** @param {PointerEvent} event */
function tellOrigin({ screenX, screenY, clientX, clientY }) {
  fetch('/origin', { method: 'POST', body: `${screenX - clientX} ${screenY - clientY}` });
}
addEventListener('pointermove', tellOrigin, { once: true });
document.addEventListener('visibilitychange', () => {
  if (!document.hidden) addEventListener('pointermove', tellOrigin, { once: true });
});
