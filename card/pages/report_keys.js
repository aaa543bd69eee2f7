/** @import { Review } from "./review.js" */

/**
 * Gives a report its keys: "/" for the filter, J and K for the next and the previous item, and the arrows for a card.
 * @param {Review[]} reviews
 * @param {HTMLInputElement} search
 */
export function listenToReportKeys(reviews, search) {
  document.addEventListener('keydown', (event) => {
    if (event.target === search || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === '/' && search.isConnected) {
      event.preventDefault();
      search.focus();
    } else if (event.key === 'j' || event.key === 'k') {
      focusNextItem(event.key === 'j');
    } else if (event.key.startsWith('Arrow') && !document.activeElement?.matches('retake-card')) {
      currentReview(reviews)?.card?.handleKey(event);
    }
  });
}

/** @param {boolean} forwards */
function focusNextItem(forwards) {
  const side = forwards ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const from = document.activeElement ?? document.body;
  const items = [...document.querySelectorAll('summary')].filter(
    (item) => item.checkVisibility() && from.compareDocumentPosition(item) & side,
  );
  items.at(forwards ? 0 : -1)?.focus();
}

/**
 * The open run that has the focus, or else the first one in view.
 * @param {Review[]} reviews
 */
function currentReview(reviews) {
  const open = reviews.filter(({ element }) => element.open && element.checkVisibility());
  return (
    open.find(({ element }) => element.contains(document.activeElement)) ??
    open.find(({ element }) => element.getBoundingClientRect().bottom > innerHeight / 3)
  );
}
