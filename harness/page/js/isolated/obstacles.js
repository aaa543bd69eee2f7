// What keeps a person from using an element.
import { ancestry, elementAt, parentOf } from './find.js';

const CONTROL =
  'a[href], button, input, select, textarea, label, summary, [role=button], [role=link], [role=tab], [role=menuitem], ' +
  '[role=option], [role=checkbox], [role=radio], [role=switch], [role=combobox]';

/**
 * The control that a press on an element works, if any.
 * @param {Element} element
 */
function controlBehind(element) {
  const control = ancestry(element).find((holder) => holder.matches(CONTROL));
  return (control instanceof HTMLLabelElement && control.control) || control;
}

/** @param {Element} element */
export function isDisabled(element) {
  const control = controlBehind(element) ?? element;
  return control.matches(':disabled:not(fieldset)') || ancestry(control).some((holder) => holder.ariaDisabled === 'true');
}

/**
 * An editor or a styled select keeps such a field out of sight, and draws its own look over it.
 * @param {Element} field
 */
export function isHiddenByDesign(field) {
  const { width, height } = field.getBoundingClientRect();
  return Math.min(width, height) <= 4 || getComputedStyle(field).opacity === '0';
}

/**
 * What would take a press at a point in place of `element`, if anything.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 */
export function coverAt(element, x, y) {
  const hit = elementAt(x, y) ?? document.documentElement;
  const holders = ancestry(hit);
  const control = controlBehind(element);
  if (holders.includes(element) || (control && control === controlBehind(hit))) return null;
  // A control may lie over plain text that it stands for, as over a select's placeholder or the text of a card.
  const container = parentOf(element);
  const isOwnLayer = container && container !== document.body && holders.includes(container) &&
    holders.slice(0, holders.indexOf(container)).every((layer) => getComputedStyle(layer).position !== 'fixed');
  if (!control && !element.matches('iframe, frame') && isOwnLayer && (hit.matches(CONTROL) || hit.querySelector(':scope > input'))) return null;
  // A caption or an icon may let presses through to the widget that it decorates. A modal dialog makes the body do so.
  const widget = ancestry(element).find((holder) => getComputedStyle(holder).pointerEvents !== 'none');
  const decorates = widget && widget !== element && !widget.contains(document.body) && !control?.matches(':not(label, input, textarea)');
  return decorates && holders.includes(widget) ? null : hit;
}
