import { fill, h } from './dom.js';
import { byteSize, duration } from './words.js';
/** @import { HttpMessage, RequestSource, RequestSummary } from "./types.js" */

/** @param {RequestSummary} request */
export function hasFailed({ status = 0 }) {
  return status === 0 || status >= 400;
}

/**
 * @param {string} title
 * @param {HttpMessage} message
 */
function messageParts(title, { headers, body, note }) {
  return [
    h('b', {}, title),
    h('pre', { class: 'wrap muted' }, headers || 'No headers'),
    body && h('pre', { class: 'wrap body' }, body),
    note && h('p', { class: 'muted' }, `Body: ${note}`),
  ];
}

/**
 * @param {RequestSummary} request
 * @param {string} pageUrl A request to the page's own origin is shown by its path.
 * @param {RequestSource} [source] If given, the row opens to the request's headers and bodies.
 */
export function requestRow(request, pageUrl, source) {
  const { method, url = '', status, failure, resource_type: type, number } = request;
  const origin = /^https?:\/\/[^/]+\//.exec(pageUrl)?.[0];
  const short = origin && url.startsWith(origin) ? url.slice(origin.length - 1) : url;
  const attributes = { class: `request row ${hasFailed(request) ? 'bad' : 'good'}`, title: `${type ?? ''} ${url}` };
  const cells = [
    h('code', { class: 'status' }, String(status ?? 'ERR')),
    h('code', { class: 'grow clip' }, h('span', { class: 'muted' }, `${method ?? ''} `), short),
    h('span', { class: 'figure' }, failure ?? `${byteSize(request.body_size)} · ${duration(request.duration_ms)}`),
  ];
  if (!source || !number) return h('li', attributes, ...cells);

  const content = h('div', { class: 'exchange' });
  const details = h('details', {}, h('summary', attributes, ...cells), content);
  const load = async () => {
    const detail = await source(number).catch(() => undefined);
    const parts = detail && [...messageParts(`Request ${number}`, detail.sent), ...messageParts('Response', detail.received)];
    fill(content, [h('code', { class: 'wrap' }, url), ...(parts ?? [h('p', { class: 'muted' }, `Request ${number} is not at hand.`)])]);
  };
  details.addEventListener('toggle', load, { once: true });
  return h('li', { class: 'opens' }, details);
}
