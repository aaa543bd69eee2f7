import { button, fill, h } from '../dom.js';
import { countOf } from '../words.js';
import { sessionUrl } from './live_page.js';
import { layOut, listen, serverUrl, startedAt, stateBadge } from './shell.js';
/** @import { SessionSummary } from "../types.js" */

/** The server's running and past sessions. */
export function listPage() {
  const { facts, main } = layOut('Sessions');
  const address = new URL(location.href);
  const limit = Number(address.searchParams.get('limit')) || 100;
  address.searchParams.set('limit', String(limit * 4));

  const list = h('ul', { class: 'sessions panel', hidden: '' });
  const empty = h(
    'p',
    { class: 'empty panel', hidden: '' },
    'No sessions yet. Each launch appears here as it happens.',
  );
  const more = button({ hidden: '' }, () => location.assign(address), 'Show older sessions');
  main.append(list, empty, more);

  /** @type {Map<string, HTMLLIElement>} */
  let rows = new Map();

  /** @param {{ total: number, sessions: SessionSummary[] }} message */
  const receive = ({ total, sessions }) => {
    // A row stays in place while it changes, so that neither the focus nor a click on it is lost.
    const kept = new Map(sessions.map(({ name }) => [name, rows.get(name) ?? emptyRow(name)]));
    for (const [name, row] of rows) if (!kept.has(name)) row.remove();
    rows = kept;
    sessions.forEach((session, position) => {
      const row = kept.get(session.name);
      if (!row) return;
      if (list.children[position] !== row) list.insertBefore(row, list.children[position] ?? null);
      updateRow(row, session);
    });
    list.hidden = total === 0;
    empty.hidden = total > 0;
    more.hidden = total === sessions.length;
    const running = sessions.filter(({ state }) => state === 'running').length;
    fill(facts, [h('span', { class: 'muted' }, `${running} running · ${countOf(total, 'session')}`)]);
    return true;
  };
  listen(serverUrl(`/api/sessions?limit=${limit}`), receive, () => fill(facts, [stateBadge('offline')]));
}

/** @param {string} name */
function emptyRow(name) {
  return h('li', {}, h('a', { class: 'session row', href: serverUrl(`/sessions/${encodeURIComponent(name)}`) }));
}

/**
 * @param {HTMLLIElement} row
 * @param {SessionSummary} session
 */
function updateRow(row, session) {
  const json = JSON.stringify(session);
  if (row.dataset.shown === json || !row.firstElementChild) return;
  row.dataset.shown = json;
  const { name, state, steps, errors, url, title, picture, header } = session;
  const source = sessionUrl(name, `pictures/${encodeURIComponent(picture)}`);
  fill(row.firstElementChild, [
    picture ? h('img', { class: 'preview', loading: 'lazy', src: source, alt: '' }) : h('span', { class: 'preview' }),
    h(
      'span',
      { class: 'grow' },
      h('strong', { class: 'clip' }, title || url || name),
      h('span', { class: 'clip muted' }, url),
      h('code', { class: 'clip muted' }, name),
    ),
    errors > 0 && h('span', { class: 'badge bad' }, countOf(errors, 'error')),
    h('span', { class: 'figure' }, [countOf(steps, 'step'), startedAt(header)].filter(Boolean).join(' · ')),
    stateBadge(state),
  ]);
}
