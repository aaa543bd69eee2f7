// Typing, keys and form controls. In a field the value is what counts, however it was edited, pasted or composed.
import { isSecretField } from '../../../harness/page/js/isolated/secret_fields.js';
import { PICKERS, modifiersOf, onPerson, report, targetFor } from './report.js';

const TEXT_FIELDS = `textarea, input:not(${PICKERS}, [type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image])`;
const LEAVING_KEYS = /^(Shift\+)?(Enter|Tab|Escape)$/;
const EDITING_KEYS = /^(Control\+|Meta\+)?(Shift\+)?(Backspace|Delete|Insert|ArrowLeft|ArrowRight|Home|End|[acvxyz])$/i;
/** What these do is recorded as a navigation, or is none of the page's business. */
const BROWSER_KEYS =
  /^((Control|Meta)\+(Shift\+)?([dhijlnqrtvw\d+=-]|Tab|PageUp|PageDown)|Alt\+(ArrowLeft|ArrowRight|Home|Tab|d)|(\w+\+)*F([3-7]|1[012]))$/i;
const NOT_KEYS = /^(Control|Alt|AltGraph|Meta|Shift|CapsLock|NumLock|Dead|Process|Unidentified)$/;
const MAX_UPLOAD_BYTES = 4 << 20;

/** @type {WeakMap<Element, string>} */
const valuesBefore = new WeakMap();
/** @type {{element: Element, target: object} | undefined} */
let edited;

/** @param {Element} element */
const valueOf = (element) => /** @type {HTMLInputElement} */ (element).value;

/**
 * @param {KeyboardEvent} event
 * @param {Element} element
 */
function reportKey(event, element) {
  if (!event.key || NOT_KEYS.test(event.key) || event.isComposing) return;
  const modifiers = event.getModifierState('AltGraph') ? [] : modifiersOf(event);
  const prints = [...event.key].length === 1 && modifiers.every((name) => name === 'Shift');
  const key = [...modifiers, event.key === ' ' ? 'Space' : event.key].join('+');
  if (element.matches(PICKERS)) {
    if (!LEAVING_KEYS.test(key)) return;
  } else if (element.matches(TEXT_FIELDS)) {
    if (isSecretField(element) ? !LEAVING_KEYS.test(key) : prints || EDITING_KEYS.test(key)) return;
  } else if (prints && (event.key !== ' ' || isEditable(element))) {
    return report({ action: { type: { text: event.key } } });
  }
  if (!BROWSER_KEYS.test(key)) report({ action: { press: { key } } });
}

/** @param {Element} element */
function isEditable(element) {
  return element instanceof HTMLElement && element.isContentEditable;
}

/**
 * @param {Event} event
 * @param {Element} element
 */
function reportInput(event, element) {
  if (element instanceof HTMLInputElement && element.type === 'file') return void reportFiles(element);
  if (!element.matches(`${PICKERS}, ${TEXT_FIELDS}`)) return;
  // What is typed may change the page, and with it the best name for the field.
  if (edited?.element !== element) edited = { element, target: targetFor(element) };
  const { target } = edited;
  // A secret's value never leaves the page.
  if (element.matches(TEXT_FIELDS) && isSecretField(element)) return report({ action: { fill: { target, secret: true } } });

  const { inputType, data } = /** @type {InputEvent} */ (event);
  if (inputType === 'insertLineBreak') return;
  const before = valuesBefore.get(element);
  const typed = inputType === 'insertText' && `${before}${data}` === valueOf(element) ? data : undefined;
  report({ action: { fill: { target, text: valueOf(element) } }, typed, was_empty: before === '' });
}

/** @param {HTMLInputElement} input */
async function reportFiles(input) {
  const target = targetFor(input);
  const chosen = [...(input.files ?? [])];
  const tooLarge = chosen.reduce((sum, file) => sum + file.size, 0) > MAX_UPLOAD_BYTES;
  const files = chosen.map(async (file) => {
    const bytes = new Uint8Array(tooLarge ? [] : await file.arrayBuffer());
    const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
    return { name: file.name, mime_type: file.type, data };
  });
  const comment = tooLarge ? 'These files were over 4 MiB, and are empty here.' : undefined;
  report({ action: { upload: { target, files: await Promise.all(files) } }, comment });
}

export function watchKeyboard() {
  onPerson('keydown', reportKey);
  onPerson('beforeinput', (_, element) => valuesBefore.set(element, valueOf(element)));
  onPerson('input', reportInput);
  onPerson('focusin', () => (edited = undefined));
  /** @type {(text: string | undefined, element: Element) => void} */
  const reportText = (text, element) => {
    if (text && isEditable(element)) report({ action: { type: { text } } });
  };
  onPerson('paste', (event, element) => reportText(event.clipboardData?.getData('text/plain'), element));
  onPerson('compositionend', (event, element) => reportText(event.data, element));
}
