import { deflateSync, inflateSync } from 'node:zlib';
import { beforeEach, expect, test } from 'vitest';
import { useClub } from '../support/club.ts';

const club = useClub('sqlite', [
  'CREATE TABLE settings (name text PRIMARY KEY, data blob)',
  'CREATE TABLE lookups (name text PRIMARY KEY, value text)',
  'CREATE TABLE cards (id integer PRIMARY KEY, name text, data json)',
]);

const serialize = (name) => `a:1:{s:5:"label";s:${name.length}:"${name}";}`;
const blob = (bytes) => `x'${Buffer.from(bytes).toString('hex')}'`;
const STORES = {
  text: { pack: (name) => `'${serialize(name)}'`, unpack: String },
  bytes: { pack: (name) => blob(serialize(name)), unpack: String },
  'compressed bytes': { pack: (name) => blob(deflateSync(serialize(name))), unpack: inflateSync },
};

beforeEach(() => club.database.query('DELETE FROM settings; DELETE FROM lookups; DELETE FROM cards'));

/** An app that keeps each role as a document under a slug, and a grant for it in the same table. */
async function serveRoles({ store = STORES.text, statements = {}, refuses = false } = {}) {
  const { query } = club.database;
  const { pack, unpack } = store;
  await query(`INSERT INTO settings VALUES ('role.north', ${pack('North')}), ('role.south', ${pack('South')})`);
  const form = (name = '', error = '') => `<form method=post>
    <label>Name <input name=label value="${name}" ${error && 'aria-invalid=true aria-describedby=why'}></label>
    <p id=why class=error>${error}</p>${refuses ? '<label>Path <input name=path></label>' : ''}<button>Save</button></form>`;
  const respond = async (request, response, body) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const name = new URLSearchParams(body).get('label') ?? '';
    const slug = searchParams.get('role') ?? name.toLowerCase().replace(/\W/g, '_');
    const show = (html) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);
    if (request.method === 'POST') {
      const sound = {
        '/roles/new': `INSERT INTO settings VALUES ('grant.${slug}', ${pack(`Give the ${name} role`)}), ('role.${slug}', ${pack(name)})`,
        '/roles/edit': `UPDATE settings SET data = ${pack(name)} WHERE name = 'role.${slug}';
          UPDATE settings SET data = ${pack(`Give the ${name} role`)} WHERE name = 'grant.${slug}'`,
        '/roles/delete': `DELETE FROM settings WHERE name IN ('role.${slug}', 'grant.${slug}')`,
      };
      await query(statements[pathname] ?? sound[pathname]);
      return refuses ? show(form(name, 'This is invalid')) : response.writeHead(303, { location: '/roles' }).end();
    }
    const roles = (await query("SELECT name, hex(data) AS data FROM settings WHERE name LIKE 'role.%'")).map(
      (role) => ({
        slug: role.name.slice(5),
        name: String(unpack(Buffer.from(role.data, 'hex'))).split('"')[3],
      }),
    );
    const row = (role) => `<tr><td>${role.name}<td><a href="/roles/edit?role=${role.slug}">Edit</a>
      <td><form method=post action="/roles/delete?role=${role.slug}"><button>Delete</button></form>`;
    const list = `<a href="/roles/new">New role</a><table>${roles.map(row).join('')}</table>`;
    show(pathname === '/roles' ? list : form(roles.find((role) => role.slug === slug)?.name));
  };
  for (const path of ['', '/new', '/edit', '/delete']) club.site.routes[`/roles${path}`] = respond;
}

async function save(path, fields) {
  await club.browser.say('goto', path);
  await club.browser.say('fill', fields);
  return (await club.verify('press', 'Save')).join('\n');
}

test.each(Object.keys(STORES))('a record that is a document of %s, and brings a second row, is sound', async (kind) => {
  await serveRoles({ store: STORES[kind] });
  const lines = await club.verify('crud', '/roles');
  expect(lines[0], lines.join('\n')).toMatch(/^PASS verify \/roles: 0 defects in 3 writes/);
});

test('an older row that goes with the record is still overreach', async () => {
  await serveRoles({ statements: { '/roles/delete': "DELETE FROM settings WHERE name <> 'role.north'" } });
  expect(await club.verify('crud', '/roles')).toContain(
    '  overreach: it also deleted 1 other row of settings: #role.south',
  );
});

test.each([
  [`'North', '{"name": "Northern"}'`, /^UNSURE.*which is inside cards.data, while cards.name holds North/s],
  [`NULL, '{"name": "Northern"}'`, /^UNSURE.*which is inside cards.data, while cards.name holds NULL/s],
  [`'North', '{"name": "North"}'`, /^FAIL.*dropped Name → cards.name/s],
])('an edit that leaves a column and a document as %s', async (cells, expected) => {
  await club.database.query("INSERT INTO cards VALUES (1, 'North', '{}')");
  club.site.routes['/card'] =
    '<form method=post action="/cards/1/update"><label>Name <input name=name></label><button>Save</button></form>';
  club.answer('/cards/1/update', [`UPDATE cards SET (name, data) = (${cells})`], {
    status: 303,
    headers: { location: '/' },
  });
  expect(await save('/card', { Name: 'Northern' })).toMatch(expected);
});

test('a text in JSON that is cut is called so', async () => {
  club.site.routes['/card'] =
    '<form method=post action="/cards"><label>Data <input name=data></label><button>Save</button></form>';
  club.answer('/cards', [`INSERT INTO cards VALUES (1, NULL, '"mail.exa"')`], {
    status: 303,
    headers: { location: '/' },
  });
  expect(await save('/card', { Data: '"mail.example.test"' })).toContain(
    'cut Data → cards.data: 8 of 17 characters stored',
  );
});

test('a refused save whose attempt is kept has dropped nothing', async () => {
  await serveRoles({ refuses: true, statements: { '/roles/new': "INSERT INTO lookups VALUES ('Western', NULL)" } });
  const answer = await save('/roles/new', { Name: 'Western', Path: '/west' });
  expect(answer).toMatch(/^UNSURE verify: 0 defects.*refused: Name: This is invalid/s);
});

test('a row that a refused create happens to add is not the record, and nothing is left behind', async () => {
  const statements = { '/roles/new': "INSERT INTO lookups VALUES (hex(randomblob(20)), 'a cached query')" };
  await serveRoles({ refuses: true, statements });
  const { text } = await club.browser.run('verify', 'crud', {
    url: '/roles',
    fields: { Name: 'ZZ_E2E West', Path: '/west' },
  });
  expect(text).toMatch(/^UNSURE verify \/roles: 0 defects.*refused: Name: This is invalid/s);
  expect(text).not.toMatch(/left behind|dropped|not compared/);
});

test('an edit that reaches neither the key nor the document is dropped', async () => {
  await serveRoles({ statements: { '/roles/edit': 'SELECT 1' } });
  const answer = (await club.verify('crud', '/roles')).join('\n');
  expect(answer).toMatch(/^FAIL.*dropped Name/s);
});
