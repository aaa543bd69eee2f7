import { fill, h } from '../dom.js';
import { duration, outcomeLabel } from '../words.js';
import { Review } from './review.js';
import { layOut, linked } from './shell.js';
/** @import { PageData, RunResult } from "../types.js" */

const WORST_FIRST = ['OUTCOME_ERROR', 'OUTCOME_DIFFERENT', 'OUTCOME_NEW', 'OUTCOME_PASSED', 'OUTCOME_SKIPPED'];
/** How many failed runs start open. */
const OPEN_AT_FIRST = 5;

/**
 * The results of a check or a replay, failures first.
 * @param {PageData} data
 */
export function reportPage({ results, can_approve: canApprove }) {
  /** @param {RunResult} run */
  const rank = (run) => WORST_FIRST.indexOf(run.outcome ?? '');
  const runs = (results.runs ?? []).toSorted((a, b) => rank(a) - rank(b));
  const failed = runs.filter((run) => rank(run) < WORST_FIRST.indexOf('OUTCOME_PASSED')).length;
  const { facts, main } = layOut(
    failed > 0 ? `${failed} of ${runs.length} failed` : `${runs.length} of ${runs.length} passed`,
  );

  const reviews = runs.map((run) => new Review(run, canApprove));
  fill(
    main,
    reviews.length > 0
      ? reviews.map((review) => review.element)
      : [h('p', { class: 'empty panel' }, 'Nothing was run.')],
  );
  for (const review of reviews.slice(0, runs.length === 1 ? 1 : Math.min(failed, OPEN_AT_FIRST))) review.open();

  const search = h('input', {
    class: 'search',
    type: 'search',
    placeholder: 'Filter by name',
    'aria-label': 'Filter by name',
  });
  search.addEventListener('input', () => {
    const wanted = search.value.trim().toLowerCase();
    reviews.forEach((review, position) => {
      review.element.hidden = !runs[position]?.name?.toLowerCase().includes(wanted);
    });
  });
  const counts = WORST_FIRST.map((outcome) => {
    const count = runs.filter((run) => run.outcome === outcome).length;
    const { word, tone } = outcomeLabel(outcome);
    return count > 0 && h('span', { class: `badge ${tone}` }, `${count} ${word.toLowerCase()}`);
  });
  fill(facts, [...counts, h('span', { class: 'figure' }, duration(results.duration_ms)), runs.length > 1 && search]);

  const followLink = () => {
    const review = reviews[runs.findIndex((run) => run.name === linked().run)];
    review?.open(linked().step);
    review?.element.scrollIntoView({ block: 'nearest' });
  };
  window.addEventListener('hashchange', followLink);
  followLink();

  // Keys pressed outside any card go to the first one in view.
  document.addEventListener('keydown', (event) => {
    if (event.target === search || !event.key.startsWith('Arrow')) return;
    const inView = reviews.find(
      ({ element }) => element.open && element.getBoundingClientRect().bottom > innerHeight / 3,
    );
    if (!(event.target instanceof Element && event.target.matches('retake-card'))) inView?.card?.handleKey(event);
  });
}
