// What an expect can ask of an element.
import { ancestry, drawnChildren, squeeze } from './find.js';
import { controlOf } from './forms.js';
import { isDisabled } from './obstacles.js';
import { hidesValue } from './secret_fields.js';

/**
 * The text that a node draws, through shadow roots and slots, with spaces around each block. Unlike `innerText`, it is
 * as the page wrote it, whatever `text-transform` makes of that.
 * @param {Node} node
 * @returns {string}
 */
function writtenText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' || (display !== 'contents' && !node.checkVisibility())) return '';
  if (node instanceof HTMLSelectElement) return ` ${[...node.selectedOptions].map(({ label }) => label).join(' ')} `;
  if (node instanceof HTMLInputElement) return /^(button|submit|reset)$/.test(node.type) ? ` ${node.value} ` : '';
  if (node.matches('br, textarea')) return ' ';
  const parts = drawnChildren(node).filter((child) => child instanceof Element || visibility === 'visible');
  const text = parts.map(writtenText).join('');
  return display.startsWith('inline') || display === 'contents' ? text : ` ${text} `;
}

/**
 * The ways to name a control's value, the first of which a failure shows. Empty if it has none.
 * @param {Element} control
 */
function valuesOf(control) {
  if (control instanceof HTMLSelectElement) {
    const chosen = [...control.selectedOptions];
    return [chosen.map(({ value }) => value), chosen.map(({ label }) => squeeze(label))].map((names) => names.join(', '));
  }
  if (control instanceof HTMLInputElement && control.files) return [[...control.files].map(({ name }) => name).join(', ')];
  if ('value' in control && !control.matches('li, button')) return [`${control.value}`];
  if (control instanceof HTMLElement && control.isContentEditable) return [control.innerText.replace(/\n$/, '')];
  const told = [control.ariaValueNow, control.ariaValueText].filter((value) => value !== null);
  return told.length === 0 && control.role === 'combobox' ? [squeeze(writtenText(control))] : told;
}

/**
 * "true", "false" or "mixed". Null for what cannot be checked.
 * @param {Element} control
 */
function checkOf(control) {
  if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type)) return control.indeterminate ? 'mixed' : `${control.checked}`;
  const holder = control.closest('[aria-checked], [aria-pressed]');
  return holder && (holder.ariaChecked ?? holder.ariaPressed);
}

/**
 * The texts, and then each with its accents composed and decomposed, since a flow may have been saved either way.
 * @param {string[]} texts
 */
function spellings(texts) {
  return [...new Set([...texts, ...texts.flatMap((text) => [text.normalize('NFC'), text.normalize('NFD')])])];
}

/**
 * @param {Element} element
 * @param {string[]} attributeNames
 */
export function stateOf(element, attributeNames) {
  const control = controlOf(element);
  let focused = document.hasFocus() ? document.activeElement : null;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  const isFocused = focused === control || (element.shadowRoot !== null && ancestry(focused).includes(element));
  // What is not drawn has its hidden text as its innerText. An option is drawn by its list.
  const isDrawn = (element.closest('select') ?? element).checkVisibility() || getComputedStyle(element).display === 'contents';
  return {
    texts: spellings([writtenText(element), ...(isDrawn && element instanceof HTMLElement && element.innerText ? [element.innerText] : [])]),
    values: spellings(valuesOf(control)),
    isSecret: hidesValue(control),
    checked: checkOf(control),
    enabled: !isDisabled(element),
    focused: isFocused,
    attributes: attributeNames.map((name) => element.getAttribute(name)),
  };
}
