/** @import { Action, Arguments, Frame, Step, Target } from "./types.js" */
/** @import { IconName } from "./icons.js" */

/** @type {Map<string, IconName>} */
const ACTION_ICONS = new Map([
  ['launch', 'globe'],
  ['navigate', 'globe'],
  ['type', 'keys'],
  ['fill', 'keys'],
  ['press', 'keys'],
  ['scroll_down', 'down'],
  ['scroll_to', 'down'],
  ['wheel', 'down'],
  ['scroll_up', 'up'],
  ['upload', 'up'],
  ['wait', 'clock'],
  ['wait_for', 'clock'],
  ['expect', 'check'],
  ['back', 'back'],
  ['forward', 'forward'],
  ['reload', 'reload'],
  ['resize', 'resize'],
  ['screenshot', 'camera'],
  ['evaluate', 'code'],
  ['outline', 'outline'],
  ['tab', 'copy'],
  ['close', 'cross'],
]);

const ACTION_OPTIONS = ['settling', 'dialogs', 'timeout_ms', 'stand_ins', 'with_outline'];

/** The events that their kind's name does not word well, or that deserve a colour. */
const EVENT_LABELS = new Map([
  ['EVENT_KIND_TAPE_WRITE', { word: 'Write differs from tape', tone: 'bad' }],
  ['EVENT_KIND_NOT_RECORDED', { word: 'Not recorded', tone: 'bad' }],
]);

/** @type {ReturnType<typeof outcomeLabel>} */
export const APPROVED_LABEL = { word: 'Approved', tone: 'good', icon: 'check' };

/**
 * @param {number} count
 * @param {string} noun
 */
