// What a user of the npm package would write. test_install.py runs it, and checks its types.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { connect, GoldenMismatch, launch, Refused, StepFailed } from 'retake';

const shop = process.env.SHOP ?? '';
const serveArguments = ['--no-sandbox'];
const viewport = { width: 700, height: 200 };

test('a step is checked against its golden', async (t) => {
  const page = await launch(shop, { viewport, steady: true, serveArguments });
  t.after(() => page.close());
  assert.match(page.step?.logs[0].text ?? '', /^2025-01-15T10:00/);
  await assert.rejects(page.check('goldens/shop.png'), /There is no golden/);
  await page.check('goldens/shop.png', { approve: true });

  await page.launch(`${shop}/red`, { viewport, steady: true });
  await assert.rejects(page.check('goldens/shop.png'), (error) => {
    assert.ok(error instanceof GoldenMismatch && existsSync('goldens/shop.difference.png'));
    return error.comparison?.regions.some(({ kind }) => kind === 'recolored');
  });
  const [word, randomNumber] = [{ x: 0, y: 25, width: 100, height: 60 }, { x: 400, y: 0, width: 300, height: 25 }];
  await page.check('goldens/shop.png', { masks: [word, randomNumber] });
  await page.launch(shop, { viewport, steady: true });
  await page.check('goldens/shop.png');
});

test('every action has a method', async (t) => {
  const client = await connect({ serveArguments, picture: { format: 'jpeg' } });
  t.after(() => client.close());
  const storageState = { origins: [{ origin: shop, localStorage: [{ name: 'a', value: 'b' }], indexedDB: [] }] };
  const page = await client.launch(shop, { viewport, colorScheme: 'dark', startTime: '2030-01-02', storageState });
  assert.equal(page.step?.action?.launch?.settings?.startTime?.getUTCFullYear(), 2030);
  /** @type {<T>(answer: Promise<T>, check: (value: T) => void) => Promise<import('retake').Step>} */
  const giving = (answer, check) => answer.then(check).then(() => page.step ?? assert.fail());
  const readBack = async (/** @type {HTMLInputElement} */ input) => [localStorage.a, await input.files?.[0].text()];
  const steps = [
    await page.fill({ role: 'textbox', name: 'Note', within: 'body' }, 'Tea'), await page.type('s'),
    await page.press('End'), await page.expect({ target: { role: 'textbox' }, value: 'Teas' }),
    await page.upload('[type=file]', [{ name: 'a.txt', data: 'abc' }]),
    await page.click({ text: 'Buy' }, { button: 'left', modifiers: ['Shift'], timeoutMs: 60_000 }),
    await page.hover([5, 5]), await page.mouseDown(), await page.mouseUp([6, 6]), await page.drag([5, 90], 'p'),
    await page.wheel(0, 10), await page.scrollDown(), await page.scrollUp(), await page.scrollTo(0, 0),
    await page.wait(100), await page.waitFor({ text: 'Tea' }), await page.resize(600, 200),
    await page.screenshot({ target: 'p' }), await page.tab(),
    await giving(page.outline({ target: 'button' }), (text) => assert.match(text, /button "Buy"/)),
    await giving(page.evaluate(readBack, { target: '[type=file]' }), (value) => assert.deepEqual(value, ['b', 'abc'])),
    await page.network({ mocks: [{ request: '/made-up', body: 'Made up' }] }), await page.navigate('/made-up'),
    await page.back(), await page.forward(), await page.reload(),
    await page.story({ limitMs: 100 }).catch((/** @type {StepFailed} */ error) => error.step),
  ];
  const schema = readFileSync('node_modules/retake/proto/retake/v1/action.proto', 'utf8');
  const kinds = [...schema.split('oneof kind {')[1].split('\n  }')[0].matchAll(/^ +\w+ (\w+) = /gm)]
    .map(([, kind]) => kind.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));
  const byKind = Object.fromEntries(steps.map((step) => [kinds.find((kind) => kind in (step.action ?? {})), step]));
  assert.deepEqual([...Object.keys(byKind), 'launch', 'close'].sort(), kinds.sort());
  assert.deepEqual([byKind.click.logs[0].text, byKind.click.screenshot?.mimeType], ['bought', 'image/jpeg']);
  assert.equal(byKind.navigate.requests[0].bodySize, 'Made up'.length);

  await assert.rejects(page.click('#none'), (e) => e instanceof StepFailed && e.step.error?.kind === 'target_not_found');
  await assert.rejects(page.click([900, 1]), (e) => e instanceof Refused && e.code === 'INVALID_ARGUMENT');
  // @ts-expect-error: a misspelt option.
  await assert.rejects(page.click('p', { buton: 'left' }), /a Click has no "buton"/);
  // @ts-expect-error: no such button.
  await assert.rejects(page.click('p', { button: 'fourth' }), /one of left, middle, right/);
  await assert.rejects(page.wait(1.5), /durationMs must be a whole number/);
  await page.close();

  const again = await client.takeOver(page.sessionId, { step: 2, offline: true });
  assert.equal((await again.callTool('browser_action', { action: 'type', text: '!' })).index, 3);
  await again.close();
  assert.deepEqual((await client.replay(again.sessionId)).steps.map(({ outcome }) => outcome), Array(4).fill('passed'));
  assert.match((await client.inspect(page.sessionId, { request: 1 })).text, /<button onclick/);
  assert.ok((await client.fetch(page.sessionId)).length > 0);
});

test('a service that does not start says why', async () => {
  await assert.rejects(connect({ serveArguments: ['--browser', './no-such-browser'] }), /no-such-browser/);
});
