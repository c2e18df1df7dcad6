import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { drive, servePages } from '../support/browser.ts';
import { writeFiles } from '../support/index.ts';
import { flowText, PATIENT, withPlaywright } from './support.ts';

const ODD = `a'"\`\${process.exit(3)}</script>\\ é`;
const usual = { id: 7, status: 201, notice: 'Saved note', people: ['Ann', 'Bo'], wrap: 'div', extra: '', sends: true };
let shop;
let server;
let tab;
let playwright;

const page = () => `<h1>Notes</h1><${shop.wrap}>
  <label for="t${shop.id}">Title</label><input id="t${shop.id}">
  <label>Clave <input type="password" id="p"></label>
  <button onclick="save()">Save</button></${shop.wrap}><p role="status" id="said"></p>
  <table><tr><th>Name<th>Actions</tr>${shop.people
    .map((name, at) => `<tr><td>${name}<td><button onclick="drop(${shop.id + at}, '${name}')">Drop</button></tr>`)
    .join('')}</table>
  <script>
    async function save() {
      const body = JSON.stringify({ title: t${shop.id}.value, code: p.value });
      const reply = ${shop.sends} && await fetch('/api/notes', { method: 'POST', body });
      ${shop.extra}
      said.textContent = reply.ok ? '${shop.notice} ' + (await reply.json()).id : 'Could not save';
    }
    const drop = (id, name) => confirm('Sure?') && fetch('/api/people/' + id, { method: 'DELETE', body: name });
  </script>`;

const reader = definePlugin({
  name: 'reader',
  apiVersion: 1,
  actions: {
    saved: { description: 'Saved flows', run: async (context) => JSON.stringify(await context.flows()) },
    wrap: { description: 'Wraps', run: (context, [action, ...args]) => context.runAction(action, args) },
  },
});

