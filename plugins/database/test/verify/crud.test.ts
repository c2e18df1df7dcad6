import { beforeEach, expect, test } from 'vitest';
import { useClub } from '../support/club.ts';

const club = useClub('sqlite', [
  'CREATE TABLE pages (id integer PRIMARY KEY AUTOINCREMENT, title text, position integer, numchild integer)',
  'CREATE TABLE articles (page_id integer PRIMARY KEY REFERENCES pages ON DELETE CASCADE, code text)',
  'CREATE TABLE terms (tid integer PRIMARY KEY)',
  'CREATE TABLE term_texts (tid integer, language text, name text, PRIMARY KEY (tid, language))',
  'CREATE TABLE bins (code text PRIMARY KEY)',
  'CREATE TABLE cache_render (cid text PRIMARY KEY, data text)',
  'CREATE TABLE moves (stock_id integer REFERENCES stocks)',
  'CREATE TABLE stocks (id integer PRIMARY KEY, amount integer, is_default integer)',
  'CREATE TABLE users (id integer PRIMARY KEY, title text, role text, updated_at integer)',
  'CREATE TABLE revisions (id integer PRIMARY KEY, page_id integer, content text)',
]);

const reversed = (text) => [...(text ?? '')].reverse().join('');
const form = (action, { title = '', code = '' } = {}) => `<form method=post action="${action}">
  <label>Title <input name=title value="${title}"></label> <label>Code <input name=code value="${reversed(code)}"></label>
  <button>Save</button></form>`;

