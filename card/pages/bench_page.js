import { fill, h, percent, styleSheet } from '../dom.js';
import { countOf } from '../words.js';
import { layOut, notice } from './shell.js';
/** @import { ActionLatency, PageData } from "../types.js" */

const LATENCY_PARTS = /** @type {const} */ (['queue', 'input', 'network', 'page', 'capture', 'write', 'reply']);
const HISTOGRAM_BINS = 60;

const benchSheet = styleSheet(`
.plot { padding: 14px 16px; }
.plot h2 { font-size: 14px; font-weight: 600; }
.plot header { flex-wrap: wrap; gap: 4px 14px; margin-bottom: 10px; }
.plot table { width: 100%; table-layout: fixed; border-collapse: collapse; }
.plot th, .plot td { padding: 5px 8px; font-weight: 400; text-align: right; }
.plot thead th { width: 68px; white-space: nowrap; color: var(--muted); }
.plot tr + tr { border-top: 1px solid var(--border); }
.plot tr > :first-child { width: 24%; padding-left: 0; text-align: left; }
.plot tr > :last-child { width: auto; padding-left: 20px; text-align: left; }
.plot td { font-variant-numeric: tabular-nums; }
.bars { display: flex; align-items: end; height: 20px; }
.bars i { height: 100%; background: var(--part, var(--accent)); }
.bins { gap: 1px; box-shadow: 0 1px var(--border); }
.bins i { flex: 1; }
.swatch { width: 10px; height: 10px; border-radius: 3px; background: var(--part); }
`);

/** @param {number | undefined} ms */
const tenths = (ms) => (ms ?? 0).toFixed(1);

/** @param {ActionLatency} action */
const meanLatency = ({ mean }) => LATENCY_PARTS.reduce((sum, part) => sum + (mean[`${part}_ms`] ?? 0), 0);

/**
 * @param {Node[]} heading
 * @param {string[]} columns The last is the plot's.
 * @param {[string, ...(Node | string)[]][]} rows
 */
function plotPanel(heading, columns, rows) {
  const head = h('tr', {}, ...['Action', ...columns].map((name) => h('th', { scope: 'col' }, name)));
  const body = rows.map(([name, ...cells]) =>
    h('tr', {}, h('th', { scope: 'row', class: 'clip', title: name }, name), ...cells.map((cell) => h('td', {}, cell))),
  );
  const table = h('table', {}, h('thead', {}, head), h('tbody', {}, ...body));
  return h('section', { class: 'plot panel' }, h('header', { class: 'row' }, ...heading), table);
}

/**
 * @param {Record<string, string>} style
 * @param {Record<string, string>} attributes
 */
function plotBar(style, attributes) {
  const bar = h('i', attributes);
  Object.assign(bar.style, style);
  return bar;
}

/**
 * @param {number[]} samples
 * @param {number} longest Where the axis ends.
 */
function histogram(samples, longest) {
  /** @type {number[]} */
  const bins = new Array(HISTOGRAM_BINS).fill(0);
  const width = longest / HISTOGRAM_BINS;
  for (const ms of samples) bins[Math.min(HISTOGRAM_BINS - 1, Math.floor(ms / width))]++;
  const bars = bins.map((count, bin) => {
    const title = `${countOf(count, 'round')} from ${tenths(bin * width)} ms`;
    return plotBar({ height: percent(Math.sqrt(count), Math.sqrt(Math.max(...bins))) }, { title });
  });
  return h('div', { class: 'bars bins' }, ...bars);
}

/** @param {ActionLatency[]} actions */
function spreadPanel(actions) {
  const longest = actions.reduce((most, action) => Math.max(most, action.samples_ms.at(-1) ?? 0), 0);
  const compared = actions.some((action) => action.baseline);
  /** @param {ActionLatency} action */
  const earlier = ({ baseline }) =>
    h('span', { class: baseline?.slower ? 'badge bad' : 'muted' }, baseline ? tenths(baseline.p50_ms) : 'new');
  return plotPanel(
    [h('h2', {}, 'Latency in milliseconds')],
    [...(compared ? ['p50 was'] : []), 'p50', 'p95', 'p99', `Rounds, from 0 to ${tenths(longest)} ms`],
    actions.map((action) => [
      action.action,
      ...(compared ? [earlier(action)] : []),
      ...[action.p50_ms, action.p95_ms, action.p99_ms].map(tenths),
      histogram(action.samples_ms, longest),
    ]),
  );
}

/** @param {ActionLatency[]} actions */
function splitPanel(actions) {
  const longest = Math.max(...actions.map(meanLatency));
  /** @param {ActionLatency} action */
  const stack = ({ mean }) =>
    LATENCY_PARTS.map((part) => {
      const ms = mean[`${part}_ms`];
      return plotBar({ width: percent(ms, longest) }, { class: part, title: `${part}: ${tenths(ms)} ms` });
    });
  const legend = LATENCY_PARTS.map((part) => h('span', { class: 'row' }, h('i', { class: `swatch ${part}` }), part));
  return plotPanel(
    [h('h2', { class: 'grow' }, 'Where the time goes'), ...legend],
    ['Mean', 'Parts'],
    actions.map((one) => [one.action, tenths(meanLatency(one)), h('div', { class: 'bars' }, ...stack(one))]),
  );
}

/**
 * The result of `retake bench`.
 * @param {PageData} data
 */
export function benchPage({ benchmark }) {
  const { flow, service, rounds, concurrency, actions } = benchmark;
  document.adoptedStyleSheets.push(benchSheet);
  const { facts, main } = layOut(flow);
  const workload = `${countOf(rounds, 'round')} · ${concurrency} at a time · ${service ?? 'in process'}`;
  const rate = `${tenths(benchmark.steps_per_second)} steps a second`;
  fill(facts, [h('span', { class: 'muted' }, workload), h('span', { class: 'badge info' }, rate)]);
  const slower = actions.filter(({ baseline }) => baseline?.slower).length;
  fill(main, [
    slower > 0 && notice('bad', `Slower than the baseline: ${countOf(slower, 'action')}`),
    spreadPanel(actions),
    splitPanel(actions),
  ]);
}
