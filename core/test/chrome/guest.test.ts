import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../src/browser/chrome/connection.ts';
import { launchChrome } from '../../src/browser/chrome/launch.ts';
import { drive, servePages } from '../support/browser.ts';
import { connect, tempProject } from '../support/index.ts';

vi.mock('node:dns/promises', () => ({ lookup: async () => [{ address: '203.0.113.9' }] }));

let chrome;
let user;
let site;

beforeAll(async () => {
  site = await servePages({
    '/app/': `<title>App</title><a href="/private">Leave</a><button onclick="fetch('/app/save', { method: 'POST' })">Save</button>
      <button onclick="for (;;);">Freeze</button><button onclick="requestAnimationFrame(() => fetch('/app/drawn'))">Draw</button>`,
    '/private': '<title>My bank</title><p role="alert">Balance</p>',
  });
  chrome = await launchChrome(process.env.WEBSCOPE_CHROME);
  user = await Connection.open(chrome.socketUrl);
});

afterAll(async () => {
  await user.close();
  await chrome.close();
  await site.close();
});

/** A server that finds the user's Chrome running. */
async function guest(env = { WEBSCOPE_CDP: `http://${new URL(chrome.socketUrl).host}` }, manifest = {}) {
  const cwd = tempProject({ 'webscope.json': { project: { base_url: `${site.url}/app/` }, ...manifest } });
  const server = await connect({ cwd, env });
  onTestFinished(() => server.close());
  return { ...server, test: (action, ...args) => server.call('test', { action, args }) };
}

const targets = async () => (await user.browser.send('Target.getTargets', { filter: [{ type: 'page' }] })).targetInfos;

async function userOpens(path) {
  const { targetId } = await user.browser.send('Target.createTarget', { url: site.url + path });
  onTestFinished(() => user.browser.post('Target.closeTarget', { targetId }));
  await vi.waitUntil(
    async () => (await targets()).some((tab) => tab.targetId === targetId && /^(App|My bank)$/.test(tab.title)),
    60_000,
  );
  return { targetId, id: targetId.slice(0, 5).toLowerCase() };
}

async function sessionOf({ targetId }) {
  return user.session((await user.browser.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
}

test("tabs outside the app are neither named nor touched, and the user's own is never closed", async () => {
  const [own, bank] = [await userOpens('/app/'), await userOpens('/private')];
  const server = await guest();
  expect((await server.test('tabs')).text).toBe(`1 tab, and 1 outside the app\n${own.id} /app/ "App"`);
  for (const tab of [bank.id, 'private']) {
    expect((await server.call('test', { action: 'state', tab })).text).toMatch(/^No tab of the app is/);
  }
  expect((await server.test('newtab', `${site.url}/private`)).text).toMatch(/is outside the app/);
  // The bank's tab is in front, so this one draws only because it is told that it has the focus.
  expect((await server.test('press', 'Draw')).text).toBe('pressed "Draw": GET /app/drawn 200');
  expect(await server.test('closetab')).toEqual({
    text: `Tab ${own.id} was not opened by this server, so it stays open.`,
    isError: true,
  });
  const left = await server.test('steps', ['press', 'Leave'], ['read']);
  expect(left).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^UNSURE at step 1 .*now at \/private\n.*is outside the app/s),
  });
  expect(left.text).not.toMatch(/bank|Balance/);
  await expect
    .poll(async () => (await targets()).map(({ attached }) => attached), { timeout: 30_000 })
    .toEqual([false, false]);
  await server.close();
  expect(await targets()).toHaveLength(2);
});

test('interception and focus are put back after a failure and after a cancelled call', async () => {
  const tab = await sessionOf(await userOpens('/app/'));
  await userOpens('/private');
  const server = await guest();
  const expression = `fetch('/app/save').then(({ status }) => [status, document.visibilityState])`;
  const probe = async () =>
    (await tab.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true })).result.value;
  const untouched = await probe();
  expect((await server.test('simulate', '/app/save', 500, 'expect', { text: 'Never', timeout: 0 })).isError).toBe(true);
  await expect.poll(probe, { timeout: 30_000 }).toEqual(untouched);

  const cancel = new AbortController();
  const args = ['/app/save', 500, 'wait', { text: 'Never', timeout: 50_000 }];
  const call = server.call('test', { action: 'simulate', args }, { signal: cancel.signal });
  await expect.poll(probe, { timeout: 30_000 }).toEqual([500, 'visible']);
  cancel.abort();
  await expect(call).rejects.toThrow();
  await expect.poll(probe, { timeout: 20_000 }).toEqual(untouched);
  expect((await server.test('press', 'Save')).text).toBe('pressed "Save": POST /app/save 200');
});

test("the user's cookies are not used against another machine", async () => {
  const tab = await drive(`http://staging.example.test`, { env: { WEBSCOPE_CDP: chrome.socketUrl } });
  onTestFinished(tab.close);
  expect((await tab.run('newtab')).text).toMatch(/^staging.example.test is not this machine.*allow_remote/);
  expect(await tab.say('tabs')).toMatch(/^0 tabs/);
});

test('two servers share one Chrome, one of them through its profile folder', async () => {
  const servers = [await guest(), await guest({ WEBSCOPE_CHROME_PROFILE: chrome.profile })];
  const [first, second] = await Promise.all(servers.map((server) => server.test('newtab')));
  const answers = await Promise.all([
    servers[0].test('simulate', '/app/save', 403, 'press', 'Save'),
    servers[1].test('press', 'Save'),
  ]);
  expect(answers.map(({ text }) => text)).toEqual([
    'pressed "Save": POST /app/save 403 (simulated); no message shown',
    'pressed "Save": POST /app/save 200',
  ]);
  const idOf = ({ text }) => text.split(' ')[0];
  expect((await servers[0].call('test', { action: 'state', tab: idOf(second) })).text).toBe(second.text);
  expect((await servers[0].test('closetab')).text).toBe(`closed ${idOf(first)}`);
  await servers[0].close();
  expect((await servers[1].test('steps', ['press', 'Save'], ['closetab'])).isError).toBe(false);
});

test('a hung page and a crashed tab each give a clear error, and the next call works', async () => {
  const own = await userOpens('/app/');
  const server = await guest();
  expect(await server.test('press', 'Freeze')).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^The page hung for 12 s/),
  });
  expect((await server.test('press', 'Save')).text).toBe('pressed "Save": POST /app/save 200');
  (await sessionOf(own)).post('Page.crash');
  await expect
    .poll(() => server.test('state'), { timeout: 60_000 })
    .toEqual({ text: `Tab ${own.id} crashed. "goto" loads it again.`, isError: true });
  expect((await server.test('goto', '/app/')).text).toMatch(/buttons: Save/);
  expect((await server.test('press', 'Save')).text).toBe('pressed "Save": POST /app/save 200');
});
