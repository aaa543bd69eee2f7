// What a frame is compared with, and what was found.

import { button, h } from './dom.js';
import { frameUrl, viewportOf } from './picture.js';
import { capitalized, enumWords } from './words.js';
/** @import { Difference, Frame, PictureUrl, Rect, Region, Side, StepResult } from "./types.js" */

/**
 * The pictures to compare for a frame. None if it has only its own.
 * @param {Frame} frame
 * @param {PictureUrl} pictureUrl
 * @param {string} expectedCaption
 * @returns {Side[]}
 */
export function sidesOf(frame, pictureUrl, expectedCaption) {
  const { step, verdict, seen } = frame;
  const url = frameUrl(frame, pictureUrl);
  const { width, height } = step.screenshot?.width ? step.screenshot : viewportOf(frame);
  const size = verdict?.comparison?.actual_size ?? { width, height };
  if (seen && url) {
    return [
      { caption: 'The agent saw', url: pictureUrl(seen), boxes: [] },
      { caption: 'Now', url, size, boxes: [] },
    ];
  }
  const differs = verdict?.differences?.some((difference) => difference.aspect === 'ASPECT_PIXELS');
  if (!verdict?.expected_path || !differs) return [];

  const regions = verdict.comparison?.regions ?? [];
  const before = regions.map((region) =>
    region.kind === 'REGION_KIND_ADDED' ? undefined : (region.expected_box ?? region.box),
  );
  const now = regions.map((region) => region.box);
  /** @type {Side[]} */
  const sides = [
    {
      caption: expectedCaption,
      url: pictureUrl(verdict.expected_path),
      size: verdict.comparison?.expected_size ?? size,
      boxes: before,
    },
    { caption: 'Actual', url, size, boxes: now },
  ];
  if (verdict.difference_path)
    sides.push({ caption: 'Difference', url: pictureUrl(verdict.difference_path), boxes: [] });
  return sides;
}

/**
 * A list item for each changed region, and for each other way in which the step differs.
 * @param {StepResult | undefined} verdict
 * @param {(box: Rect) => void} reveal
 */
export function findingsOf(verdict, reveal) {
  const { regions = [], expected_size: expected, actual_size: actual } = verdict?.comparison ?? {};
  const resized = expected?.width !== actual?.width || expected?.height !== actual?.height;
  const toldByRegions = regions.length > 0 && !resized;
  const others = (verdict?.differences ?? []).filter(({ aspect }) => aspect !== 'ASPECT_PIXELS' || !toldByRegions);
  const rows = [...regions.map((region, index) => regionRow(region, index + 1, reveal)), ...others.map(differenceRow)];
  if (verdict?.within_noise) rows.push(noiseRow(verdict.within_noise));
  return rows.map((row) => h('li', {}, row));
}

/**
 * @param {Region} region
 * @param {number} number
 * @param {(box: Rect) => void} reveal
 */
function regionRow(region, number, reveal) {
  const box = (region.kind === 'REGION_KIND_REMOVED' && region.expected_box) || region.box || {};
  const shift = region.dx || region.dy ? `by ${region.dx ?? 0}, ${region.dy ?? 0} · ` : '';
  return button(
    { class: 'finding', title: 'Zoom to this change' },
    () => reveal(box),
    h('span', { class: 'number' }, String(number)),
    h('strong', {}, capitalized(enumWords(region.kind, 'REGION_KIND_') || 'changed')),
    h('span', { class: 'grow' }, ...(region.explanations ?? []).map(withSwatches)),
    h('span', { class: 'figure' }, `${shift}${box.width ?? 0} × ${box.height ?? 0} at ${box.x ?? 0}, ${box.y ?? 0}`),
  );
}

/**
 * An explanation, with a sample before each colour in it.
 * @param {string} text
 */
export function withSwatches(text) {
  const parts = text.split(/(?<= )(#[0-9a-f]{6}(?:[0-9a-f]{2})?)\b/).flatMap((part, index) => {
    if (index % 2 === 0) return [part];
    const swatch = h('i', { class: 'swatch' });
    swatch.style.background = part;
    return [swatch, part];
  });
  return h('code', { class: 'wrap' }, ...parts);
}

/** @param {string} reason Why noise was allowed. */
function noiseRow(reason) {
  return h('div', { class: 'finding' }, h('strong', {}, 'Within noise'), h('span', { class: 'grow wrap' }, reason));
}

/** @param {Difference} difference */
function differenceRow({ aspect, summary, missing = [], unexpected = [] }) {
  return h(
    'div',
    { class: 'finding' },
    h('strong', {}, aspect === 'ASPECT_URL' ? 'URL' : capitalized(enumWords(aspect, 'ASPECT_'))),
    h(
      'span',
      { class: 'grow' },
      h('span', { class: 'wrap' }, summary),
      ...missing.map((line) => h('code', { class: 'line wrap bad' }, `− ${line}`)),
      ...unexpected.map((line) => h('code', { class: 'line wrap good' }, `+ ${line}`)),
    ),
  );
}
