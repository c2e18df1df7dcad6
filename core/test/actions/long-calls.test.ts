import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, isolatedEnvironment } from '../../build/mcp-client.ts';
import { servePages } from '../support/browser.ts';
import { connect, tempProject } from '../support/index.ts';

const PLAN = { open: 'New', fields: { Name: 'ZZ_E2E lamp', Note: 'old' }, edit: { Note: 'new' } };
const PATIENT = { launch: true, settle_ms: 30_000, navigation_ms: 120_000 };
const STILL_RUNNING = /^UNSURE crud is still running, after \d+ s\. test result waits for the rest/;

/** A list of records. The reply to the first visit of an edit form is held until `release` is called. */
async function shop({ deletes = true } = {}) {
  const rows = new Map([[1, { name: 'Chair', note: 'oak' }]]);
  let release;
  let reach;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const reached = new Promise((resolve) => {
    reach = resolve;
  });
  const html = (response, body) => response.writeHead(200, { 'content-type': 'text/html' }).end(body);
  const toList = (response) => response.writeHead(303, { location: '/' }).end();
  const form = ({
    name = '',
    note = '',
  } = {}) => `<form method="post"><label>Name <input name="name" value="${name}"></label>
    <label>Note <input name="note" value="${note}"></label><button>Save</button></form>`;
  const formOrSave = ({ method }, response, body) => {
    if (method === 'GET') return html(response, form(rows.get(2)));
    rows.set(2, Object.fromEntries(new URLSearchParams(body)));
    return toList(response);
  };
  const row = ([id, { name, note }]) => `<tr><td>${name}<td>${note}<td><a href="/items/${id}/edit">Edit</a>
    <form method="post" action="/items/${id}/delete"><button>Delete</button></form>`;
  const site = await servePages({
    '/': (_, response) =>
      html(response, `<a href="/new">New</a><table><tr><th>Name<th>Note<th>${[...rows].map(row).join('')}</table>`),
    '/new': formOrSave,
    '/items/2/edit': async (...exchange) => {
      reach();
      await released;
      formOrSave(...exchange);
    },
    '/items/2/delete': (_, response) => {
      if (deletes) rows.delete(2);
      toList(response);
    },
  });
  onTestFinished(() => site.close());
  const project = (browser) =>
    tempProject({
      'webscope.json': {
        project: { base_url: site.url },
        browser: { ...PATIENT, ...browser },
        scripts: { reset: { cmd: [process.execPath, '--version'], writes: true } },
      },
    });
  return { rows, reached, release, project, writes: () => site.received.map(({ path }) => path) };
}

async function serverFor(app, browser) {
  const server = await connect({ cwd: app.project(browser), env: { WEBSCOPE_WRITE: '1' } });
  onTestFinished(() => server.close());
  const send = (action, args = [], options) => server.call('test', { action, args }, options);
  /** Asks again for as long as the answer says to. */
  async function whole(first, options) {
    let answer = await first;
    while (answer.text.includes('result waits for the rest')) answer = await send('result', [], options);
    return answer;
  }
  await whole(send('newtab', ['/']));
  return { ...server, send, whole };
}

test('a check outlasts its call, is left in peace, and gives its verdict to result', async () => {
  const app = await shop();
  const server = await serverFor(app, { check_ms: 1 });
  expect(await server.send('crud', [PLAN])).toEqual({ isError: true, text: expect.stringMatching(STILL_RUNNING) });
  await app.reached;
  const notRun = { isError: true, text: expect.stringMatching(/^Not run: crud is still running/) };
  expect(await server.send('goto', ['/new'])).toEqual(notRun);
  expect(await server.call('run_write', { script: 'reset' })).toEqual(notRun);
  const progress = [];
  const listening = { onprogress: ({ message }) => progress.push(message) };
  const result = server.send('result', [], listening);
  await server.send('help');
  app.release();
  expect((await server.whole(result, listening)).text).toMatch(/^PASS crud/);
  expect(progress).toContainEqual(expect.stringMatching(/^delete: /));
  expect([...app.rows.keys()]).toEqual([1]);
  expect((await server.send('result')).text).toBe('Nothing is running, and no answer is waiting.');
});

test('result ["cancel"] stops a check once it has deleted its record', async () => {
  const app = await shop();
  const server = await serverFor(app, { check_ms: 1 });
  await server.send('crud', [PLAN]);
  await app.reached;
  const result = server.send('result', ['cancel']);
  await server.send('help');
  app.release();
  expect((await server.whole(result)).text).toMatch(/^UNSURE crud.*Cancelled/s);
  expect(app.writes()).toEqual(['/new', '/items/2/delete']);
});

test('a record that a cancelled check could not delete is named to the next call', async () => {
  const app = await shop({ deletes: false });
  const server = await serverFor(app, { check_ms: 600_000 });
  const cancel = new AbortController();
  const cancelled = server.send('crud', [PLAN], { signal: cancel.signal }).catch(() => {});
  await app.reached;
  cancel.abort();
  await cancelled;
  await server.send('help');
  app.release();
  expect((await server.send('state')).text).toContain('crud was stopped and may have left "ZZ_E2E lamp" at /.');
});

test("the server's end lets a check delete its record", async () => {
  const app = await shop();
  const server = await serverFor(app, { check_ms: 1 });
  await server.send('crud', [PLAN]);
  await app.reached;
  process.kill(server.pid, 'SIGTERM');
  app.release();
  await vi.waitUntil(() => server.client.transport === undefined, 100_000);
  expect([...app.rows.keys()]).toEqual([1]);
});

test('the shell waits, and Ctrl-C has the check delete its record', async () => {
  const app = await shop();
  const steps = JSON.stringify([
    ['newtab', '/'],
    ['crud', PLAN],
  ]);
  const options = { cwd: app.project({ check_ms: 1 }), env: isolatedEnvironment(), detached: true };
  const child = spawn(process.execPath, [CLI, 'test', 'steps', steps], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([text(child.stdout), once(child, 'exit')]);
  await app.reached;
  // A terminal signals the whole group.
  process.kill(-child.pid, 'SIGINT');
  await once(child.stderr, 'data');
  app.release();
  const [printed, [code]] = await ended;
  expect(printed).toMatch(/^UNSURE .*Cancelled/s);
  expect(code).toBe(130);
  expect(app.writes()).toEqual(['/new', '/items/2/delete']);
});
