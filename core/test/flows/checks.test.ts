// Plugins' checks in flows, on a real database.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { conclude, definePlugin } from 'webscope/plugin';
import { drive, servePages } from '../support/browser.ts';
import { tempProject, writeFiles } from '../support/index.ts';
import { flowText, PATIENT, withPlaywright } from './support.ts';

const usual = { drops: false, button: 'Save', status: 200, signedOut: false };
const file = join(tempProject(), 'garden.db');
const db = new Database(file);
const seen = [];
let garden;
let site;
let tab;

const checks = definePlugin({
  name: 'checks',
  apiVersion: 1,
  actions: {
    budget: {
      description: 'Looks around, then counts the steps of an action',
      check: true,
      async run({ runAction }, [most, action, ...args]) {
        await runAction('expect', ['Plants']);
        let steps = 0;
        const answer = await runAction(action, args, { afterStep: () => void steps++ });
        seen.push({ most, action, steps });
        return answer.isError ? answer : conclude(steps > most ? 'FAIL' : 'PASS', `${steps} steps`);
      },
    },
    plant: {
      description: 'Drives the form itself',
      check: true,
      run: ({ runAction }, [Name]) =>
        runAction('steps', [
          ['fill', { Name }],
          ['press', 'Save'],
        ]),
    },
  },
});

beforeAll(async () => {
  db.exec('create table plants (id integer primary key, name varchar(50), shelf varchar(50))');
  const html = { 'content-type': 'text/html' };
  site = await servePages({
    '/': (_, response) =>
      response.writeHead(garden.status, html).end(`<h1>Plants</h1><form method="post" action="/plants">
        <label>Name <input name="name"></label><label>Shelf <input name="shelf"></label><button>${garden.button}</button></form>`),
    '/login': '<label>Password <input type="password"></label><button>Sign in</button>',
    '/plants': (_, response, body) => {
      if (garden.signedOut) return response.writeHead(302, { location: '/login' }).end();
      if (body.includes('Lost')) return response.writeHead(302, { location: '/' }).end();
      const sent = new URLSearchParams(body);
      db.prepare('insert into plants (name, shelf) values (?, ?)').run(
        sent.get('name'),
        garden.drops ? null : sent.get('shelf'),
      );
      response.writeHead(302, { location: '/' }).end();
    },
  });
  garden = usual;
  const database = { garden: `sqlite:${file}` };
  tab = await drive(site.url, { browser: { ...PATIENT, settle_ms: 1500 }, plugins: [checks], project: { database } });
  await tab.say('newtab', '/');
  await tab.say('record', 'start', 'add');
  await tab.say(
    'verify',
    { connection: 'garden' },
    'steps',
    ['fill', { Name: 'Fern', Shelf: 'B4' }],
    ['press', 'Save'],
  );
  await tab.say('record', 'stop');
});
beforeEach(() => {
  garden = usual;
});
afterAll(async () => {
  await tab?.close();
  await site?.close();
  db.close();
});

const saving = { action: 'press', args: ['Save'], caused: { requests: ['POST /plants 302', 'GET / 200'] } };
const flowOf = (name) => JSON.parse(flowText(tab.root, name));

test('the steps are kept inside the check, in a format that 0.1.0 refuses', () => {
  const steps = [{ action: 'fill', args: [{ Name: 'Fern', Shelf: 'B4' }], caused: {} }, saving];
  expect(flowOf('add')).toEqual({
    format: 2,
    env: [],
    steps: [
      { action: 'newtab', args: ['/'], caused: { url: '/' } },
      { action: 'verify', args: [{ connection: 'garden' }], caused: {}, steps },
    ],
  });
});

test.each([
  [{}, 'PASS', /^PASS replay add: 3 steps$/],
  [{ drops: true }, 'FAIL', /^FAIL replay add at steps 2 to 3 of 3: verify fill Name, Shelf; press "Save"\n.*dropped/s],
  [{ button: 'Go' }, 'UNSURE', /^UNSURE replay add at step 3 of 3: press "Save"\nNo target "Save"/],
  [{ signedOut: true }, 'UNSURE', /^UNSURE replay add at step 3 of 3: .*landed on a login page/s],
  [{ status: 404 }, 'FAIL', /^FAIL replay add at step 1 of 3: newtab/],
])('with %o, replay is %s', async (change, verdict, text) => {
  garden = { ...usual, ...change };
  expect(await tab.run('replay', 'add')).toMatchObject({ verdict, text: expect.stringMatching(text) });
});

test('an expect that passes does not excuse a save that stored nothing', async () => {
  const saves = ['Kept', 'Lost'].flatMap((Name) => [
    ['fill', { Name }],
    ['press', 'Save'],
  ]);
  expect(await tab.run('verify', { connection: 'garden' }, 'steps', ...saves, ['expect', 'Plants'])).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^\w+ verify: .* in 2 writes.*steps: 5 steps done/s),
  });
});

