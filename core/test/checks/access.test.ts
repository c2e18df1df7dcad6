// access on an app whose authorization each test chooses. Every test ends with the app's data as it began.
import { expect, onTestFinished, test } from 'vitest';
import { drive, servePages } from '../support/browser.ts';
import { office, ROLES } from './office.ts';

const { boss, clerk, guest } = ROLES;

async function open(options, logins = { boss, clerk }) {
  const app = office(options);
  const site = await servePages(new Proxy({}, { get: () => app.serve }));
  const tab = await drive(site.url, { project: { logins, database: 'sqlite:empty.db' }, files: { 'empty.db': '' } });
  onTestFinished(async () => {
    await tab.close();
    await site.close();
  });
  async function lines(...call) {
    const { text } = await tab.run(...call);
    expect(app.isAsSeeded(), text).toBe(true);
    return text
      .replace(/\ntest records: .*/, '')
      .replace(/zq[a-z]{4}/g, '*')
      .split('\n');
  }
  return { ...tab, lines, site };
}

test('a sound app passes from an address alone', async () => {
  const { say } = await open();
  expect((await say('access', '/notes')).split('\n')).toEqual([
    'PASS access /notes as boss; signed out, clerk refused',
    'caller|read|edit|delete',
    'signed out|no 302|no 302|no 302',
    'clerk|no 403|no 403|no 403',
    expect.stringMatching(/^test records: "ZZ_E2E_zq\w+", "ZZ_E2E_zq\w+"$/),
  ]);
  expect(await say('tabs')).toMatch(/^0 tabs/);
});

test('a flow of it goes red for a new hole', async () => {
  let isOpen = false;
  const { lines, say } = await open(
    { may: (user, deed) => user === 'boss' || (isOpen && deed === 'delete') },
    { boss },
  );
  await say('record', 'start', 'notes');
  await say('access', '/notes');
  await say('record', 'stop');
  isOpen = true;
  expect((await lines('replay', 'notes')).join('\n')).toMatch(
    /^FAIL.*✗ signed out can delete it: POST \/notes\/\d+\/delete 302/s,
  );
  await expect(say('export', 'notes')).rejects.toThrow(/access/);
});

test('writes behind a 302 are seen, past a lock counter and after an earlier caller has deleted', async () => {
  const may = (user, deed) => user === 'boss' || (user && deed !== 'read');
  const { lines } = await open({ may, refuse: 'login' }, { clerk, guest, boss });
  expect(await lines('access', '/notes', { deny: { clerk: 'delete', guest: ['read', 'edit'] } })).toEqual([
    'FAIL access /notes as boss; clerk can edit, delete; guest can edit, delete',
    'caller|read|edit|delete',
    'signed out|no 302|no 302|no 302',
    'clerk|no 302|yes 302|yes 302',
    'guest|no 302|yes 302|yes 302',
    '✗ clerk can delete it: POST /notes/4/delete 302 to /notes',
    '✗ guest can edit it: POST /notes/3 302 to /notes',
  ]);
});

test('a sign-in page with status 200 is a refusal, and a record with only a name is renamed', async () => {
  const may = (user, deed) => user === 'boss' || deed === 'edit';
  const { lines } = await open({ may, refuse: 'page', hasBody: false }, { boss });
  expect(await lines('access', '/notes')).toEqual([
    'FAIL access /notes as boss; signed out can edit',
    'caller|read|edit|delete',
    'signed out|no 200|yes 302|no 200',
    '✗ signed out can edit it: POST /notes/3 302 to /notes',
  ]);
});

test("a refusal that may only be of another form's token is UNSURE", async () => {
  const { lines } = await open({ may: (user, deed) => user === 'boss' || deed === 'edit', perForm: true });
  const answer = await lines('access', '/notes', { deny: ['clerk'] });
  expect(answer.slice(0, 4)).toEqual([
    'UNSURE access /notes as boss',
    'caller|read|edit|delete',
    'signed out|no 302|? 403|? 403',
    'clerk|no 403|? 403|? 403',
  ]);
  expect(answer).toContain(
    '? clerk, edit: POST /notes/3 403, but its CSRF token came from another form, which may be all that was refused',
  );
});

test('a refusal is in doubt when a hidden token of an unknown kind went with the request', async () => {
  const { lines } = await open({ tokenField: 'seal_token' }, { boss });
  expect(await lines('access', '/notes')).toContain(
    "? signed out, edit: POST /notes/3 403, but its seal_token is the owner's, so that may be all that was refused",
  );
});

test.for([
  ['rest', 'no 401|no 401|no 401', 'no 403', 'PUT /api/notes/3'],
  ['graphql', 'no 200|no 200|no 200', 'no 200', 'POST /graphql Edit'],
])('each caller sends its own bearer token, over %s', async ([client, signedOut, refused, edit]) => {
  const { lines } = await open(
    { client, may: (user, deed) => user === 'boss' || (user && deed !== 'delete') },
    { boss },
  );
  expect(await lines('access', '/notes', { deny: [clerk] })).toEqual([
    'FAIL access /notes as boss; clerk can read, edit',
    'caller|read|edit|delete',
    `signed out|${signedOut}`,
    `clerk|yes 200|yes 200|${refused}`,
    expect.stringMatching(/^✗ clerk can read it: /),
    `✗ clerk can edit it: ${edit} 200`,
  ]);
});

