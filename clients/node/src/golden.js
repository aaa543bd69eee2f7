// Checks a picture against a golden file.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { GoldenMismatch } from './errors.js';
/** @import { Client } from "./client.js" */
/** @import { Comparison, RectInit } from "./messages.js" */

/**
 * @typedef {object} CheckOptions
 * @property {boolean} [exact] Every pixel counts. Default: true, unless the clock is real or something is not held.
 * @property {RectInit[]} [masks] Parts to leave out, in the picture's pixels.
 * @property {boolean} [approve] A picture that differs becomes the golden. Default: whether RETAKE_APPROVE is 1.
 */

const MOST_REGIONS_NAMED = 5;

/** @param {Comparison} comparison */
function describe({ regions, expectedSize: before, actualSize: now }) {
  const places = regions.slice(0, MOST_REGIONS_NAMED)
    .map(({ kind, box }) => `${kind} at ${box?.x},${box?.y} (${box?.width}x${box?.height})`);
  if (regions.length > MOST_REGIONS_NAMED) places.push(`and ${regions.length - MOST_REGIONS_NAMED} more`);
  const [was, is] = [before, now].map((size) => `${size?.width}x${size?.height}`);
  return [...(was === is ? [] : [`the size was ${was} and is ${is}`]), ...places].join(', ');
}

/**
 * Where the picture fails, it and its difference are left beside the golden.
 * @param {Client} client
 * @param {Uint8Array} png
 * @param {string | URL} golden
 * @param {CheckOptions} options
 */
export async function checkGolden(client, png, golden, { exact, masks, approve = process.env.RETAKE_APPROVE === '1' }) {
  const stem = (typeof golden === 'string' ? golden : fileURLToPath(golden)).replace(/\.png$/, '');
  const [file, actualFile, differenceFile] = ['', '.actual', '.difference'].map((kind) => `${stem}${kind}.png`);
  await Promise.all([rm(actualFile, { force: true }), rm(differenceFile, { force: true })]);
  const expected = await readFile(file).catch((error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
  if (expected?.equals(png)) return;
  const request = { expected: { data: expected }, actual: { data: png }, exact, masks, drawDifference: !approve };
  const [verdict] = expected ? await client.call('ReplayService/CompareImages', request) : [];
  if (verdict?.comparison?.same) return;

  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(approve ? file : actualFile, png);
  if (approve) return;
  const advice = 'To approve it, run again with RETAKE_APPROVE=1.';
  if (!verdict?.comparison) throw new GoldenMismatch(`There is no golden ${file} yet. See ${actualFile}. ${advice}`);
  await writeFile(differenceFile, verdict.difference);
  const message = `The picture differs from ${file}: ${describe(verdict.comparison)}. See ${differenceFile}. ${advice}`;
  throw new GoldenMismatch(message, verdict.comparison);
}
