// Usage: node trace_order.js BROWSER URL TRACE. Fills in form/ with Playwright, and prints what the page logged as JSON.
import { chromium } from 'playwright-core';

const [executablePath, url, path] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ viewport: { width: 800, height: 600 } });
await context.tracing.start({ screenshots: true, snapshots: true });
const page = await context.newPage();
const logs = [];
page.on('console', (message) => message.type() === 'log' && logs.push(message.text()));
page.on('dialog', (dialog) => dialog.dismiss());

await page.goto(url);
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
await page.getByRole('link', { name: 'Done' }).click();
await page.waitForURL('**/thanks.html');
await page.reload();

await context.tracing.stop({ path });
await browser.close();
console.log(JSON.stringify(logs));
