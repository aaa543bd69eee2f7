// What Retake's own pages share.

import { fill, h } from '../dom.js';
import { icon } from '../icons.js';
import { countOf, enumWords } from '../words.js';
/** @import { RetakeCard } from "../card.js" */
/** @import { Child } from "../dom.js" */
/** @import { End, Header } from "../types.js" */

/**
 * The address of one of the server's routes, with the token that this page was opened with.
 * A cookie would be simpler, but browsers send it to every port of a host, and so to any dev server.
 * @param {string} path
 */
export function serverUrl(path) {
  const url = new URL(path, location.href);
  const token = new URLSearchParams(location.search).get('token');
  if (token) url.searchParams.set('token', token);
  return url.href;
}

/**
 * The URL of a picture that the page holds, as by Page::AddPicture, or of one whose id is its path beside the page.
 * @param {string} id
 */
export function embeddedPicture(id) {
  if (id.startsWith('./')) return serverUrl(id.split('/').map(encodeURIComponent).join('/'));
  const base64 = document.getElementById(id)?.textContent;
  return base64 ? `data:image/png;base64,${base64}` : '';
}

/**
 * Lays out the page, and returns the two places that its kind fills.
 * @param {string} title
 * @param {string} [home] Where the name at the top leads.
 */
export function layOut(title, home) {
  document.title = `${title} · Retake`;
  const brand = h(home ? 'a' : 'span', { class: 'brand row', ...(home && { href: home }) }, icon('reload'), 'Retake');
  const facts = h('div', { class: 'facts row' });
  const main = h('main');
  document.body.append(h('header', { class: 'masthead row' }, brand, h('h1', { class: 'clip' }, title), facts), main);
  return { facts, main };
}

/**
 * @param {string} tone
 * @param {string} text
 */
export function notice(tone, text) {
  return h(
    'p',
    { class: `notice ${tone}`, role: 'status' },
    icon(tone === 'good' ? 'check' : 'alert'),
    h('span', { class: 'wrap' }, text),
  );
}

/** @param {End | undefined} end */
export function endNotice(end) {
  return end?.reason && notice('info', `The session ended: ${end.reason}`);
}

/** @param {Header} header */
export function startedAt({ created_at: time }) {
  return time ? new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : '';
}

/**
 * Shows where and when a session ran.
 * @param {HTMLElement} facts
 * @param {Header} header
 * @param {Child} [badge]
 */
export function showFacts(facts, header, badge) {
  const { parent, environment, settings } = header;
  const clock = enumWords(settings?.clock, 'CLOCK_');
  const words = [
    parent?.name && `${countOf(parent.steps ?? 0, 'step')} from ${parent.name}`,
    environment?.browser,
    clock && `${clock} clock`,
    startedAt(header),
  ];
  fill(facts, [h('span', { class: 'muted wrap' }, words.filter(Boolean).join(' · ')), badge]);
}

/** What the address holds after "#". */
export function linked() {
  const values = new URLSearchParams(location.hash.slice(1));
  return { run: values.get('run'), step: Number(values.get('step')) };
}

/**
 * Keeps the address at a card's step as the card is moved.
 * @param {RetakeCard} card
 * @param {Record<string, string>} [place] What tells this card from others on the page.
 */
export function linkSteps(card, place = {}) {
  card.stepLink = (index) => `#${new URLSearchParams({ ...place, step: String(index) })}`;
  let timer = 0;
  card.addEventListener('stepchange', () => {
    // Browsers limit how often the address may change, and scrubbing would pass that limit.
    timer ||= window.setTimeout(() => {
      timer = 0;
      history.replaceState(null, '', card.stepLink(card.index));
    }, 400);
  });
}

/**
 * Gives the address and the keyboard to a page's only card.
 * @param {RetakeCard} card
 */
export function devotePageTo(card) {
  linkSteps(card);
  window.addEventListener('hashchange', () => {
    if (linked().step) card.index = linked().step;
  });
  document.addEventListener('keydown', (event) => card.handleKey(event));
}

/**
 * Listens to server-sent events while the page is visible: a browser allows a server only six connections.
 * @template Message
 * @param {string} url
 * @param {(message: Message) => boolean} onMessage Returns whether more may follow.
 * @param {() => void} onLost
 */
export function listen(url, onMessage, onLost) {
  /** @type {EventSource | undefined} */
  let source;
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(url);
    source.addEventListener('error', onLost);
    source.addEventListener('message', (event) => {
      if (onMessage(JSON.parse(event.data))) return;
      source?.close();
      document.removeEventListener('visibilitychange', connect);
    });
  };
  document.addEventListener('visibilitychange', connect);
  connect();
}

/** @param {string} state A session's, or "offline". */
export function stateBadge(state) {
  if (state === 'running') return h('span', { class: 'badge info' }, h('i', { class: 'spinner' }), 'Live');
  if (state === 'finished') return h('span', { class: 'badge' }, 'Finished');
  if (state === 'unfinished') return h('span', { class: 'badge warn' }, 'Unfinished');
  return h('span', { class: 'badge bad' }, state === 'offline' ? 'Disconnected' : 'Damaged');
}
