/** @import { Frame, PictureUrl } from "./types.js" */

/**
 * The URL of the picture that a frame's step ended with, or "".
 * @param {Frame} frame
 * @param {PictureUrl} pictureUrl
 */
export function frameUrl({ step, verdict }, pictureUrl) {
  const { data, mime_type: type = 'image/png', blob_id: blob } = step.screenshot ?? {};
  if (data) return `data:${type};base64,${data}`;
  const golden = verdict?.outcome === 'OUTCOME_PASSED' ? verdict.expected_path : undefined;
  const id = verdict ? (verdict.actual_path ?? golden) : blob;
  return id ? pictureUrl(id) : '';
}

/**
 * The size of a step's viewport.
 * @param {Frame | undefined} frame
 */
export function viewportOf(frame) {
  const size = frame?.step.viewport ?? frame?.step.screenshot;
  return { width: size?.width || 1024, height: size?.height || 720 };
}
