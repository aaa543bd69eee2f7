import { fill, h, percent, styleSheet } from '../dom.js';
import { countOf } from '../words.js';
import { layOut, notice } from './shell.js';
/** @import { ActionLatency, PageData } from "../types.js" */

const LATENCY_PARTS = /** @type {const} */ (['queue', 'input', 'network', 'page', 'capture', 'write', 'reply']);
const HISTOGRAM_BINS = 60;

const benchSheet = styleSheet(`
.plot { padding: 14px 16px; }
.plot h2 { margin-bottom: 10px; font-size: 14px; font-weight: 600; }
.plot table { width: 100%; table-layout: fixed; border-collapse: collapse; }
.plot th, .plot td { padding: 5px 8px; font-weight: 400; text-align: right; }
.plot thead th { width: 76px; white-space: nowrap; color: var(--muted); }
.plot tbody tr { border-top: 1px solid var(--border); }
.plot tr > :first-child { width: 24%; padding-left: 0; text-align: left; overflow-wrap: anywhere; }
.plot tr > :last-child { width: auto; padding-left: 20px; text-align: left; }
.plot td, .number { font-variant-numeric: tabular-nums; }
.number { display: inline-block; min-width: 26px; color: var(--muted); }
.bars { display: flex; align-items: end; height: 20px; }
.bars i { height: 100%; background: var(--part, var(--accent)); }
.bins { gap: 1px; box-shadow: 0 1px var(--border); }
.bins i { flex: 1; }
.swatch { display: inline-block; width: 9px; height: 9px; margin-right: 4px; border-radius: 3px; background: var(--part); }
.label { display: none; }

/* Each row becomes a block, whose figures carry their own labels. */
@media (width < 1080px) {
  .plot { padding: 12px; }
  .plot thead { display: none; }
  .plot table, .plot tbody, .label { display: block; }
  .plot tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(68px, 1fr)); gap: 4px 6px; padding: 8px 0; }
  .plot th, .plot td { padding: 0; text-align: left; }
  .plot tr > :is(:first-child, :last-child) { grid-column: 1 / -1; width: auto; padding: 0; }
  .plot tbody th { font-weight: 600; }
  .label { color: var(--muted); font-size: 12px; white-space: nowrap; }
}
`);

/** @param {number | undefined} ms */
const tenths = (ms) => (ms ?? 0).toFixed(1);

/** @param {ActionLatency} action */
const meanLatency = ({ mean }) => LATENCY_PARTS.reduce((sum, part) => sum + (mean[`${part}_ms`] ?? 0), 0);

/**
 * A table with a row for each step.
 * @param {string} title
 * @param {ActionLatency[]} actions
 * @param {string[]} columns The last is the plot's. One that names a part of the latency gets its colour.
 * @param {(action: ActionLatency) => (Node | string)[]} cellsOf
 */
function plotPanel(title, actions, columns, cellsOf) {
  /** @param {string} name */
  const label = (name) => [LATENCY_PARTS.some((part) => part === name) && h('i', { class: `swatch ${name}` }), name];
  const head = h('tr', {}, ...['Step', ...columns].map((name) => h('th', { scope: 'col' }, ...label(name))));
  const body = actions.map((action, index) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('span', { class: 'number' }, `${index + 1}`), action.action),
      ...cellsOf(action).map((cell, at) => h('td', {}, h('span', { class: 'label' }, ...label(columns[at])), cell)),
    ),
  );
  const table = h('table', {}, h('thead', {}, head), h('tbody', {}, ...body));
  return h('section', { class: 'plot panel' }, h('h2', {}, title), table);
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
    'Latency in milliseconds',
    actions,
    [...(compared ? ['p50 was'] : []), 'p50', 'p95', 'p99', `Rounds, from 0 to ${tenths(longest)} ms`],
    (action) => [
      ...(compared ? [earlier(action)] : []),
      ...[action.p50_ms, action.p95_ms, action.p99_ms].map(tenths),
      histogram(action.samples_ms, longest),
    ],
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
  return plotPanel('Where the time goes, in mean milliseconds', actions, ['total', ...LATENCY_PARTS, ''], (action) => [
    tenths(meanLatency(action)),
    ...LATENCY_PARTS.map((part) => tenths(action.mean[`${part}_ms`])),
    h('div', { class: 'bars' }, ...stack(action)),
  ]);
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