beforeAll(async () => {
  shop = usual;
  server = await servePages({
    '/notes': (_, response) => response.setHeader('content-type', 'text/html; charset=utf-8').end(page()),
    '/api/notes': (_, response) => response.writeHead(shop.status).end(JSON.stringify({ id: shop.id })),
  });
  tab = await drive(server.url, { browser: PATIENT, plugins: [reader] });
  playwright = withPlaywright(tab.root);
  await tab.say('newtab', '/notes');
  await tab.say('record', 'start', 'note');
  await tab.say('fill', { Title: ODD, Clave: 'hunter two' });
  await tab.say('state');
  await tab.run('expect', { text: 'Not there', timeout: 1 });
  await tab.say('wrap', 'press', 'Save');
  const [, ref] = /Bo.*?\[(\d+)/.exec(await tab.say('view'));
  await tab.say('steps', ['press', `[${ref}]`], ['press', 'OK']);
  await tab.say('simulate', 'POST /api/notes', 500, 'press', 'Save');
  expect(await tab.say('record', 'stop')).toBe(
    'saved 6 steps in .webscope/flows/note.json. replay runs it.\nleft out: 1 step that failed\nFor later runs, set FLOW_CLAVE and list that in allowed_env.',
  );
});
beforeEach(() => {
  shop = usual;
  server.received.length = 0;
});
afterAll(async () => {
  await tab?.close();
  await server?.close();
});

const changed = { ...usual, id: 40, people: ['Bo', 'Cy', 'Ann'], wrap: 'section' };
const sentWhenChanged = [
  { method: 'POST', path: '/api/notes', body: JSON.stringify({ title: ODD, code: 'hunter two' }) },
  { method: 'DELETE', path: '/api/people/40', body: 'Bo' },
];

test('a flow is by label, with what each step caused and no password', () => {
  expect(JSON.parse(flowText(tab.root, 'note'))).toEqual({
    format: 1,
    env: ['FLOW_CLAVE'],
    steps: [
      { action: 'newtab', args: ['/notes'], caused: { url: '/notes' } },
      { action: 'fill', args: [{ Title: ODD, Clave: 'env:FLOW_CLAVE' }], caused: {} },
      { action: 'press', args: ['Save'], caused: { requests: ['POST /api/notes 201'], notices: ['Saved note {id}'] } },
      { action: 'row', args: ['Bo', 'Drop'], caused: { dialogs: ['Sure?'] } },
      { action: 'press', args: ['OK'], caused: { requests: ['DELETE /api/people/{id} 200'] } },
      {
        action: 'press',
        args: ['Save'],
        simulate: [{ request: 'POST /api/notes', status: 500 }],
        caused: { requests: ['POST /api/notes 500'], notices: ['Could not save'] },
      },
    ],
  });
  expect(readdirSync(join(tab.root, '.webscope/flows'))).toEqual(['note.json']);
});

test('plugins read what it reaches', async () => {
  const requests = [
    { method: 'POST', path: '/api/notes', status: 201 },
    { method: 'DELETE', path: '/api/people/{id}', status: 200 },
  ];
  expect(JSON.parse(await tab.say('saved'))).toEqual({
    flows: [{ name: 'note', file: '.webscope/flows/note.json', screens: ['/notes'], requests }],
    gaps: [],
  });
});

test('it survives other ids, markup and row order, and closes its tab', async () => {
  shop = changed;
  expect(await tab.say('replay', 'note')).toBe('PASS replay note: 6 steps');
  expect(server.received).toEqual(sentWhenChanged);
  expect(await tab.say('tabs')).toMatch(/^1 tab\b/);
});

test.each([
  [{ status: 200 }, ['expected POST /api/notes 201, got POST /api/notes 200']],
  [{ notice: 'Queued note' }, ['expected notice "Saved note {id}", got notice "Queued note 7"']],
  [{ extra: "await fetch('/api/mail', { method: 'POST' });" }, ['unexpected POST /api/mail 200']],
  [
    { sends: false },
    ['expected POST /api/notes 201, got none', 'expected notice "Saved note {id}", got notice "Could not save"'],
  ],
])('it fails at the step that differs: %o', async (change, faults) => {
  shop = { ...usual, ...change };
  expect(await tab.run('replay', 'note')).toEqual({
    isError: true,
    verdict: 'FAIL',
    text: ['FAIL replay note at step 3 of 6: press "Save"', ...faults].join('\n'),
  });
});

test('its spec passes with text kept as text, and fails on another status', async () => {
  const env = { FLOW_CLAVE: 'hunter two' };
  await tab.say('export', 'note');
  expect(readFileSync(join(tab.root, '.webscope/playwright/note.spec.mjs'), 'utf8')).not.toContain('hunter');
  shop = changed;
  expect(await playwright('note', env)).toBe('passed');
  expect(server.received).toEqual(sentWhenChanged);
  shop = { ...usual, status: 200 };
  expect(await playwright('note', env)).toContain('expected POST /api/notes 201, got POST /api/notes 200');
});

test('a BOM, CRLF, a comment and other letter case change nothing', async () => {
  const text = flowText(tab.root, 'note').replace('env:FLOW_CLAVE', '').replace('"FLOW_CLAVE"', '');
  writeFileSync(join(tab.root, '.webscope/flows/Windows.JSON'), `\uFEFF// ours\r\n${text.replaceAll('\n', '\r\n')}`);
  expect(await tab.say('replay', 'windows')).toBe('PASS replay windows: 6 steps');
});

test.each([
  ['{"format": 1, "ste', 'bad.json is damaged'],
  ['null', 'bad.json is damaged'],
  ['{"format": 1, "steps": [{"action": "press"}]}', 'the first step must be newtab'],
  ['{"format": 3}', 'has format 3, and this Webscope reads up to format 2. Update Webscope.'],
  ['{"format": 1, "steps": [{"action": "newtab"}, {"action": "replay"}]}', /Nothing was \w+: .*"replay"/],
])('a bad file is refused: %s', async (text, message) => {
  writeFiles(tab.root, { '.webscope/flows/bad.json': text });
  for (const action of ['replay', 'export'])
    expect(await tab.run(action, 'bad')).toMatchObject({ isError: true, text: expect.stringMatching(message) });
});

test.each(['../up', '/tmp/x', 'a\\b', '..', 'x'.repeat(61)])('the name %s is refused', async (name) => {
  for (const call of [['record', 'start'], ['replay'], ['export']])
    expect(await tab.run(...call, name)).toMatchObject({
      isError: true,
      text: expect.stringContaining("A flow's name"),
    });
});

test('an empty recording replaces nothing', async () => {
  const before = flowText(tab.root, 'note');
  await tab.say('record', 'start', 'note', 'replace');
  expect((await tab.run('replay', 'note')).text).toContain('note is being recorded');
  expect((await tab.run('record', 'stop')).text).toBe('The recording has ended with no step, so note was not saved.');
  expect(flowText(tab.root, 'note')).toBe(before);
});

test('a flow is replaced only when that was asked, and only as it was then', async () => {
  const steps = [
    ['goto', '/notes'],
    ['record', 'stop'],
  ];
  await tab.say('steps', ['record', 'start', 'twice'], ...steps);
  expect((await tab.run('record', 'start', 'TWICE')).text).toContain('the flow TWICE exists');
  await tab.say('steps', ['record', 'start', 'twice', 'replace'], ['key', 'Tab'], ...steps);
  expect(flowText(tab.root, 'twice')).toContain('Tab');

  await tab.say('record', 'start', 'twice', 'replace');
  writeFiles(tab.root, { '.webscope/flows/twice.json': 'pulled meanwhile' });
  expect((await tab.run('steps', ...steps)).text).toContain('Not saved yet');
  expect(await tab.say('record', 'stop', 'thrice')).toContain('thrice.json');
  expect(flowText(tab.root, 'twice')).toBe('pulled meanwhile');
});

test('a row button that was pressed by its position is kept by its row', async () => {
  await tab.say('goto', '/notes');
  await tab.say('record', 'start', 'position');
  await tab.say('steps', ['press', 'Drop#2'], ['press', 'Cancel']);
  await tab.say('record', 'stop');
  expect(JSON.parse(flowText(tab.root, 'position')).steps[1]).toMatchObject({ action: 'row', args: ['Bo', 'Drop'] });
});

test('a password given as a number is not saved', async () => {
  await tab.say('steps', ['goto', '/notes'], ['record', 'start', 'pin'], ['fill', { Title: 12, Clave: 987654 }]);
  await tab.say('record', 'stop');
  expect(JSON.parse(flowText(tab.root, 'pin')).steps[1].args).toEqual([{ Title: 12, Clave: 'env:FLOW_CLAVE' }]);
});
