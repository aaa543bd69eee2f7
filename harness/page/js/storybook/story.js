/* exported storyState, storyBox */

// Reads how far Storybook's preview has come with its story. It runs in the page's own world, and changes nothing.

/** @typedef {{last(event: string): any[] | undefined}} Channel Keeps the arguments of each kind's latest event. */

/** @type {[string, string][]} */
const FAILURES = [
  ['playFunctionThrewException', 'the play function threw'],
  ['unhandledErrorsWhilePlaying', 'the page threw while the play function ran'],
  ['storyThrewException', 'the story threw'],
  ['storyErrored', 'the story did not render'],
  ['configError', "Storybook's preview did not start"],
  ['storyMissing', 'Storybook could not load the story'],
];

/** @param {any} thrown */
function messageOf(thrown) {
  const [first] = [thrown].flat();
  // Testing Library follows its message with the whole document, in a terminal's colours.
  const text = `${first?.message ?? first?.title ?? document.getElementById('error-message')?.textContent ?? ''}`;
  return text.replace(/\p{Cc}\[[\d;]*m/gu, '').split('\nIgnored nodes:')[0].split('\nHere are the')[0].replace(/\s+/g, ' ').trim();
}

/** @returns {{failure?: string, phase?: string, done?: boolean}} Nothing, if the page is not a Storybook's preview. */
function storyState() {
  const channel = /** @type {{__STORYBOOK_ADDONS_CHANNEL__?: Channel}} */ (globalThis).__STORYBOOK_ADDONS_CHANNEL__;
  if (!channel) return {};
  for (const [event, words] of FAILURES) {
    const details = channel.last(event);
    if (details) return { failure: [words, messageOf(details[0])].filter(Boolean).join(': ') };
  }
  const phase = channel.last('storyRenderPhaseChanged')?.[0]?.newPhase ?? 'starting';
  // This event follows the play function.
  return { phase, done: channel.last('storyRendered') !== undefined && phase !== 'afterEach' };
}

/**
 * The box of what the story rendered into its root, with the root's corner, relative to the page's top left corner.
 * A story with nothing there, such as a dialog, has the viewport.
 */
function storyBox() {
  const root = document.getElementById('storybook-root') ?? document.getElementById('root') ?? document.body;
  const range = document.createRange();
  range.selectNodeContents(root);
  const corner = root.getBoundingClientRect();
  const { left, top, right, bottom, height } = range.getBoundingClientRect();
  if (height === 0) return { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const [x, y] = [Math.min(left, corner.left), Math.min(top, corner.top)];
  const page = document.scrollingElement ?? document.documentElement;
  const start = getComputedStyle(document.body).direction === 'rtl' ? page.scrollWidth - page.clientWidth : 0;
  return { x: x + scrollX + start, y: y + scrollY, width: right - x, height: bottom - y };
}