test('no write goes as a tenant to whom the id means a record of its own', async () => {
  const { lines } = await open({ may: (user) => user, tenants: [1, 2, 3] });
  expect(await lines('access', '/notes')).toEqual([
    'UNSURE access /notes as boss',
    '? clerk: GET /notes/3 shows it another record with the same id, so no write was sent as it',
    'caller|read|edit|delete',
    'signed out|no 302|no 302|no 302',
    'clerk|no 200|?|?',
  ]);
});

test('nor does a delete, where only the later record has a namesake', async () => {
  const { lines } = await open({ may: (user) => user, tenants: [4] });
  const answer = await lines('access', '/notes');
  expect(answer[0]).toMatch(/^UNSURE/);
  expect(answer.at(-1)).toMatch(/^clerk\|no 404\|.*\|\?$/);
});

test('nor where the namesake is on a later page, and records have no read of their own', async () => {
  const tenants = [1, 2, 3, 4, 5, 6, 7];
  const { lines } = await open({ may: (user) => user, client: 'rest', tenants, pageSize: 5, lastId: 6 });
  expect(await lines('access', '/notes')).toContain(
    '? clerk: a later page of its list may hold a record of its own with the same id, so no write was sent as it',
  );
});

test('nor where the namesake is on a later page, and its own read ends in an error', async () => {
  const isBusy = (user, { method, url }) => user === 'clerk' && method === 'GET' && /\d$/.test(url);
  const { lines } = await open({ may: (user) => user, tenants: [1, 2, 3, 4, 5, 6, 7], pageSize: 5, lastId: 6, isBusy });
  expect(await lines('access', '/notes')).toContain('clerk|? 429|?|?');
});

test('a list that fails to load is no proof that a write landed', async () => {
  let failures = 0;
  const isBusy = (user, { method }) => {
    if (!user && method === 'DELETE') failures = 2;
    return user === 'boss' && method === 'GET' && failures-- > 0;
  };
  const { lines } = await open(
    {
      client: 'rest',
      menu: Array.from({ length: 30 }, (_, at) => `<a href="/page${at}">Page ${at}</a>`).join(' '),
      isBusy: (user, request) => request.url.startsWith('/api/') && isBusy(user, request),
    },
    { boss },
  );
  expect((await lines('access', '/notes')).slice(0, 2)).toEqual([
    'UNSURE access /notes as boss',
    '? delete: the list shows none of its rows, so the record cannot be seen',
  ]);
});

test("a role that the staff's own sign-in refuses asks as who it is in the rest of the app", async () => {
  const { lines } = await open({ may: (user, deed) => user === 'boss' || (user && deed !== 'delete') });
  await lines('access', '/notes');
  expect(await lines('access', '/notes?staff')).toContain('clerk|yes 200|yes 302|no 403');
});

test('a role that has the record on a later page of its list can read it', async () => {
  const may = (user, _deed, path) => user === 'boss' || (user && path === '/notes');
  const { lines } = await open({ may, pageSize: 2 });
  expect(await lines('access', '/notes')).toContain('clerk|yes list|no 403|no 403');
});

test('a write that names no record is sent by nobody else, and a role that cannot sign in is not called refused', async () => {
  const { lines, site } = await open({ byCookie: true }, { boss, clerk: { ...clerk, password: 'not-the-one' } });
  expect(await lines('access', '/notes')).toEqual([
    'UNSURE access /notes as boss',
    '? clerk: Signing in as clerk failed: the app refused it. It says "Wrong password".',
    '? edit: POST /notes/save does not name "ZZ_E2E_*", so from another caller it could change another record',
    'caller|read|edit|delete',
    'signed out|no 302|?|no 302',
    'clerk|?|?|?',
  ]);
  expect(site.received.map(({ path }) => path)).not.toContain('/notes/save');
});

test('wrong arguments are refused before any record is made', async () => {
  const { lines, site } = await open();
  expect((await lines('access', '/notes', { deny: ['clark'] })).join()).toMatch(/^UNSURE.*clark.*clerk/);
  expect((await lines('access', '/notes', { as: 'boss', deny: 'boss' })).join()).toContain('a role under "deny"');
  expect((await lines('access', '/notes', { deny: { clerk: 'drop' } })).join()).toContain('expected roles, such as');
  expect((await lines('simulate', 'POST /notes/*', 500, 'access', '/notes')).join()).toContain('cannot be simulated');
  expect((await lines('verify', 'access', '/notes')).join()).toContain('run it without verify');
  expect(site.received.filter(({ path }) => path !== '/login')).toEqual([]);
});