export function countOf(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(ms = 0) {
  if (ms < 10) return `${Number(ms.toFixed(1))} ms`;
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}

export function byteSize(bytes = 0) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * "EVENT_KIND_TAB_OPENED" gives "tab opened".
 * @param {string | undefined} value
 * @param {string} prefix
 */
export function enumWords(value, prefix) {
  // A value from a newer version comes as a number.
  return typeof value === 'string' ? value.replace(prefix, '').replaceAll('_', ' ').toLowerCase() : '';
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {Target | undefined} target
 * @returns {string}
 */
function targetWords(target) {
  if (target?.point) return `${Math.round(target.point.x ?? 0)}, ${Math.round(target.point.y ?? 0)}`;
  if (target?.ref) return target.durable ? targetWords(target.durable) : target.ref;
  const { selector, role, test_id: testId, text = target?.name, nth, within } = target ?? {};
  const words = [selector, role, testId && `test id “${testId}”`, text && `“${text}”`, nth && `(number ${nth})`];
  return [...words, within && `within ${targetWords(within)}`].filter(Boolean).join(' ');
}

/**
 * @param {Arguments} given
 * @param {boolean} secret Whether its text or its key holds a stand-in.
 */
function argumentWords(given, secret) {
  const text = secret ? 'a secret' : given.text && `“${given.text.slice(0, 200).replaceAll('\n', '⏎')}”`;
  const button = enumWords(given.button, 'BUTTON_');
  return [
    given.url ?? (secret ? '' : given.key) ?? given.reason,
    targetWords(given.target ?? given.from),
    given.to && `→ ${targetWords(given.to)}`,
    given.position && targetWords({ point: given.position }),
    text,
    button !== 'left' && button && `(${button})`,
    (given.count ?? 1) > 1 && `×${given.count}`,
    given.modifiers && `with ${given.modifiers.join('+')}`,
    given.duration_ms && duration(given.duration_ms),
    given.distance && `${given.distance} px`,
    (given.delta_x || given.delta_y) && `by ${given.delta_x ?? 0}, ${given.delta_y ?? 0}`,
    given.viewport && `${given.viewport.width} × ${given.viewport.height}`,
    given.files?.map((file) => file.name).join(', '),
    given.script?.slice(0, 200),
    given.search && `for “${given.search}”`,
    given.number,
    given.close && '(close)',
    given.hidden && 'to go',
    given.full_page && 'of the full page',
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * Such as "status to have the text “Saved *”". A secret in it is a stand-in already.
 * @param {Arguments} given
 */
function expectationWords(given) {
  /** @type {(words: string, text?: string) => string} */
  const quoted = (words, text) => (text === undefined ? '' : `${words} “${text.slice(0, 200)}”`);
  /** @type {(holds: boolean | undefined, yes: string, no: string) => string} */
  const state = (holds, yes, no) => (holds === undefined ? '' : `be ${holds ? yes : no}`);
  const subject = [
    targetWords(given.target),
    quoted('the URL', given.url),
    quoted('the title', given.title),
    quoted('the download', given.download),
    given.request,
  ];
  const claims = [
    quoted('have the text', given.has_text),
    quoted('have the value', given.value),
    given.json && `have ${given.json.slice(0, 200)}`,
    state(given.checked, 'checked', 'unchecked'),
    state(given.enabled, 'enabled', 'disabled'),
    state(given.focused, 'focused', 'without the focus'),
    state(given.hidden, 'hidden', 'visible'),
    ...(given.attributes ?? []).map(({ name, value }) => quoted(`have ${name}`, value) || `lack ${name}`),
  ];
  const [who, what] = [subject, claims].map((parts) => parts.filter(Boolean).join(' and '));
  return `${given.count === undefined ? '' : `${given.count} × `}${who}${what && ` to ${what}`}`;
}

/**
 * Such as "Click" and "#buy".
 * @param {Action} [action]
 */
export function actionLabel(action = {}) {
  const [kind, given] = Object.entries(action).find(([name]) => !ACTION_OPTIONS.includes(name)) ?? ['step', {}];
  const verb = capitalized(kind.replaceAll('_', ' '));
  // A launch's stand-in is its password, which is not shown.
  const secret = !!given.secret || ('stand_ins' in action && kind !== 'launch');
  const detail = kind === 'expect' ? expectationWords(given) : argumentWords(given, secret);
  return { kind, verb, detail, icon: ACTION_ICONS.get(kind) ?? 'pointer' };
}

/**
 * How a kind of event is worded and coloured.
 * @param {string} [kind]
 */
export function eventLabel(kind = '') {
  return EVENT_LABELS.get(kind) ?? { word: capitalized(enumWords(kind, 'EVENT_KIND_') || 'event'), tone: '' };
}

/** @param {{ outcome?: string }} verdict A step's or a run's. */
export function hasFailedVerdict({ outcome }) {
  return outcome !== 'OUTCOME_PASSED' && outcome !== 'OUTCOME_SKIPPED';
}

/**
 * The errors in a step's console, its own failure included.
 * @param {Step} step
 */
export function errorCount(step) {
  return (step.logs ?? []).filter((entry) => entry.level === 'LOG_LEVEL_ERROR').length + (step.error ? 1 : 0);
}

/**
 * How a verdict is worded and coloured.
 * @param {string | undefined} outcome
 * @returns {{ word: string, tone: string, icon: IconName }}
 */
export function outcomeLabel(outcome) {
  if (outcome === 'OUTCOME_PASSED') return { word: 'Passed', tone: 'good', icon: 'check' };
  if (outcome === 'OUTCOME_DIFFERENT') return { word: 'Different', tone: 'bad', icon: 'cross' };
  if (outcome === 'OUTCOME_NEW') return { word: 'New', tone: 'warn', icon: 'plus' };
  if (outcome === 'OUTCOME_SKIPPED') return { word: 'Skipped', tone: '', icon: 'forward' };
  return { word: 'Error', tone: 'bad', icon: 'alert' };
}

/**
 * "bad" or "warn" if a frame deserves a mark on the filmstrip, and otherwise "".
 * @param {Frame} frame
 */
export function troubleTone({ step, verdict, approved }) {
  if (approved) return '';
  const tone = verdict ? outcomeLabel(verdict.outcome).tone : errorCount(step) > 0 ? 'bad' : '';
  return tone === 'good' ? '' : tone;
}
