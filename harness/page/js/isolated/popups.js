// Keeps native popups from opening. The browser draws them outside the page, where no picture shows them and no
// click reaches them, and on the virtual clock no frame returns while one is open.

/** Draws a select's list inside the page. @type {CSSStyleSheet | undefined} */
let listStyle;
/** The select that has that style. @type {HTMLSelectElement | undefined} */
let restyled;

/** @param {HTMLSelectElement} select */
function rootOf(select) {
  return /** @type {Document | ShadowRoot} */ (select.getRootNode());
}

/** Gives a select that has closed its own look back. */
export function restoreSelect() {
  if (!restyled || restyled.matches(':open')) return;
  if (restyled.isConnected) {
    rootOf(restyled).adoptedStyleSheets = rootOf(restyled).adoptedStyleSheets.filter((sheet) => sheet !== listStyle);
  }
  restyled = undefined;
}

/** @param {HTMLSelectElement} select */
function restyle(select) {
  restoreSelect();
  const own = getComputedStyle(select);
  if (own.appearance === 'base-select' || select.multiple || select.size > 1) return;
  // The control keeps its place and its colours, so that nothing around it moves.
  const kept = ['font', 'color', 'background-color', 'border', 'border-radius', 'vertical-align']
    .map((name) => `${name}: ${own.getPropertyValue(name)};`)
    .join('');
  listStyle ??= new CSSStyleSheet();
  listStyle.replaceSync(`
    select:is(:hover, :focus, :open) {
      appearance: base-select !important; ${kept}
      box-sizing: border-box; width: ${select.offsetWidth}px; height: ${select.offsetHeight}px; min-width: 0; min-height: 0;
      padding: 0 4px; align-items: center; white-space: nowrap;
    }
    select::picker(select) { appearance: base-select !important }`);
  rootOf(select).adoptedStyleSheets = [...rootOf(select).adoptedStyleSheets, listStyle];
  restyled = select;
  select.getBoundingClientRect(); // The style must hold before the browser acts on the event.
}

/** @param {Event} event */
function opensPopup(event) {
  if (!(event instanceof KeyboardEvent)) return true;
  return [' ', 'F4', 'Enter'].includes(event.key) || (event.altKey && /^Arrow(Up|Down)$/.test(event.key));
}

/** @param {Event} event */
function restyleSelect(event) {
  const select = event.composedPath().find((node) => node instanceof HTMLSelectElement);
  if (select && opensPopup(event)) restyle(select);
}

/** @param {Event} event */
function withholdPicker(event) {
  const [input] = event.composedPath();
  if (!(input instanceof HTMLInputElement) || !/^(date|time|month|week|datetime-local|color)$/.test(input.type)) return;
  if (!opensPopup(event) || (event instanceof KeyboardEvent && event.key === 'Enter' && input.type !== 'color')) return;
  event.preventDefault();
  // A click on a date's own fields opens nothing.
  const onFields = event instanceof MouseEvent && input.type !== 'color' && event.offsetX < input.clientWidth - 32;
  if (!onFields) /** @type {any} */ (globalThis).__retakeBinding?.(JSON.stringify({ kind: 'picker', type: input.type }));
}

for (const type of ['pointerdown', 'keydown']) addEventListener(type, restyleSelect, true);
for (const type of ['click', 'keydown']) addEventListener(type, withholdPicker, true);
addEventListener('contextmenu', (event) => addEventListener(event.type, () => event.preventDefault(), { once: true }), true);
