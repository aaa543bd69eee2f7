// Gives form controls their values and files.
import { squeeze } from './find.js';
import { isHiddenByDesign } from './obstacles.js';

/** What the field that was last filled held before. */
let valueBeforeFill = '';

/** @param {Element} control */
function textIn(control) {
  return 'value' in control ? `${control.value}` : /** @type {HTMLElement} */ (control).innerText;
}

/** @param {Element} control */
function announceChange(control) {
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @param {Element} element */
export function controlOf(element) {
  return element.closest('input, select, textarea') ?? element.closest('label')?.control ?? element;
}

/**
 * Gives a control its value. For one that takes text, selects its text instead, and says how that must be entered.
 * @param {Element} element
 * @param {string} text
 */
export function fillControl(element, text) {
  const control = controlOf(element);
  if (!(control instanceof HTMLElement) || control.matches(':disabled, [readonly]')) throw new Error('it cannot be edited');
  control.focus();
  if (control instanceof HTMLSelectElement) {
    const options = [...control.options];
    const option = options.find(({ value }) => value === text) ?? options.find(({ label }) => squeeze(label) === squeeze(text));
    if (!option) throw new Error(`it has no option "${text}"`);
    control.selectedIndex = option.index;
  } else if (control instanceof HTMLInputElement && /^(date|time|month|week|datetime-local|color|range)$/.test(control.type)) {
    const before = control.value;
    control.value = text;
    if (control.value.toLowerCase() !== text.toLowerCase()) {
      control.value = before;
      throw new Error(`"${text}" is not a value for a ${control.type} input`);
    }
  } else if (control.matches(':read-write')) {
    valueBeforeFill = textIn(control);
    if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) control.select();
    else getSelection()?.selectAllChildren(control);
    // The first box of a one-time code would drop the rest of a text that came at once.
    return control.matches('input[maxlength="1"]') && !/[\t\r\n]/.test(text) ? 'keys' : 'text';
  } else {
    throw new Error('it is not a text field, a select, a date or a colour');
  }
  announceChange(control);
  return null;
}

/**
 * What a field holds, if it has refused `text`. Its own case, spacing and punctuation are no refusal.
 * @param {Element} element
 * @param {string} text
 */
export function valueInPlaceOf(element, text) {
  const control = controlOf(element);
  // Such a field hands the text on, as do the boxes of a one-time code.
  const isTooShort = control instanceof HTMLInputElement && control.maxLength > 1 && control.maxLength < text.length;
  if ((!control.matches(':focus-within') && !isTooShort) || isHiddenByDesign(control)) return null;
  const value = textIn(control);
  if (value === text || (value.trim() !== '' && text.trim() !== '' && Number(value) === Number(text))) return null;
  const letters = (/** @type {string} */ words) => words.normalize('NFKD').toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const hasLostSignOrPoint = /^(-\d+|-?\d*\.\d+)$/.test(text) && /^-?[\d.]+$/.test(value);
  if (control.matches('input[type=number]') || hasLostSignOrPoint) return value;
  if (text === '') return letters(value) !== '' && value === valueBeforeFill ? value : null;
  const isCutShort = squeeze(text).startsWith(squeeze(value)) && squeeze(text) !== squeeze(value);
  return isCutShort || !letters(value).includes(letters(text)) ? value : null;
}

/**
 * Gives files to a file input. Returns false if the element is not one.
 * @param {Element} element
 * @param {{name: string, type: string, data: string, lastModified: number}[]} files The data is base64.
 */
export function setFiles(element, files) {
  const input = controlOf(element);
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') return false;
  if (files.length > 1 && !input.multiple) throw new Error('the input takes only one file');
  const transfer = new DataTransfer();
  for (const { name, data, ...options } of files) {
    const text = atob(data);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    transfer.items.add(new File([bytes], name, options));
  }
  input.files = transfer.files;
  announceChange(input);
  return true;
}
