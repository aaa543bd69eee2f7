// The one browser that Retake and every peer are measured on.
import { chromium } from '@playwright/test';

export const BROWSER = (process.env.RETAKE_BROWSER ??= '/usr/bin/chromium-headless-shell');
export const VIEWPORT = { width: 1024, height: 720 };

/** @param {string[]} [args] */
export function launchChromium(args = []) {
  return chromium.launch({ executablePath: BROWSER, args });
}
