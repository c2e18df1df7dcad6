import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage();
const valid = { Name: 'ZZ_E2E One', City: 'Lima' };
const lines = async (...call) => (await page.run(...call)).text.split('\n');
const values = () => page.say('evaluate', '[...document.querySelectorAll("input")].map((box) => box.value).join("|")');
const fields = (name, city) =>
  `<label>Name <input name="name" required value="${name}"></label><label>City <input name="city" required value="${city}"></label>`;
const sending = (method, address, more = '') =>
  `fetch('${address}', { method: '${method}', body: new URLSearchParams(new FormData(document.forms[0])) })${more}`;
const form = (inside, script = sending('POST', '/save')) =>
  `<form novalidate onsubmit="event.preventDefault(); ${script}">${inside}<button>Save</button></form>`;
const untried = (because) =>
  expect.stringContaining(`the server was not tried, since this may be a real record (${because})`);

describe("a real record's form", () => {
  test.each([
    ['a script', form(fields('Anvil', 'Oslo'))],
    [
      'the browser',
      `<form novalidate method="post" action="/save">${fields('Anvil', 'Oslo')}<button>Save</button></form>`,
    ],
    ['each keystroke', form(fields('Anvil', 'Oslo')).replace('<form', `<form oninput="${sending('POST', '/save')}"`)],
  ])('sent by %s reaches no server, and gets its values back', async (_, html) => {
    await page.show(html);
    expect(await lines('testRequired', valid)).toEqual([
      'UNSURE testRequired 2 fields',
      '? Name: the form lets it go empty, and POST /save was held',
      '? City: the form lets it go empty, and POST /save was held',
      untried('it shows "Anvil"'),
    ]);
    expect(await values()).toContain('Anvil|Oslo');
    expect(page.sent()).toEqual([]);
  });

  test('that saves by GET is held too', async () => {
    await page.show(`<form action="/save">${fields('Anvil', 'Oslo')}<button>Save</button></form>`);
    expect((await lines('emptySubmit'))[0]).toBe('emptySubmit: 0 field errors, GET /save?name=Anvil&city=Oslo held');
  });

  test('is not made a test record by the prefix in a later field', async () => {
    await page.show(form(fields('Anvil', 'ZZ_E2E town')));
    expect((await lines('emptySubmit')).at(-1)).toEqual(untried('it shows "Anvil"'));
  });

  test('passes on what the form itself refuses', async () => {
    await page.show(form(fields('Anvil', 'Oslo')).replace(' novalidate', ''));
    expect((await lines('testRequired', valid)).map((line) => line.split(',')[0])).toEqual([
      'PASS testRequired 2 fields',
      'Name: refused by the form',
      'City: refused by the form',
    ]);
    expect(await values()).toContain('Anvil|Oslo');
  });

  test('a button that the held save left disabled proves nothing', async () => {
    await page.show(form(fields('Anvil', 'Oslo'), `event.submitter.disabled = true; ${sending('POST', '/save')}`));
    await page.say('emptySubmit');
    expect((await page.run('testRequired', valid)).text).toMatch(/^UNSURE .*disabled with every value given too/s);
  });

  test('a button that waits for the fields does', async () => {
    const waits = '<form oninput="this.lastChild.disabled = !this.checkValidity()"';
    await page.show(form(fields('Anvil', 'Oslo')).replace('<form', waits));
    expect(await lines('testRequired', valid)).toEqual([
      'PASS testRequired 2 fields',
      'Name: the button is disabled',
      'City: the button is disabled',
    ]);
  });

  test('is loaded again when typing cannot put a field back', async () => {
    await page.show(
      form('<div contenteditable role="textbox" aria-label="Story" aria-required="true">A <b>bold</b> one</div>'),
    );
    expect(await lines('testRequired', { Story: 'ZZ_E2E' })).toContain(
      'the page was loaded again, since Story could not be put back',
    );
    expect(await page.say('evaluate', 'document.querySelector("b").textContent')).toContain('bold');
  });

  test.each([
    ['cleared', { Name: '', City: '' }],
    ['given the test prefix', valid],
  ])('stays a real one after its fields were %s', async (_, typed) => {
    await page.show(form(fields('Anvil', 'Oslo')));
    await page.say('fill', typed);
    const told = await lines('emptySubmit');
    expect([told[0], told.at(-1)]).toEqual([
      'emptySubmit: 0 field errors, POST /save held',
      untried('it shows "Anvil"'),
    ]);
    expect(page.sent()).toEqual([]);
  });

  test.each([
    ['PATCH', '/me', ''],
    ['POST', '/items/7', ''],
    ['POST', '/items/7/update/', ''],
    ['POST', '/items/0b1f6a52-59c4-4d0e-9d0a-6f1c2b3d4e5f', ''],
    ['POST', '/save?_method=PUT', ''],
    ['POST', '/save', '<input type="hidden" name="id" value="7">'],
  ])('shows by %s %s %s, though it is blank', async (method, address, hidden) => {
    await page.show(form(fields('', '') + hidden, sending(method, address)));
    expect((await lines('emptySubmit')).at(-1)).toEqual(untried('its request names a record'));
    expect(page.sent()).toEqual([]);
  });
});

test("a test record's form reaches the server", async () => {
  await page.show(form(fields('ZZ_E2E Old', 'Oslo'), sending('PUT', '/items/7')));
  expect(await lines('testRequired', valid, null, 'City')).toEqual([
    'FAIL testRequired 1 field',
    '✗ City: accepted empty (PUT /items/7 200)',
    'left: the test record "ZZ_E2E Old", changed, with "ZZ_E2E One": purge on its list removes it',
  ]);
});

describe("a new record's form", () => {
  const ledger = () => readdirSync(join(page.root, '.webscope/ledger')).filter((name) => name.endsWith('.json'));

  test('that the server refuses passes, and leaves nothing in the ledger', async () => {
    const html = (error) =>
      `<form novalidate method="post" action="/projects/3/tasks">${['Name', 'City']
        .map(
          (name) =>
            `<div><label>${name} <input name="${name}" required></label>${error === name ? '<p class="error">Needed</p>' : ''}</div>`,
        )
        .join('')}<button>Save</button></form>`;
    page.site.routes['/projects/3/tasks'] = (_, response, body) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(html(body.startsWith('Name=&') ? 'Name' : 'City'));
    await page.show(html());
    expect(await lines('testRequired', valid)).toEqual([
      'PASS testRequired 2 fields',
      'Name: refused by the server, "Needed"',
      'City: refused by the server, "Needed"',
    ]);
    expect(ledger()).toEqual([]);
  });

  test('that is accepted names what was left', async () => {
    page.site.routes['/items'] = (_, response) => response.writeHead(201).end('{"id": 26}');
    const html = form(fields('', ''), sending('POST', '/items', '.then((reply) => reply.text())'));
    await page.show(html);
    expect((await lines('emptySubmit')).at(-1)).toBe(
      'left: a new record, id 26, with no values: purge cannot tell it from a real one, so delete it yourself',
    );
    await page.show(html);
    expect(await lines('testRequired', valid, null, 'City')).toEqual([
      'FAIL testRequired 1 field',
      '✗ City: accepted empty (POST /items 201)',
      'left: a new record, id 26, with "ZZ_E2E One": purge on its list removes it',
      expect.stringContaining('left behind: "ZZ_E2E One"'),
    ]);
    expect(ledger()).toHaveLength(1);
  });
});
