// node plain.js BROWSER URL...: opens each URL in Chromium without Retake, and prints the line of its result.
import { chromium } from 'playwright-core';

const [executablePath, ...urls] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  for (const url of urls) {
    const said = page.waitForEvent('console', (line) => line.text().startsWith('RESULT'));
    await page.goto(url, { waitUntil: 'commit' });
    console.log(await said.then((line) => line.text(), () => ''));
  }
} finally {
  await browser.close();
}
