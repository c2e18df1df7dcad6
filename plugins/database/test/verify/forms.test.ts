import { expect, test } from 'vitest';
import { useClub } from '../support/club.ts';

const club = useClub('sqlite', [
  `CREATE TABLE plants (id integer PRIMARY KEY, name text, lower_name text, shelf text, care text, grower_id integer,
    hardy boolean, due_unix integer, password text, lock_version integer)`,
  'CREATE TABLE growers (id integer PRIMARY KEY, name text)',
  'CREATE TABLE plant_revisions (id integer PRIMARY KEY, name text, shelf text)',
  'CREATE TABLE change_logs (id integer PRIMARY KEY, revision_log text)',
  'CREATE TABLE audits (id integer PRIMARY KEY, payload text)',
  "INSERT INTO growers VALUES (7, 'Kit')",
]);

const FIELDS = `<label>Title <input name=title></label> <label>Shelf <input name=shelf></label>
  <label>Grower <select name=grower><option value="">Nobody<option value=7>Kit</select></label>
  <label>Hardy <input type=checkbox name=hardy value=y></label> <label>Due <input type=date name=due></label>
  <label>Password <input type=password name=password1></label> <label>Repeat password <input type=password name=password2></label>
  <input type=hidden name=lock_version value=1><input type=hidden name=form_key value=k3y-0f-th3-f0rm>`;
const PLAIN = `<form role=search><label>Find <input name=q></label></form><form method=post action=/save>${FIELDS}<button>Save</button></form>`;
const HASH = `$2y$12$${'a'.repeat(53)}`;
const redirect = { status: 303, headers: { location: '/' } };

/** A page whose script turns the form's values, `v`, into a body. */
const scripted = (body, before = '') => `<form>${FIELDS}<button>Save</button></form><script>
  const send = (path, body) => fetch(path, { method: 'POST', body });
  document.forms[0].onsubmit = async (event) => {
    event.preventDefault();
    const v = Object.fromEntries(new FormData(event.target));
    ${before}
    send('/save', ${body});
  }</script>`;

async function save(page, values, statements, reply) {
  club.site.routes['/form'] = page;
  club.answer('/save', statements, reply);
  await club.browser.say('goto', '/form');
  await club.browser.say('fill', values);
  return club.verify('press', 'Save');
}

const findings = (lines) => [lines[0].split(' ')[0], ...lines.slice(3).map((line) => line.trim())];

test('what an earlier call entered is found under other names and in other encodings', async () => {
  const values = {
    Find: 'roses',
    Title: 'Fern',
    Grower: 'Kit',
    Hardy: true,
    Due: '2025-06-30',
    Password: 'open sesame',
    'Repeat password': 'open sesame',
  };
  const insert = `INSERT INTO plants VALUES (1, 'Fern', 'fern', NULL, NULL, 7, 1, 1751327999, '${HASH}', 2)`;
  expect(await save(PLAIN, values, [insert], redirect)).toEqual([
    'PASS verify: 0 defects in 1 write, 5 values compared',
    'POST /save 303',
    '  plants added #1',
    '  note: Password hashed',
  ]);
});

test('a copy in another column or in a log does not excuse a value that was cut or lost', async () => {
  const statements = [
    "INSERT INTO plants (name, lower_name) VALUES ('Maidenh', 'maidenhair')",
    `INSERT INTO audits (payload) VALUES ('{"title": "Maidenhair", "shelf": "North wall"}')`,
  ];
  const values = { Title: 'Maidenhair', Shelf: 'North wall', Grower: 'Kit', Password: 'open sesame' };
  expect(findings(await save(PLAIN, values, statements, redirect))).toEqual([
    'FAIL',
    'cut Title → plants.name: 7 of 10 characters stored',
    'dropped Shelf → plants.shelf: entered North wall',
    'dropped Grower → plants.grower_id: entered Kit',
    'dropped Password → plants.password: it did not change',
  ]);
});

test.for([
  [
    "a component's state",
    "JSON.stringify({ components: [{ snapshot: JSON.stringify({ data: v }), calls: ['save'] }] })",
  ],
  ['GraphQL', "JSON.stringify({ query: 'mutation ($input: In) { add(input: $input) }', variables: { input: v } })"],
  ['a Blob', 'new Blob([JSON.stringify(v)])'],
  ['bytes that cannot be read', 'btoa(JSON.stringify(v)).split("").reverse().join("")'],
])('the body may be %s', async ([, body]) => {
  const values = { Title: 'Hosta', Shelf: 'B4' };
  const insert = (shelf) => [`INSERT INTO plants (name, shelf) VALUES ('Hosta', ${shelf})`];
  expect(findings(await save(scripted(body), values, insert("'B4'")))).toEqual(['PASS']);
  expect(findings(await save(scripted(body), values, insert('NULL')))).toEqual([
    'FAIL',
    'dropped Shelf → plants.shelf: entered B4',
  ]);
});