test('its spec runs the steps, and says that the check is not made', async () => {
  const caveat = 'The steps under verify are there without it';
  expect(await tab.say('export', 'add')).toContain(caveat);
  expect(readFileSync(join(tab.root, '.webscope/playwright/add.spec.mjs'), 'utf8')).toContain(caveat);
  site.received.length = 0;
  expect(await withPlaywright(tab.root)('add')).toBe('passed');
  expect(site.received).toEqual([{ method: 'POST', path: '/plants', body: 'name=Fern&shelf=B4' }]);
});

test('checks nest, keep their options, and hold a recording that starts inside them', async () => {
  await tab.say(
    'budget',
    5,
    'steps',
    ['record', 'start', 'nested'],
    ['budget', 1, 'press', 'Save'],
    ['record', 'stop'],
  );
  expect(flowOf('nested').steps[1]).toMatchObject({
    args: [5],
    steps: [{ action: 'budget', args: [1], steps: [saving] }],
  });
  seen.length = 0;
  expect(await tab.say('replay', 'nested')).toBe('PASS replay nested: 2 steps');
  expect(seen).toEqual([
    { most: 1, action: 'press', steps: 1 },
    { most: 5, action: 'budget', steps: 1 },
  ]);
});

test('a check that drives the page itself is one step, and runs again', async () => {
  await tab.say('steps', ['record', 'start', 'whole'], ['plant', 'Moss'], ['record', 'stop']);
  expect(flowOf('whole').steps.map(({ action, args }) => [action, ...args])).toEqual([
    ['newtab', '/'],
    ['plant', 'Moss'],
  ]);
  site.received.length = 0;
  expect(await tab.say('replay', 'whole')).toBe('PASS replay whole: 2 steps');
  expect(site.received.map(({ body }) => body)).toEqual(['name=Moss&shelf=']);
});

test('a step that worked stays under a check that failed', async () => {
  await tab.say('record', 'start', 'failing');
  await tab.run('budget', 0, 'press', 'Save');
  expect(await tab.say('record', 'stop')).toContain('budget did not pass');
  expect((await tab.run('replay', 'failing')).verdict).toBe('FAIL');
});

test('a flow whose check is not loaded does not run without it', async () => {
  writeFiles(tab.root, { '.webscope/flows/lost.json': flowText(tab.root, 'add').replace('verify', 'gone') });
  expect(await tab.run('replay', 'lost')).toMatchObject({
    verdict: 'UNSURE',
    text: expect.stringContaining('Nothing was done: "gone"'),
  });
});

test('a crud replays under verify, which sees a neighbour harmed where the screen does not', async () => {
  db.exec(
    "create table pots (id integer primary key, name varchar(50), size int); insert into pots values (1, 'Clay', 3)",
  );
  const show = (response, html) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);
  const form = (action, name = '') =>
    `<form method="post" action="${action}"><label>Name <input name="name" value="${name}"></label><button>Save</button></form>`;
  const rowOf = ({ id, name }) =>
    `<tr><td>${name}<td><a href="/pots/${id}">Edit</a><form method="post" action="/pots/${id}/delete"><button>Delete</button></form>`;
  const write = (response, sql, ...values) => {
    db.prepare(sql).run(values);
    response.writeHead(303, { location: '/pots' }).end();
  };
  const nameIn = (body) => new URLSearchParams(body).get('name');
  Object.assign(site.routes, {
    '/pots': (_, response, body) =>
      body
        ? write(response, 'insert into pots (name) values (?)', nameIn(body))
        : show(
            response,
            `<a href="/pots/new">New pot</a><table><tr><th>Name<th>Actions${db.prepare('select * from pots').all().map(rowOf).join('')}</table>`,
          ),
    '/pots/new': form('/pots'),
    '/pots/2': (_, response, body) =>
      body
        ? write(response, 'update pots set name = ? where id = 2', nameIn(body))
        : show(response, form('/pots/2', db.prepare('select name from pots where id = 2').get().name)),
    '/pots/2/delete': (_, response) => write(response, 'delete from pots where id = ?', 2),
  });
  const cycle = { open: 'New pot', fields: { Name: 'ZZ_E2E Tin' }, edit: { Name: 'ZZ_E2E Zinc' } };
  await tab.say(
    'steps',
    ['goto', '/pots'],
    ['record', 'start', 'pots'],
    ['verify', { connection: 'garden' }, 'crud', cycle],
    ['record', 'stop'],
  );
  expect(await tab.say('replay', 'pots')).toBe('PASS replay pots: 2 steps');
  db.exec('create trigger harm after delete on pots begin update pots set size = null; end');
  expect((await tab.run('replay', 'pots')).text).toMatch(/^FAIL replay pots at step 2 of 2: verify crud .*overreach/s);
});
