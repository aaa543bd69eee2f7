import { fill, h, percent } from './dom.js';
import { icon } from './icons.js';
import { hasFailed, requestRow } from './requests.js';
import { byteSize, capitalized, countOf, duration, enumWords, errorCount, eventLabel } from './words.js';
/** @import { LogEntry, RequestSource, Step } from "./types.js" */
/** @import { Child } from "./dom.js" */

const LEVEL_TONES = new Map([
  ['LOG_LEVEL_DEBUG', 'muted'],
  ['LOG_LEVEL_INFO', 'info'],
  ['LOG_LEVEL_WARNING', 'warn'],
  ['LOG_LEVEL_ERROR', 'bad'],
]);

const TARGET_LABEL = { word: 'Target', tone: '' };
const RESULT_LABEL = { word: 'Result', tone: 'info' };
const FILE_LABEL = { word: 'File', tone: '' };

const TIMING_PARTS = ['queue', 'input', 'network', 'page', 'capture', 'write'];

/** An expandable section. Its rows are made only while it is open. */
class Section {
  #badges = h('span', { class: 'row' });
  #rows = h('ul', { class: 'rows' });
  /** @type {() => Child[]} */
  #makeRows = () => [];
  #empty;

  /**
   * @param {string} title
   * @param {string} empty
   */
  constructor(title, empty) {
    this.#empty = empty;
    const summary = h('summary', { class: 'row' }, icon('next'), h('span', { class: 'grow' }, title), this.#badges);
    this.element = h('details', {}, summary, this.#rows);
    this.element.addEventListener('toggle', () => this.#draw());
  }

  /**
   * @param {Child[]} badges
   * @param {() => Child[]} makeRows
   */
  show(badges, makeRows) {
    fill(this.#badges, badges);
    this.#makeRows = makeRows;
    this.#draw();
  }

  #draw() {
    const rows = this.element.open ? this.#makeRows().filter(Boolean) : [];
    fill(this.#rows, rows.length > 0 ? rows : [h('li', { class: 'muted' }, this.#empty)]);
  }
}

/** What a step's picture does not show: its console, events, requests, outline and timing. */
export class Inspector {
  #console = new Section('Console Logs', 'No new logs');
  #events = new Section('Events', 'No events');
  #requests = new Section('Requests', 'No requests');
  #outline = new Section('Outline', 'Nothing to outline');
  #timing = new Section('Timing', 'Not measured');
  #sections = [this.#console, this.#events, this.#requests, this.#outline, this.#timing].map((section) => section.element);
  element = h('aside', { class: 'inspector', part: 'inspector' }, ...this.#sections);

  /** @param {boolean} open */
  expand(open) {
    for (const section of this.#sections) section.open = open;
  }

  /**
   * @param {Step} step
   * @param {RequestSource} [requestSource]
   */
  show(step, requestSource) {
    const { outline, result, downloads = [] } = step;
    const { logs = [], events = [], requests = [], element, error, timing, dropped_logs: dropped } = step;
    const errors = errorCount(step);
    const warnings = logs.filter((entry) => entry.level === 'LOG_LEVEL_WARNING').length;
    this.#console.show(
      [
        errors > 0 && h('span', { class: 'badge bad' }, countOf(errors, 'error')),
        warnings > 0 && h('span', { class: 'badge warn' }, countOf(warnings, 'warning')),
        tally(logs.length + (error ? 1 : 0)),
      ],
      () => [
        !!dropped && h('li', { class: 'muted' }, `${countOf(dropped, 'more line')} did not fit`),
        ...logs.map(logRow),
        error && logRow({ level: 'LOG_LEVEL_ERROR', text: `[Error] ${error.message}` }),
      ],
    );

    this.#events.show([tally(events.length + downloads.length + (element ? 1 : 0) + (result ? 1 : 0))], () => [
      element && eventRow(TARGET_LABEL, h('code', {}, element.selector), element.text && ` “${element.text}”`),
      result && eventRow(RESULT_LABEL, h('code', {}, result)),
      ...events.map((event) => eventRow(eventLabel(event.kind), event.text)),
      ...downloads.map(({ name, size, problem }) => eventRow(FILE_LABEL, `${name}, ${problem ? `not kept: ${problem}` : byteSize(size)}`)),
    ]);

    const failed = requests.filter(hasFailed).length;
    this.#requests.show(
      [failed > 0 && h('span', { class: 'badge bad' }, `${failed} failed`), tally(requests.length)],
      () => requests.map((request) => requestRow(request, step.url ?? '', requestSource)),
    );

    this.#outline.element.hidden = outline === undefined;
    this.#outline.show([tally(outline?.match(/^ *- /gm)?.length ?? 0)], () => [
      outline && h('li', {}, h('pre', { class: 'page-outline' }, outline)),
    ]);

    this.#timing.show([timing && h('span', { class: 'figure' }, duration(timing.total_ms))], () => [
      timing && timingRow(timing),
    ]);
  }
}

/** @param {number} count */
function tally(count) {
  return h('span', { class: 'figure' }, String(count));
}

/** @param {LogEntry} entry */
function logRow({ level = '', source, text, url, line, stack }) {
  const file =
    line && url
      ? url
          .replace(/[?#].*/s, '')
          .split('/')
          .pop() || '(index)'
      : '';
  return h(
    'li',
    { class: `log mono ${LEVEL_TONES.get(level) ?? ''}`, title: enumWords(level, 'LOG_LEVEL_') },
    file && h('span', { class: 'origin clip', title: url ?? '' }, `${file}:${line}`),
    h('span', { class: 'wrap' }, source === 'LOG_SOURCE_PAGE_ERROR' && '[Page Error] ', text),
    stack && h('pre', { class: 'wrap stack' }, stack),
  );
}

/**
 * @param {ReturnType<typeof eventLabel>} label
 * @param {...Child} words
 */
function eventRow({ word, tone }, ...words) {
  const badge = h('span', { class: `badge ${tone}` }, word);
  return h('li', { class: 'event' }, badge, h('span', { class: 'wrap' }, ...words));
}

/** @param {Record<string, number>} timing */
function timingRow(timing) {
  const bars = TIMING_PARTS.map((part) => {
    const bar = h('i', { class: part });
    bar.style.width = percent(timing[`${part}_ms`], timing.total_ms);
    return bar;
  });
  const legend = TIMING_PARTS.map((part) =>
    h(
      'span',
      { class: 'row' },
      h('i', { class: part }),
      h('span', { class: 'grow' }, capitalized(part)),
      h('span', { class: 'figure' }, duration(timing[`${part}_ms`])),
    ),
  );
  return h(
    'li',
    { class: 'timing' },
    h('div', { class: 'bars' }, ...bars),
    h('div', { class: 'legend' }, ...legend),
    h('p', { class: 'muted' }, `The page's clock moved ${duration(timing.page_clock_ms)}.`),
  );
}
