// What may vary between a recording and a later run, which replay and an exported spec must judge alike.
import { expect, onTestFinished, test } from 'vitest';
import laravel from '../../../plugin-laravel/src/index.ts';
import { shop } from '../checks/shop.ts';
import { drive, servePages } from '../support/browser.ts';
import { flowText, PATIENT, withPlaywright } from './support.ts';

async function open(serve, plugins = []) {
  const site = await servePages(new Proxy({}, { get: () => serve }));
  const tab = await drive(site.url, { browser: { ...PATIENT, settle_ms: 1500 }, plugins });
  onTestFinished(async () => {
    await tab.close();
    await site.close();
  });
  return tab;
}

test("a list's status line may change with its rows, in a new tab and in a check", { timeout: 300_000 }, async () => {
  const counting = (total) =>
    shop({
      bottom: `<p role="status"></p><script>onload = () => ([...document.querySelectorAll('[role=status]')].pop().textContent = 'Showing 1 to 2 of ${total}')</script>`,
    });
  let app = counting(12);
  const tab = await open((...request) => app.serve(...request));
  await tab.say('steps', ['record', 'start', 'items'], ['crud', '/items'], ['record', 'stop']);
  expect(flowText(tab.root, 'items')).toContain('Showing 1 to 2 of 12');
  await tab.say('export', 'items');
  app = counting(31);
  expect(await tab.say('replay', 'items')).toBe('PASS replay items: 2 steps');
  expect(await withPlaywright(tab.root)('items')).toBe('passed');
});

test('in a check, what a page posts as it loads may come and go, unless it fails', { timeout: 300_000 }, async () => {
  const posting = (path) => shop({ bottom: `<script>fetch('${path}', { method: 'POST' })</script>` });
  let app = posting('/tips');
  const tab = await open((request, response, body) =>
    /^\/(tips|badges)/.test(request.url) ? response.end() : app.serve(request, response, body),
  );
  await tab.say('newtab', '/items');
  await tab.say('steps', ['record', 'start', 'items'], ['crud', {}], ['record', 'stop'], ['export', 'items']);
  app = posting('/badges');
  expect(await tab.say('replay', 'items')).toBe('PASS replay items: 2 steps');
  expect(await withPlaywright(tab.root)('items')).toBe('passed');
  app = posting('/broken');
  expect((await tab.run('replay', 'items')).text).toMatch(/^(FAIL|UNSURE).*POST \/broken 500/s);
});

test('a check that has no moves does not expect what a page once posted as it loaded', async () => {
  let script = "fetch('/tips', { method: 'POST' })";
  const serve = (_, response) =>
    response.setHeader('content-type', 'text/html').end(`<h1>Home</h1><script>${script}</script>`);
  const loads = {
    description: 'Loads the page again',
    check: true,
    run: ({ runAction }) =>
      runAction('steps', [
        ['goto', '/'],
        ['expect', 'Home'],
      ]),
  };
  const tab = await open(serve, [{ name: 'checks', apiVersion: 1, actions: { loads } }]);
  await tab.say('newtab', '/');
  await tab.say('steps', ['record', 'start', 'home'], ['loads'], ['record', 'stop']);
  script = '';
  expect(await tab.say('replay', 'home')).toBe('PASS replay home: 2 steps');
});

test("another machine's Livewire address is no difference, and its errors are", { timeout: 300_000 }, async () => {
  let [key, status] = ['bf7b6433', 200];
  const serve = ({ method }, response) =>
    response
      .writeHead(method === 'POST' ? status : 200, { 'content-type': 'text/html' })
      .end(`<button onclick="fetch('/livewire-${key}/update', { method: 'POST' })">Save</button>`);
  const tab = await open(serve, [{ name: 'wire', apiVersion: 1, requests: laravel.requests }]);
  await tab.say('steps', ['record', 'start', 'save'], ['newtab', '/'], ['press', 'Save'], ['record', 'stop']);
  expect(JSON.parse(flowText(tab.root, 'save'))).toMatchObject({
    format: 1,
    steps: [{}, { caused: { requests: ['POST /livewire-bf7b6433/update 200'] } }],
  });
  await tab.say('export', 'save');
  key = '0a1b2c3d';
  expect(await tab.say('replay', 'save')).toBe('PASS replay save: 2 steps');
  expect(await withPlaywright(tab.root)('save')).toBe('passed');
  status = 500;
  expect((await tab.run('replay', 'save')).text).toContain(
    'expected POST /livewire-{key}/update 200, got POST /livewire-0a1b2c3d/update 500',
  );
});
