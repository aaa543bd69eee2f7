// Clicks, drags, hover menus and scrolling.
import { ancestry } from '../../../harness/page/js/isolated/find.js';
import { PICKERS, afterEachReport, modifiersOf, onPerson, report, targetFor } from './report.js';

const CONTROLS =
  'a[href], button, summary, label, [role=button], [role=link], [role=tab], [role=menuitem], [role=option]';
const BUTTONS = ['BUTTON_UNSPECIFIED', 'BUTTON_MIDDLE', 'BUTTON_RIGHT'];
/** A hand moves this far, in pixels, without meaning to drag. */
const SLOP = 6;
const DOUBLE_CLICK_MS = 400;

/** @typedef {{ event: MouseEvent, target: object, exact: object, opener?: object }} Press */
/** @type {Press | undefined} */
let pressed;
/** @type {{ event: MouseEvent, count: number } | undefined} */
let lastClick;
/** Until when a scroll is the person's doing, and not the page's. */
let scrollingUntil = 0;
/** What was out of sight after the last step. If it is clicked next, a hover has shown it. */
let unseen = new WeakSet();
let surveyTimer = 0;

/** @type {(a: MouseEvent, b: MouseEvent) => boolean} */
const isNear = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) <= SLOP;

/**
 * @param {Element} element
 * @param {MouseEvent} event
 */
function exactTarget(element, { clientX, clientY }) {
  const { x, y } = element.getBoundingClientRect();
  return { ...targetFor(element), offset: { x: Math.round(clientX - x), y: Math.round(clientY - y) } };
}

/**
 * A control is hit at its centre. On anything larger the place may matter.
 * @param {Element} element
 * @param {MouseEvent} event
 */
function clickTarget(element, event) {
  const control = ancestry(element).find((holder) => holder.matches(`${CONTROLS}, input, textarea`));
  if (control) return targetFor(control);
  const { width, height } = element.getBoundingClientRect();
  return element.matches('canvas') || width > 200 || height > 100 ? exactTarget(element, event) : targetFor(element);
}

/**
 * @param {Element} element
 * @param {MouseEvent} event
 */
function isOnScrollbar(element, { clientX, clientY }) {
  const isRoot = element === document.documentElement;
  const { x, y } = isRoot ? { x: 0, y: 0 } : element.getBoundingClientRect();
  const beside = element.scrollHeight > element.clientHeight && clientX - x - element.clientLeft >= element.clientWidth;
  const below = element.scrollWidth > element.clientWidth && clientY - y - element.clientTop >= element.clientHeight;
  return element.clientWidth > 0 && (beside || below) && (isRoot || getComputedStyle(element).overflow !== 'visible');
}

function survey() {
  for (const element of document.querySelectorAll('body *')) {
    const hidden = !element.checkVisibility({ visibilityProperty: true });
    if (hidden && getComputedStyle(element).display !== 'contents') unseen.add(element);
  }
}

/** @param {object} to */
function reportDrag(to) {
  if (pressed) report({ action: { drag: { from: pressed.exact, to } } });
  pressed = undefined;
}

/** @param {MouseEvent} event */
function reportClick(event) {
  if (!pressed) return;
  const before = lastClick?.event;
  const again =
    before?.button === event.button && isNear(before, event) && event.timeStamp - before.timeStamp < DOUBLE_CLICK_MS;
  const count = again && lastClick && lastClick.count < 3 ? lastClick.count + 1 : 1;
  if (pressed.opener) report({ action: { hover: { target: pressed.opener } } });
  const click = { target: pressed.target, button: BUTTONS[event.button], modifiers: modifiersOf(event) };
  report({ action: { click }, again: count > 1 });
  lastClick = { event, count };
  pressed = undefined;
}

export function watchPointer() {
  addEventListener('DOMContentLoaded', survey);
  afterEachReport.push(() => {
    unseen = new WeakSet();
    clearTimeout(surveyTimer);
    surveyTimer = window.setTimeout(survey, 300);
  });

  // The target is worked out at the press, before the page has answered it.
  onPerson('pointerdown', (event, element) => {
    pressed = undefined;
    scrollingUntil = isOnScrollbar(element, event) ? Infinity : 0;
    if (scrollingUntil > 0 || element.matches(PICKERS) || event.button >= BUTTONS.length) return;
    const opener = unseen.has(element) ? ancestry(element).find((holder) => !unseen.has(holder)) : undefined;
    pressed = {
      event,
      target: clickTarget(element, event),
      exact: exactTarget(element, event),
      opener: opener && opener !== document.body ? targetFor(opener) : undefined,
    };
  });
  onPerson('pointerup', (event, element) => {
    if (scrollingUntil === Infinity) scrollingUntil = event.timeStamp + 1000;
    if (!pressed) return;
    // A hand that slips within a link or a button still clicks it.
    const slipped =
      element.closest(CONTROLS) && element === pressed.event.target && !element.hasPointerCapture(event.pointerId);
    if (isNear(pressed.event, event) || slipped || event.button !== 0) return reportClick(event);
    // What is dragged follows the pointer, so only the point says where it went.
    reportDrag(
      window === window.top
        ? { point: { x: Math.round(event.clientX), y: Math.round(event.clientY) } }
        : exactTarget(document.documentElement, event),
    );
  });
  // The browser's own menu takes the release, and so does an HTML drag.
  onPerson('contextmenu', reportClick);
  onPerson('drop', (event, element) => reportDrag(exactTarget(element, event)));
  onPerson('pointercancel', (event) => {
    if (event.pointerType === 'touch') scrollingUntil = event.timeStamp + 1000;
  });

  onPerson('wheel', (event, element) => {
    const inFrame = window !== window.top;
    scrollingUntil = inFrame ? 0 : event.timeStamp + 1000;
    // Once the page has had its turn, this shows whether it keeps the wheel for itself, as a map does.
    setTimeout(() => {
      if (!event.defaultPrevented && !inFrame) return;
      report({
        action: { wheel: { target: exactTarget(element, event), delta_x: event.deltaX, delta_y: event.deltaY } },
      });
    });
  });
  onPerson('keydown', () => (scrollingUntil = 0));
  onPerson('scroll', (event, element) => {
    if (event.timeStamp > scrollingUntil) return;
    scrollingUntil = Math.max(scrollingUntil, event.timeStamp + 300);
    const isPage = event.target === document;
    const position = {
      x: Math.round(isPage ? scrollX : element.scrollLeft),
      y: Math.round(isPage ? scrollY : element.scrollTop),
    };
    if (!isPage || window === window.top)
      report({ action: { scroll_to: { position, target: isPage ? undefined : targetFor(element) } } });
  });
}
