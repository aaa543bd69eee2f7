/**
 * A step as a flow has it, in the few forms that Playwright is given too.
 * @typedef {{ selector?: string, text?: string, value?: string }} Target
 * @typedef {{ launch?: string, navigate?: string, click?: Target, hover?: Target | string, fill?: Target, type?: string,
 *   back?: null, screenshot?: 'full_page' }} Step
 */

/** @type {Step[]} */
export const ORDERS_STEPS = [
  { launch: '/' },
  { hover: { selector: '[aria-label=Help]' } },
  { click: { selector: '[name=search]' } },
  { type: 'ra' },
  { fill: { selector: '[name=search]', value: '' } },
  { click: { selector: "//tr[contains(.,'Alan Turing')]//button" } },
  { click: { selector: '[data-testid=new]' } },
  { fill: { selector: '[name=customer]', value: 'Linus' } },
  { click: { selector: '[role=dialog] div[role=combobox]' } },
  { click: { selector: '[role=option][data-value=Paid]' } },
  { click: { selector: '[name=country]' } },
  { type: 'Ge' },
  { click: { text: 'Georgia' } },
  { click: { text: 'Gift wrap' } },
  { click: { text: 'Save' } },
  { click: { text: '1002' } },
  { click: { text: 'Shipping' } },
  { click: { text: 'Chart' } },
  { hover: '500,300' },
  { back: null },
  { click: { text: 'Export' } },
  { click: { text: 'Feed' } },
  { screenshot: 'full_page' },
];
