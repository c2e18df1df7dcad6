import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempProject } from '../../../../core/test/support/index.ts';
import { failureOf, newBrowser, refOf, useBrowser } from '../support/library.ts';

const scratch = useBrowser();

test('assertField compares values and attributes, and never shows a password', async () => {
  const page = await scratch.show(`<input id="mail" aria-label="Mail" value="a@b.c" data-state="ok">
    <input type="password" aria-label="Key" value="hunter22"><select aria-label="Size"><option value="m">Medium</select>`);
  const check = (name, ...rest) => scratch.browser.assertField(refOf(page, name), ...rest);
  expect(await check('Mail', 'x')).toEqual({
    pass: false,
    ref: refOf(page, 'Mail'),
    selector: '#mail',
    comparator: 'equals',
    expected: 'x',
    actual: 'a@b.c',
  });
  const passes = [
    check('Mail', '@b', { comparator: 'includes' }),
    check('Mail', '^a.+c$', { comparator: 'regex' }),
    check('Mail', undefined, { comparator: 'not_empty' }),
    check('Mail', 'ok', { attribute: 'data-state' }),
    check('Size', 'Medium'),
    check('Size', 'm'),
  ];
  expect((await Promise.all(passes)).map(({ pass }) => pass)).toEqual(Array(6).fill(true));
  expect(await check('Key', 'hunter22')).toMatchObject({ pass: true, actual: '••••', expected: '••••' });
  expect(await scratch.browser.evaluate('document.querySelector("[type=password]").value')).toBe('••••');
});

test('a pattern that backtracks without end is stopped', async () => {
  const page = await scratch.show(`<input aria-label="A" value="${'a'.repeat(60)}!">`);
  expect(await failureOf(scratch.browser.assertField(refOf(page, 'A'), '^(a+)+$', { comparator: 'regex' }))).toBe(
    'INVALID_PARAM: That regular expression takes too long to match.',
  );
});

test('waitFor waits for what comes and goes, and says what did not', async () => {
  const { browser } = scratch;
  await scratch.show('<p id="busy">Loading</p>');
  await browser.evaluate(
    'void setTimeout(() => { busy.hidden = true; document.body.append("Ready"); location.hash = "done" }, 300)',
  );
  await browser.waitFor({ selector: '#busy', state: 'hidden' });
  expect((await browser.waitFor({ text: 'Ready', urlIncludes: '#done' })).view).toBe('Ready');
  expect(await failureOf(browser.waitFor({ selector: '#busy', state: 'detached', timeoutMs: 50 }))).toBe(
    'WAIT_TIMEOUT: After 50 ms, "#busy" is not detached.',
  );
  expect(await browser.query('p')).toEqual([{ tag: 'p', text: '', selector: '#busy', visible: false }]);
});

test('find ranks controls by their words and their kind', async () => {
  await scratch.show(
    '<a href="/help">Login help</a><button>Log in</button><input placeholder="Email address"><button>Cancel</button>',
  );
  const found = (query) => scratch.browser.find(query).map(({ element }) => element.label || element.text);
  expect(found('login button')).toEqual(['Log in', 'Login help']);
  expect(found('the email field')).toEqual(['Email address']);
  expect(found('checkout button')).toEqual([]);
});

test('the network log is filtered and cleared', async () => {
  const { browser, site } = scratch;
  await scratch.show('Page');
  await browser.evaluate('fetch("/api/items?token=abc").then((reply) => reply.text())');
  const entry = {
    method: 'GET',
    url: `${site.url}/api/items?token=••••`,
    resourceType: 'fetch',
    timestamp: expect.any(Number),
  };
  expect(browser.getNetworkLog({ urlPattern: '*/api/*' })).toEqual([
    { type: 'request', ...entry },
    { type: 'response', status: 200, ...entry },
  ]);
  expect(browser.getNetworkLog({ type: 'response', resourceType: 'Fetch', clear: true })).toHaveLength(1);
  expect(browser.getNetworkLog({ resourceType: 'fetch' })).toEqual([]);
});

test('a batch stops at its first failure, a failed assertion too', async () => {
  const ref = refOf(await scratch.show('<input aria-label="A">'), 'A');
  const run = await scratch.browser.batch([
    { action: 'type', params: { ref, text: 'one' } },
    { action: 'assertField', params: { ref, expected: 'two' } },
    { action: 'type', params: { ref, text: 'never' } },
  ]);
  expect(run).toMatchObject({ completed: 1, total: 3, steps: [{ success: true }, { success: false }] });
  expect((await scratch.browser.snapshot()).view).toBe(`[${ref}:one___]`);
});

test('a replay finds its elements on a page that has changed, and keeps the password out of the export', async () => {
  const { browser, site } = scratch;
  const listing = (...names) =>
    `<input type="password" id="key" aria-label="Key"><table>${names
      .map(
        (name) =>
          `<tr><td>${name}<td><button onclick="fetch('/drop', { method: 'POST', body: '${name} ' + key.value })">Drop</button>`,
      )
      .join('')}</table>`;
  site.routes['/list'] = listing('Ada', 'Bo');
  browser.startRecording();
  const page = await browser.navigate(`${site.url}/list`);
  await browser.type(refOf(page, 'Key'), 'wren-8812');
  await browser.click(Number(/Bo +\[(\d+)/.exec(page.view)[1]));
  browser.stopRecording();
  const recording = browser.exportRecording();
  expect(recording.map(({ action }) => action)).toEqual(['navigate', 'type', 'click']);
  expect(JSON.stringify(recording)).not.toContain('wren');

  site.received.length = 0;
  site.routes['/list'] = listing('Bo', 'Cy', 'Ada');
  expect(await browser.replay(recording)).toMatchObject({ completed: 3 });
  site.routes['/list'] = listing('Ada', 'Cy');
  expect((await browser.replay(recording)).steps[2].error).toBe('The page has no one button "Drop" in the row "Bo".');
  expect(site.received.map(({ body }) => body)).toEqual(['Bo wren-8812']);
  browser.startRecording();
  expect((await browser.replay(recording)).steps[1]).toMatchObject({ code: 'MISSING_PARAM' });
  browser.stopRecording();
});

test('cookies and local storage are saved for their owner alone, and load into another browser', async () => {
  const { browser, site } = scratch;
  const folder = tempProject({ 'notes.txt': 'Mine' });
  const file = join(folder, 'new/state.json');
  site.routes['/who'] = '<script>document.write(document.cookie, " ", localStorage.theme)</script>';
  await browser.navigate(`${site.url}/who`);
  await browser.evaluate('document.cookie = "user=ada"; localStorage.theme = "dark"');
  await browser.navigate(`http://localhost:${site.port}/who`);
  await browser.saveStorageState(file);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    cookies: [
      {
        name: 'user',
        value: 'ada',
        domain: '127.0.0.1',
        path: '/',
        expires: -1,
        httpOnly: false,
        secure: false,
        sameSite: 'Lax',
      },
    ],
    origins: [{ origin: site.url, localStorage: [{ name: 'theme', value: 'dark' }] }],
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await failureOf(browser.saveStorageState(join(folder, 'notes.txt')))).toMatch(/^PATH_REFUSED/);

  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  const second = newBrowser();
  onTestFinished(() => second.close());
  await second.loadStorageState(file);
  expect(await failureOf(second.loadStorageState(join(folder, 'notes.txt')))).toMatch(/not a saved storage state/);
  expect((await second.navigate(`${site.url}/who`)).view).toBe('user=ada dark');
});