test('words that a column of numbers does not take prove no defect', async () => {
  const page =
    '<form method=post action=/save><input name=name aria-label=Name><input name=lock_version aria-label=Lock><button>Save</button>';
  const lines = await save(
    page,
    { Name: 'Aster', Lock: 'firm' },
    ["INSERT INTO plants (name) VALUES ('Aster')"],
    redirect,
  );
  expect(findings(lines)).toEqual(['UNSURE', expect.stringContaining('the column takes only numbers')]);
});

test('a value that the page never sent is told from one that the server dropped', async () => {
  const page = scripted('JSON.stringify({ title: v.title })');
  const insert = ["INSERT INTO plants (name) VALUES ('Aster')"];
  expect(findings(await save(page, { Title: 'Aster', Shelf: 'Cellar' }, insert))).toEqual([
    'FAIL',
    'dropped Shelf → plants.shelf: entered Cellar; the page never sent it',
  ]);
});

test('a write that carries none of the values is not the save', async () => {
  club.answer('/beacon', [], { status: 403 });
  const page = scripted('JSON.stringify(v)', "await send('/beacon', 'clicked');");
  const lines = await save(page, { Title: 'Tulip' }, ["INSERT INTO plants (name) VALUES ('Tulip')"]);
  expect(lines.slice(0, 2)).toEqual(['PASS verify: 0 defects in 1 write, 2 values compared', 'POST /save 200']);
});

test('the values outlast a native question', async () => {
  const page = scripted('JSON.stringify(v)', "if (!confirm('Sure?')) return;");
  await save(page, { Title: 'Peony', Shelf: 'Porch' }, ["INSERT INTO plants (name) VALUES ('Peony')"]);
  expect(findings(await club.verify('press', 'OK'))).toEqual(['FAIL', 'dropped Shelf → plants.shelf: entered Porch']);
});

test('an edit that empties a column which it did not touch has wiped it', async () => {
  await club.database.query("INSERT INTO plants (id, name, care) VALUES (90, 'Ivy', 'Water weekly')");
  const update = ["UPDATE plants SET shelf = 'Attic', care = NULL WHERE id = 90"];
  expect(findings(await save(PLAIN, { Shelf: 'Attic' }, update, redirect))).toEqual([
    'FAIL',
    'wiped plants.care: it held Water weekly, and the edit did not touch it',
  ]);
});

test('a form that comes back with a list of errors was refused, and an error page after a save fails', async () => {
  const body = PLAIN.replace('action=/save>', 'action=/save><ul style="color: red"><li>That title is taken</li></ul>');
  const sentBack = { headers: { 'content-type': 'text/html' }, body };
  expect(findings(await save(PLAIN, { Title: 'Fern' }, [], sentBack))).toEqual([
    'UNSURE',
    'refused: That title is taken',
  ]);

  club.answer('/broken', [], { status: 500, headers: { 'content-type': 'text/html' }, body: 'Server Error' });
  const insert = ["INSERT INTO plants (name) VALUES ('Yucca')"];
  const lines = await save(PLAIN, { Title: 'Yucca' }, insert, { status: 303, headers: { location: '/broken' } });
  expect(findings(lines)).toEqual(['FAIL', 'error page after the save: GET /broken 500']);
});

test('a field that calls the server as it changes has not lost its value', async () => {
  club.answer('/live', []);
  const page = `${scripted('JSON.stringify(v)')}<script>oninput = ({ target }) => send('/live', JSON.stringify({ [target.name]: target.value }))</script>`;
  await save(page, { Title: 'Sedum' }, ["INSERT INTO plants (name) VALUES ('Sedum')"]);
  club.answer('/save', ["UPDATE plants SET shelf = 'Roof' WHERE name = 'Sedum'"]);
  expect((await club.verify('steps', ['fill', { Shelf: 'Roof' }], ['press', 'Save']))[0]).toMatch(/^PASS/);
});

test("a field in a wrapper is the record's own, and only its log message belongs in a revision", async () => {
  const page = `<form method=post action=/save><label>Name <input name="name[0][value]"></label>
    <label>Shelf <input name="shelf[0][value]"></label>
    <label>Log message <input name="revision_log[0][value]"></label><button>Save</button></form>`;
  const statements = [
    "INSERT INTO plants (name) VALUES ('Bracken')",
    "INSERT INTO plant_revisions (name, shelf) VALUES ('Bracken', 'North wall')",
    "INSERT INTO change_logs (revision_log) VALUES ('Moved it')",
  ];
  expect(
    findings(
      await save(
        page,
        { Name: 'Bracken', Shelf: 'North wall', 'Log message': 'Moved it outside' },
        statements,
        redirect,
      ),
    ),
  ).toEqual([
    'FAIL',
    'dropped Shelf → plants.shelf: entered North wall',
    'cut Log message → change_logs.revision_log: 8 of 16 characters stored',
  ]);
});