/** A sound app whose record spans two tables, and that stores its code backwards. */
beforeEach(async () => {
  const { query } = club.database;
  await query(`DROP TRIGGER IF EXISTS planted; DELETE FROM articles; DELETE FROM pages; DELETE FROM sqlite_sequence;
    INSERT INTO pages VALUES (1, 'Home', 0, 0), (2, 'About', 1, 0); INSERT INTO articles (page_id, code) VALUES (1, 'one'), (2, 'two')`);
  const page = (render) => async (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(await render());
  const write = (statements) => async (_request, response, body) => {
    await query(statements(Object.fromEntries(new URLSearchParams(body))));
    response.writeHead(303, { location: '/pages' }).end();
  };
  const revise = (values) => `INSERT INTO revisions (page_id, content) VALUES (3, '${JSON.stringify(values)}')`;
  const row = ({ id, title }) => `<tr><td>${title}<td><a href="/pages/${id}/edit">Edit</a>
    <td><form method=post action="/pages/${id}/delete"><button>Delete</button></form>`;
  Object.assign(club.site.routes, {
    '/pages': page(
      async () =>
        `<a href="/pages/new">New page</a><table>${(await query('SELECT * FROM pages')).map(row).join('')}</table>`,
    ),
    '/pages/new': page(() => form('/pages/create')),
    '/pages/3/edit': page(async () =>
      form('/pages/3/update', (await query('SELECT * FROM pages JOIN articles ON page_id = id WHERE id = 3'))[0]),
    ),
    '/pages/create': write(
      (
        values,
      ) => `UPDATE pages SET position = position + 1, numchild = 1; INSERT INTO pages VALUES (NULL, '${values.title}', 0, 0);
        INSERT INTO articles (page_id, code) SELECT id, '${reversed(values.code)}' FROM pages WHERE id = 3; ${revise(values)}`,
    ),
    '/pages/3/update': write(
      (values) => `UPDATE articles SET code = '${reversed(values.code)}' WHERE page_id = 3; ${revise(values)}`,
    ),
    '/pages/3/delete': write(() => 'DELETE FROM pages WHERE id = 3'),
  });
  await club.browser.say('goto', '/pages');
});

const crud = () =>
  club.verify('crud', { open: 'New page', fields: { Title: 'ZZ_E2E News', Code: 'alpha' }, edit: { Code: 'gamma' } });

test("what a form's page posts as it loads is not taken for a record", async () => {
  const ping = `<script>fetch('/ping', { method: 'POST', body: new URLSearchParams({ code: 'pages/new' }) })</script>`;
  club.site.routes['/pages/new'] = form('/pages/create') + ping;
  club.answer('/ping', ["INSERT INTO bins VALUES ('a cached path')"]);
  expect((await crud())[0]).toMatch(/^PASS/);
  await club.database.query('DELETE FROM bins');
});

test('a cache is not the table that an address names', async () => {
  await club.database.query("INSERT INTO cache_render VALUES ('menu', 'old'), ('footer', 'old')");
  club.site.routes['/tabs'] =
    `<button onclick="fetch('/render', { method: 'POST', body: new URLSearchParams({ data: 'the page tabs' }) })">Show</button>`;
  club.answer('/render', [
    "UPDATE cache_render SET data = 'new'",
    "INSERT INTO cache_render VALUES ('tabs', 'the page tabs')",
  ]);
  await club.browser.say('goto', '/tabs');
  const answer = (await club.verify('press', 'Show')).join('\n');
  expect(answer).toContain('cache_render');
  expect(answer).not.toContain('overreach');
});

test('a value that crud made up for an optional field, and that no column takes, is no defect', async () => {
  club.site.routes['/pages/new'] = form('/pages/create').replace(
    '<button>',
    '<label>Copy from <input name=copy></label><button>',
  );
  const answer = await club.verify('crud', { open: 'New page' });
  expect(answer[0], answer.join('\n')).toMatch(/^UNSURE verify: 0 defects/);
  expect(answer.join('\n')).toContain('not found Copy from');
});

test('an edit of a key that is typed in leaves one record, and harms none', async () => {
  const { query } = club.database;
  await query("INSERT INTO bins VALUES ('North'), ('South')");
  const respond = async (request, response, body) => {
    const asked = new URL(request.url, 'http://localhost').searchParams;
    const [old, code] = [asked.get('bin') ?? '', new URLSearchParams(body).get('code')];
    if (request.method === 'POST') {
      const saving = old
        ? `UPDATE bins SET code = '${code}' WHERE code = '${old}'`
        : `INSERT INTO bins VALUES ('${code}')`;
      await query(code ? saving : `DELETE FROM bins WHERE code = '${old}'`);
      return response.writeHead(303, { location: '/bins' }).end();
    }
    const row = (bin) => `<tr><td>${bin.code}<td><a href="/bin?bin=${bin.code}">Edit</a>
      <td><form method=post action="/bin?bin=${bin.code}"><button>Delete</button></form>`;
    const list = `<a href="/bin">New bin</a><table>${(await query('SELECT * FROM bins')).map(row).join('')}</table>`;
    const one = `<form method=post><label>Code <input name=code value="${old}"></label><button>Save</button></form>`;
    response.writeHead(200, { 'content-type': 'text/html' }).end(request.url === '/bins' ? list : one);
  };
  Object.assign(club.site.routes, { '/bins': respond, '/bin': respond });
  expect((await club.verify('crud', '/bins'))[0]).toBe('PASS verify /bins: 0 defects in 3 writes, 2 values compared');
  expect(await query('SELECT code FROM bins')).toEqual([{ code: 'North' }, { code: 'South' }]);
});

test('each address is judged by its own rows, and a sound one costs a line', async () => {
  const plan = { fields: { Title: 'ZZ_E2E News', Code: 'alpha' }, edit: { Code: 'gamma' } };
  club.site.routes['/empty'] = '<h1>Nothing to create here</h1>';
  const lines = await club.verify('crud', '/empty', { url: '/pages', ...plan });
  expect(lines.filter((line) => !line.startsWith('  '))).toEqual([
    'UNSURE crud 1 of 2 screens sound',
    expect.stringMatching(/^UNSURE verify \/empty: .*nothing was written$/),
    'PASS verify /pages: 0 defects in 3 writes, 4 values compared',
  ]);
});

test('a value that the reopened form shows as entered is only encoded, and order and counters may follow', async () => {
  const lines = await crud();
  expect(lines[0]).toBe('PASS verify: 0 defects in 3 writes, 4 values compared');
  expect(lines).toContain('  note: Code stored as ahpla');
});

test.for([
  [
    'AFTER INSERT ON articles',
    'UPDATE articles SET code = NULL WHERE page_id = 3',
    'dropped Code → articles.code: entered alpha',
  ],
  [
    'AFTER INSERT ON pages',
    "UPDATE pages SET title = 'ZZ_E' WHERE id = 3",
    'cut Title → pages.title: 4 of 11 characters stored',
  ],
  [
    'BEFORE INSERT ON pages',
    'SELECT RAISE(IGNORE)',
    'dropped the whole record: the app took it, and only revisions holds its values',
  ],
  [
    'BEFORE INSERT ON pages',
    'UPDATE pages SET title = NEW.title WHERE id = 2; SELECT RAISE(IGNORE)',
    'overreach: the create added no row, and overwrote pages #2',
  ],
  [
    'AFTER UPDATE ON articles',
    'UPDATE articles SET code = NEW.code WHERE page_id = 1',
    'overreach: it also changed 1 other row of articles: #1 (code)',
  ],
  [
    'BEFORE DELETE ON pages',
    'SELECT RAISE(IGNORE)',
    'kept pages #3: the delete was accepted, and the row is still there',
  ],
])('%s, %s fails', async ([when, statement, finding]) => {
  await club.database.query(`CREATE TRIGGER planted ${when} BEGIN ${statement}; END`);
  const lines = await crud();
  expect(lines).toContain(`  ${finding}`);
  expect(lines[0]).toMatch(/^FAIL /);
});

test('a delete that takes only the lower half of an inherited record has kept it', async () => {
  const { query } = club.database;
  await query('ALTER TABLE articles ADD COLUMN intro text');
  const show = (html) => async (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(await html());
  const write = (statements) => async (_request, response) => {
    await query(statements);
    response.writeHead(303, { location: '/pages' }).end();
  };
  const withIntro = (action, values) =>
    form(action, values).replace(
      '<button>',
      `<label>Intro <input name=intro value="${values?.intro ?? ''}"></label><button>`,
    );
  const joined = () => query('SELECT * FROM pages JOIN articles ON page_id = id');
  const row = ({ id, title }) => `<tr><td>${title}<td><a href="/pages/${id}/edit">Edit</a>
    <td><form method=post action="/pages/${id}/delete"><button>Delete</button></form>`;
  Object.assign(club.site.routes, {
    '/pages': show(async () => `<a href="/pages/new">New page</a><table>${(await joined()).map(row).join('')}</table>`),
    '/pages/new': show(() => withIntro('/articles/create')),
    '/pages/3/edit': show(async () => withIntro('/pages/3/update', (await joined())[2])),
    '/articles/create': write(
      "INSERT INTO pages VALUES (3, 'ZZ_E2E News', 2, 0); INSERT INTO articles VALUES (3, 'level', 'Read on')",
    ),
    '/pages/3/update': write("UPDATE articles SET code = 'rotor' WHERE page_id = 3"),
    '/pages/3/delete': write('DELETE FROM articles WHERE page_id = 3'),
  });
  const fields = { Title: 'ZZ_E2E News', Code: 'level', Intro: 'Read on' };
  const lines = await club.verify('crud', { open: 'New page', fields, edit: { Code: 'rotor' } });
  expect(lines).toContain('  kept pages #3: the delete was accepted, and the row is still there');
});

// Last, since it leaves its marker in the ledger, which each later answer would name.
test('a refused create is not judged by the row of the user whose visit it notes', async () => {
  await club.database.query("INSERT INTO users VALUES (1, 'Admin', 'Administrator', 1)");
  club.site.routes['/pages/new'] = `<label>Title <input id=named></label><label>Role <input id=part></label>
    <button onclick="fetch('/users', { method: 'POST', body: new URLSearchParams({ title: named.value, role: part.value }) })
      .then(() => (said.textContent = 'That cannot be saved'))">Save</button><p id=said role=alert></p>`;
  club.answer('/users', ['UPDATE users SET updated_at = updated_at + 1']);
  const answer = await club.verify('crud', {
    open: 'New page',
    fields: { Title: 'ZZ_E2E News', Role: 'Administrator' },
  });
  expect(answer[0], answer.join('\n')).toMatch(/^UNSURE verify: 0 defects/);
});

test.each([
  ['UPDATE stocks SET amount = amount - 1', 'UPDATE stocks SET amount = amount + 1', /^PASS(?!.*still changed)/s],
  ['UPDATE stocks SET amount = 4', '', /^PASS.*; still changed at the end: stocks #1 \(amount\)\n/],
  ['UPDATE stocks SET is_default = 0', '', /^UNSURE.*stocks #1 \(is_default\) lost a flag to the test record/s],
  ['SELECT 1', 'DELETE FROM stocks', /^UNSURE.*stocks #1 went with the test record/s],
])('what the delete does not undo is named: %s; %s', async (onCreate, onDelete, expected) => {
  const { query } = club.database;
  await query(`DELETE FROM stocks; INSERT INTO stocks VALUES (1, 5, 1);
    CREATE TRIGGER made AFTER INSERT ON pages BEGIN ${onCreate}; END;
    CREATE TRIGGER planted AFTER DELETE ON pages BEGIN ${onDelete || 'SELECT 1'}; END`);
  const answer = await crud().finally(() => query('DROP TRIGGER made'));
  expect(answer.join('\n')).toMatch(expected);
});

// A kept record stays in the ledger too.
test.each([
  ['tid = 3', '/3/delete', /^PASS/],
  ['tid = 0', '/3/en/delete', /^UNSURE.*kept terms #3, which was added with the record/s],
  ['tid = 0', '/3/delete', /^FAIL.*kept terms #3: the delete was accepted/s],
  ['tid > 1', '/3/delete', /^FAIL.*overreach: it also deleted 1 other row of terms: #2/s],
])(
  'a record in two tables with no foreign key is one record: deleting terms where %s by %s',
  async (where, deletion, expected) => {
    const { query } = club.database;
    await query(`DELETE FROM terms; DELETE FROM term_texts;
    INSERT INTO terms VALUES (1), (2); INSERT INTO term_texts VALUES (1, 'en', 'North'), (2, 'en', 'South')`);
    const respond = async (request, response, body) => {
      const name = new URLSearchParams(body).get('name');
      const statements = {
        '/terms/new': `INSERT INTO terms VALUES (3); INSERT INTO term_texts VALUES (3, 'en', '${name}')`,
        '/terms/3': `UPDATE term_texts SET name = '${name}' WHERE tid = 3`,
        [`/terms${deletion}`]: `DELETE FROM term_texts WHERE tid = 3; DELETE FROM terms WHERE ${where}`,
      };
      if (request.method === 'POST') {
        await query(statements[request.url]);
        return response.writeHead(303, { location: '/terms' }).end();
      }
      const terms = await query('SELECT * FROM term_texts');
      const row = (term) => `<tr><td>${term.name}<td><a href="/terms/${term.tid}">Edit</a>
      <td><form method=post action="/terms${deletion.replace('3', term.tid)}"><button>Delete</button></form>`;
      const list = `<a href="/terms/new">New term</a><table>${terms.map(row).join('')}</table>`;
      const one = `<form method=post><label>Name <input name=name value="${terms[2]?.name ?? ''}"></label><button>Save</button></form>`;
      response.writeHead(200, { 'content-type': 'text/html' }).end(request.url === '/terms' ? list : one);
    };
    for (const path of ['', '/new', '/3', deletion]) club.site.routes[`/terms${path}`] = respond;
    expect((await club.verify('crud', '/terms')).join('\n')).toMatch(expected);
  },
);

test('an altered value is no encoding, though the edit of another field then sends it back as it is', async () => {
  const { query } = club.database;
  club.answer('/pages/3/update', ["UPDATE pages SET title = 'ZZ_E2E Later' WHERE id = 3"], {
    status: 303,
    headers: { location: '/pages' },
  });
  await query(
    "CREATE TRIGGER planted AFTER INSERT ON articles BEGIN UPDATE articles SET code = 'other' WHERE page_id = 3; END",
  );
  const answer = await club.verify('crud', {
    open: 'New page',
    fields: { Title: 'ZZ_E2E News', Code: 'alpha' },
    edit: { Title: 'ZZ_E2E Later' },
  });
  expect(answer.join('\n')).toContain('altered Code → articles.code: entered alpha, stored other');
});

test.each(['DELETE FROM revisions', "UPDATE revisions SET content = 'withdrawn'"])(
  "a delete that is addressed to a part of the record is no proof that the record's own fails: %s",
  async (statement) => {
    const row =
      '<tr><td>ZZ_E2E News<td><a href="/pages/3/edit">Edit</a><td><form method=post action="/revisions/delete"><button>Delete</button></form>';
    const list = club.site.routes['/pages'];
    club.site.routes['/pages'] = async (request, response) => {
      if ((await club.database.query('SELECT * FROM pages WHERE id = 3')).length === 0) return list(request, response);
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<a href="/pages/new">New page</a><table>${row}</table>`);
    };
    club.answer('/revisions/delete', [statement], { status: 303, headers: { location: '/pages' } });
    expect((await crud()).join('\n')).toMatch(
      /^UNSURE.*the delete was one of revisions #\d+, so pages #3 is still there/s,
    );
  },
);
