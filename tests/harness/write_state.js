// node write_state.js BROWSER URL FILE: opens URL in Playwright, waits for its first log line, and saves the storage
// state to FILE. Prints that line.
import { chromium } from 'playwright-core';

const [executablePath, url, path] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  const [said] = await Promise.all([page.waitForEvent('console', (line) => line.type() === 'log'), page.goto(url)]);
  await page.context().storageState({ path, indexedDB: true });
  console.log(said.text());
} finally {
  await browser.close();
}
