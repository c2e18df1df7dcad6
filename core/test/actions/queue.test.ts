import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { servePages } from '../support/browser.ts';
import { connect, tempProject } from '../support/index.ts';
import { packSource } from '../support/packs.ts';

const form = (name) =>
  `<label>Name <input id="n"></label><button onclick="fetch('/api/${name}', { method: 'POST', body: n.value })">Save</button>`;
// It takes hold of the tab, and heeds no signal.
const hang = `actions: { hang: { description: 'Never ends', async run({ page, progress }) {
  await page.url(); progress('hanging'); await new Promise(() => {}); } } }`;

let site;
let server;
const send = (action, ...args) => server.call('test', { action, args });
const saved = () => site.received.map(({ path, body }) => `${path} ${body}`);

beforeAll(async () => {
  site = await servePages({ '/old': form('old'), '/new': form('new'), '/cut': (request) => request.destroy() });
  const browser = { launch: true, check_ms: 1, settle_ms: 1500, navigation_ms: 5000 };
  const manifest = { plugins: ['./hang'], project: { base_url: site.url }, browser };
  server = await connect({
    cwd: tempProject({ 'webscope.json': manifest, 'hang/index.ts': packSource('hang', hang) }),
  });
  await send('newtab', '/old');
});
beforeEach(() => {
  site.received.length = 0;
});
afterAll(async () => {
  await server?.close();
  await site?.close();
});

test('calls sent together run in that order, in the tab that it implies', async () => {
  const calls = [
    ['newtab', '/new'],
    ['fill', { Name: 'Kit' }],
    ['press', 'Save'],
    ['closetab'],
    ['fill', { Name: 'Ada' }],
    ['press', 'Save'],
  ];
  const answers = await Promise.all(calls.map((call) => send(...call)));
  expect(answers.filter(({ isError }) => isError)).toEqual([]);
  expect(saved()).toEqual(['/api/new Kit', '/api/old Ada']);
});

test('calls sent with a newtab that fails do not land in the tab before', async () => {
  const answers = await Promise.all([send('newtab', '/cut'), send('fill', { Name: 'Kit' }), send('press', 'Save')]);
  const notRun = { isError: true, text: expect.stringMatching(/^Not run: the newtab sent before it failed/) };
  expect(answers.slice(1)).toEqual([notRun, notRun]);
  expect(saved()).toEqual([]);
  expect((await send('state')).isError).toBe(false);
});

test('a cancelled call gives way, and one cancelled while it waits never runs', async () => {
  const cancel = new AbortController();
  const options = { signal: cancel.signal };
  const cancelled = Promise.allSettled([
    server.call('test', { action: 'hang' }, { ...options, onprogress: () => cancel.abort() }),
    server.call('test', { action: 'press', args: ['Save'] }, options),
  ]);
  expect((await send('state')).text).toContain('/old');
  await cancelled;
  expect(saved()).toEqual([]);
});

test('a call that hangs is ended for the one that waits', async () => {
  expect(await Promise.all([send('hang'), send('state')])).toEqual([
    { isError: true, text: 'Cancelled.\nhang did nothing for 11 s while another call waited.' },
    { isError: false, text: expect.stringContaining('/old') },
  ]);
});
