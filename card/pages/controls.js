// The controls that a run and a group of runs share.

import { button, fill, h } from '../dom.js';
import { icon } from '../icons.js';
import { notice } from './shell.js';
/** @import { Child } from "../dom.js" */

/**
 * A button that approves, and puts the outcome into `answer`. Turn it off with `ariaDisabled`: a disabled button would
 * lose the keyboard's place.
 * @param {Record<string, string>} attributes
 * @param {() => Promise<{ message?: string, error?: string }>} approve
 * @param {HTMLElement} answer
 * @param {...Child} children
 */
export function approveButton(attributes, approve, answer, ...children) {
  const press = async () => {
    if (control.ariaDisabled === 'true') return;
    const { message = '', error } = await approve();
    fill(answer, [notice(error ? 'bad' : 'good', error ?? message)]);
  };
  const control = button(attributes, press, ...children);
  return control;
}

/** @param {string} command */
export function copyable(command) {
  const code = h('code', { class: 'grow clip', title: command }, command);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(command);
      fill(control, [icon('check'), 'Copied']);
      setTimeout(() => fill(control, [icon('copy'), 'Copy']), 2000);
    } catch {
      getSelection()?.selectAllChildren(code); // Only a secure page may use the clipboard.
    }
  };
  const control = button({}, copy, icon('copy'), 'Copy');
  return h('div', { class: 'command row' }, code, control);
}
