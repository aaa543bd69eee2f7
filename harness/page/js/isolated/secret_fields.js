// Knows the fields whose values are secrets, and keeps those values out of the pictures.

const SECRET_FIELDS =
  '[type=password], [autocomplete*=password], [autocomplete*=one-time-code], [autocomplete*=cc-number], ' +
  '[autocomplete*=cc-csc], [name*=passw i], [id*=passw i]';
const TEXT_INPUT_TYPES = /^(text|password|search|tel|url|email|number)$/;
const DOTS = '-webkit-text-security';

/** A field stays secret when a "show password" button changes its type. */
const secretFields = new WeakSet();
/** The fields that hold a secret, and show dots for it. */
const maskedFields = new WeakSet();

const typeChanges = new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    if (oldValue?.toLowerCase() === 'password') secretFields.add(target);
    if (maskedFields.has(target) && isTextField(target)) mask(target);
  }
});
const TYPE_CHANGES = { subtree: true, attributeFilter: ['type'], attributeOldValue: true };

/**
 * @param {unknown} node
 * @returns {node is HTMLInputElement | HTMLTextAreaElement}
 */
function isTextField(node) {
  return node instanceof HTMLTextAreaElement || (node instanceof HTMLInputElement && TEXT_INPUT_TYPES.test(node.type));
}

/** @param {Element} field */
export function isSecretField(field) {
  if (isTextField(field) && field.matches(SECRET_FIELDS)) secretFields.add(field);
  return secretFields.has(field);
}

/**
 * Whether a field's value must not be told: it is one for secrets, or shows dots.
 * @param {Element} field
 */
export function hidesValue(field) {
  return isSecretField(field) || getComputedStyle(field).getPropertyValue(DOTS) !== 'none';
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function mask(field) {
  maskedFields.add(field);
  typeChanges.observe(field, TYPE_CHANGES);
  if (field.type !== 'password') field.style.setProperty(DOTS, 'disc', 'important');
}

/** The text field of this frame that would get a key, if there is one. */
function focusedField() {
  let element = document.hasFocus() ? document.activeElement : null;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return isTextField(element) ? element : undefined;
}

/**
 * Readies the focused field for a key. If the key is a part of a secret, or the field is one for secrets, the field
 * shows dots from now on, and its value is returned.
 * @param {boolean} keyIsSecret
 * @returns {{value: string} | null}
 */
export function prepareForKey(keyIsSecret) {
  const field = focusedField();
  if (!field) return null;
  if (keyIsSecret || isSecretField(field)) {
    mask(field);
    return { value: field.selectionStart === field.selectionEnd ? field.value : '' };
  }
  const isReplaced = field.value.length === (field.selectionEnd ?? 0) - (field.selectionStart ?? 0);
  if (isReplaced && maskedFields.delete(field)) field.style.removeProperty(DOTS);
  return null;
}

typeChanges.observe(document, TYPE_CHANGES);
// The observer does not see into shadow roots, so it is shown each that is used.
for (const type of ['pointerdown', 'focusin']) {
  addEventListener(type, (event) => {
    for (const node of event.composedPath()) if (node instanceof ShadowRoot) typeChanges.observe(node, TYPE_CHANGES);
  }, true);
}
