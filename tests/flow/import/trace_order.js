// Usage: node trace_order.js BROWSER URL TRACE. Fills in form/ with Playwright, and prints what the page logged as JSON.
import { chromium } from 'playwright-core';

const [executablePath, url, path] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({
  viewport: { width: 800, height: 600 },
  reducedMotion: 'reduce',
  extraHTTPHeaders: { 'X-Shop': 'tea', 'X-Api-Key': 'not-for-the-flow' },
});
await context.tracing.start({ screenshots: true, snapshots: true });
const page = await context.newPage();
const logs = [];
context.on('console', (message) => message.type() === 'log' && logs.push(message.text()));
page.on('dialog', (dialog) => dialog.dismiss());

let stock = 0;
await page.route('**/api/stock*', (route) => route.fulfill({ status: 201, json: { left: Math.min(++stock, 2) } }));
await page.route('**/made-up.js', (route) =>
  route.fulfill({ contentType: 'text/javascript', body: 'console.log("routed")' }));
await context.route(/api\/down/, (route) => route.abort());
await page.addInitScript('window.early = true');

await page.goto(url);
await page.evaluate(async ({ rounds, label }) => {
  console.log(label, window.early, matchMedia('(prefers-reduced-motion)').matches, await (await fetch('/header')).text());
  for (let round = 0; round < rounds; round++) console.log(await (await fetch('/api/stock?a=1')).text());
  console.log(await fetch('/api/down').catch(() => 'down'));
  await import('/made-up.js');
}, { rounds: 3, label: 'a "b"' });
await page.$eval('h1', (heading, mark) => console.log(heading.textContent + mark), '!');
await page.locator('h1').evaluate((heading) => heading.id);
await page.waitForFunction(() => window.early);
await page.getByRole('button', { name: 'Order' }).click({ trial: true });
await page.locator('#tip').press('Space');
await page.locator('#tip').press('Space');
await page.locator('#tip').press('Space');
await page.getByRole('button', { name: 'Add' }).nth(1).press('Enter');
await context.tracing.group('Fill in the form');
await page.getByLabel('Name').fill('Ada <L> & "co"');
await page.getByPlaceholder('Any "notes"?').pressSequentially('ring');
await page.keyboard.press('Backspace');
await page.keyboard.type('se');
await page.getByRole('textbox', { name: 'Name' }).press('End');
await page.keyboard.down('Shift');
await page.keyboard.press('ArrowLeft');
await page.keyboard.up('Shift');
await page.keyboard.insertText('!');
await page.getByLabel('Size').selectOption({ label: 'Large' });
await page.getByLabel('Wrap it').check();
await page.locator('#tip').check();
await page.locator('#photo').setInputFiles({ name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('hi') });
await context.tracing.groupEnd();
await page.getByRole('listitem').filter({ hasText: 'Jam' }).getByRole('button').click({ modifiers: ['Shift'] });
await page.locator('li button').first().dblclick();
await page.getByText('Van').click({ button: 'right' });
await page.getByTestId('parcel').dragTo(page.locator('#van'));
await page.frameLocator('iframe').getByRole('button').click();
await page.mouse.click(700, 30);
await page.mouse.wheel(0, 200);
await page.locator('#order').waitFor();
await page.title();
await page.getByRole('button', { name: 'Order' }).click();
const [popup] = await Promise.all([context.waitForEvent('page'), page.getByRole('link', { name: 'Help' }).click()]);
await popup.waitForLoadState();
await page.evaluate('console.log(document.title)');
const third = await context.newPage();
await third.goto(`${url}thanks.html?third`);
await popup.evaluate('console.log(location.search)');
await popup.close();
await third.evaluate('console.log(location.search)');
await page.getByRole('link', { name: 'Done' }).click();
await page.waitForURL('**/thanks.html');
await page.reload();

await context.tracing.stop({ path });
await browser.close();
console.log(JSON.stringify(logs));
