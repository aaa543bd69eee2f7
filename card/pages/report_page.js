import { fill, h } from '../dom.js';
import { duration, hasFailedVerdict, outcomeLabel } from '../words.js';
import { Approver } from './approver.js';
import { CauseGroup } from './cause_group.js';
import { furtherCauses, groupByCauses } from './causes.js';
import { listenToReportKeys } from './report_keys.js';
import { Review } from './review.js';
import { layOut, linked, notice } from './shell.js';
/** @import { PageData, RunResult } from "../types.js" */

const WORST_FIRST = ['OUTCOME_ERROR', 'OUTCOME_DIFFERENT', 'OUTCOME_NEW', 'OUTCOME_PASSED', 'OUTCOME_SKIPPED'];
/** How many failed runs start open. */
const OPEN_AT_FIRST = 5;

/**
 * The results of a check or a replay: the runs that share their causes, the other failures, and then the rest.
 * @param {PageData} data
 */
export function reportPage({ results, approvals, fingerprint, pictures_beside: beside }) {
  /** @param {RunResult} run */
  const rank = (run) => WORST_FIRST.indexOf(run.outcome ?? '');
  const runs = (results.runs ?? []).toSorted((a, b) => rank(a) - rank(b));
  const failed = runs.filter(hasFailedVerdict).length;
  const { facts, main } = layOut(
    failed > 0 ? `${failed} of ${runs.length} failed` : `${runs.length} of ${runs.length} passed`,
  );

  const approver = new Approver(approvals, runs.some((run) => run.approve_command) ? fingerprint : undefined);
  const reviews = runs.map((run) => new Review(run, approver));
  const groups = groupByCauses(reviews).map((members) => new CauseGroup(members, approver));
  const grouped = new Set(groups.flatMap((group) => group.reviews));
  const single = reviews.filter((review) => !grouped.has(review));
  tellApart(groups, reviews, grouped);

  const nothing = h('p', { class: 'empty panel' }, runs.length > 0 ? 'No name or cause matches.' : 'Nothing was run.');
  const items = [...groups, ...single].map(({ element }) => element);
  fill(main, items);
  if (runs.length === 0) main.append(nothing);
  if (beside && !fingerprint) main.prepend(notice('info', 'The pictures lie beside this file, so keep its folder whole.'));
  const toOpen = runs.length === 1 ? single : single.filter(({ run }) => hasFailedVerdict(run));
  for (const review of toOpen.slice(0, OPEN_AT_FIRST)) review.open();
  if (toOpen.length === 0) groups[0]?.open();

  const label = 'Filter by name or cause';
  const search = h('input', { class: 'search', type: 'search', placeholder: label, 'aria-label': label });
  search.addEventListener('input', () => {
    for (const review of reviews) review.filter(search.value.trim().toLowerCase());
    for (const group of groups) group.draw();
    if (items.every((item) => item.hidden)) main.append(nothing);
    else nothing.remove();
  });
  const counts = WORST_FIRST.map((outcome) => {
    const count = runs.filter((run) => run.outcome === outcome).length;
    const { word, tone } = outcomeLabel(outcome);
    return count > 0 && h('span', { class: `badge ${tone}` }, `${count} ${word.toLowerCase()}`);
  });
  const approved = h('span', { class: 'approved badge good' });
  const time = h('span', { class: 'figure' }, duration(results.duration_ms));
  fill(facts, [...counts, approved, time, runs.length > 1 && search]);

  const obstacle = h('div', { class: 'obstacle column', 'aria-live': 'polite' });
  main.before(obstacle);
  const showApprovals = () => {
    const count = runs.filter((run) => approver.stateOf(run).whole).length;
    approved.hidden = count === 0;
    fill(approved, [`${count} approved`]);
    fill(obstacle, [approver.obstacle && notice('warn', `Nothing can be approved here: ${approver.obstacle}`)]);
  };
  approver.addEventListener('change', showApprovals);
  showApprovals();
  // Whoever comes back to the tab may have checked or approved in a terminal.
  window.addEventListener('focus', () => approver.refresh());
  approver.refresh();

  const followLink = () => {
    const review = reviews.find(({ run }) => run.name === linked().run);
    if (!review) return;
    review.open(linked().step);
    groups.find((group) => group.reviews.includes(review))?.open();
    review.element.scrollIntoView({ block: 'nearest' });
  };
  window.addEventListener('hashchange', followLink);
  followLink();
  listenToReportKeys([...grouped, ...single], search);
}

/**
 * Marks the runs that have all the causes of a group and more, both on the run and on the group.
 * @param {CauseGroup[]} groups
 * @param {Review[]} reviews
 * @param {Set<Review>} grouped
 */
function tellApart(groups, reviews, grouped) {
  // The largest group has the last word on a run.
  for (const group of groups.toReversed()) {
    const shared = group.reviews[0]?.causes ?? [];
    const apart = reviews.filter(({ causes }) => furtherCauses(causes, shared).length > 0);
    group.nameApart(apart.map(({ run }) => run));
    for (const review of apart) if (!grouped.has(review)) review.standApart(furtherCauses(review.causes, shared));
  }
}
