import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { drive, servePages } from '../../../../core/test/support/browser.ts';
import { ENGINES, startEngine } from '../support/engines.ts';
import { numbers } from '../support/numbers.ts';
import { SERIAL } from '../support/shop.ts';

const HASH = `$2y$12$${'a'.repeat(53)}`;
const at = { file: 'app.x', line: 1 };

const packFacts = {
  connection: () => [
    {
      name: 'app',
      isDefault: true,
      normal: { values: ['trim', 'emptyToNull', 'hash'], fields: ['_*'], tables: ['sessions'] },
    },
  ],
  route: () => [{ ...at, method: 'POST', path: '/members', handler: 'Members.create' }],
  rule: () => [{ ...at, field: 'nick', text: '', handlers: [at], table: 'members', column: 'name' }],
  model: () => [
    {
      ...at,
      name: 'Member',
      table: 'members',
      relations: [],
      casts: { fee: 'Cents' },
      assignable: { except: ['rank_no'] },
    },
  ],
};

const tables = (engine) => [
  `CREATE TABLE members (id ${SERIAL[engine]}, name varchar(40), bio text, password varchar(80), fee integer,
    rank_no integer DEFAULT 0, active boolean, born date, state varchar(2), settings ${engine === 'postgres' ? 'jsonb' : 'json'})`,
  `CREATE TABLE member_phones (id ${SERIAL[engine]}, member_id integer, number varchar(20))`,
  'CREATE TABLE member_tag (member_id integer, tag_id integer)',
  'CREATE TABLE sessions (id integer)',
  `CREATE TABLE readings (id ${SERIAL[engine]}, label varchar(20))`,
  "INSERT INTO members (name, bio) VALUES ('Old', 'Was here'), ('Leaving', NULL)",
  "INSERT INTO member_phones (member_id, number) VALUES (1, '111'), (2, '222')",
  `INSERT INTO readings (label) SELECT 'old' FROM ${numbers(engine, 3000)}`,
];

describe.for(ENGINES)('%s', (name) => {
  let engine;
  let database;
  let site;
  let browser;

  beforeAll(async () => {
    engine = await startEngine(name);
    database = await engine.createDatabase('club');
    for (const statement of tables(name)) await database.query(statement);
    site = await servePages({ '/': '<h1>Club</h1>' });
    const plugins = [{ name: 'pack', apiVersion: 1, facts: packFacts }];
    browser = await drive(site.url, { plugins, project: { database: database.url }, browser: { settle_ms: 20_000 } });
    await browser.say('newtab', '/');
  });
  afterAll(async () => {
    await browser?.close();
    await site?.close();
    await engine?.stop();
  });

  /** Sends a request from the page; the app answers it by running these statements. */
  async function verify(endpoint, body, statements, status = 200) {
    site.routes[endpoint.split(' ')[1]] = async (_request, response) => {
      for (const statement of [...statements, 'INSERT INTO sessions VALUES (1)']) await database.query(statement);
      response.writeHead(status).end('{}');
    };
    const { text, isError } = await browser.run('verify', 'request', endpoint, ...(body ? [body] : []));
    expect(isError).toBe(text.startsWith('FAIL'));
    const [found, scope] = text.split(/\n(?=Compared)/);
    expect(scope.split('\n')[0]).toBe(
      'Compared 3 tables whole; only the rows with the highest keys, and those named by requests, of readings (1000).',
    );
    return found.split('\n');
  }

  test('values in another spelling, by rule, by value and in child rows all arrive', async () => {
    const body = {
      _token: 'x',
      nick: ' New ',
      about: 'Likes trains',
      password: 'open sesame',
      fee: 12.5,
      active: true,
      state: null,
      born: '1990-02-03T00:00:00.000Z',
      settings: { b: [1], a: 'x' },
      phones: [{ number: '333' }, { number: '444' }],
      tags: [7, 8],
      newsletter: 'weekly',
    };
    const statements = [
      `INSERT INTO members (name, bio, password, fee, active, born, settings)
        VALUES ('New', 'Likes trains', '${HASH}', 1250, true, '1990-02-03', '{"a": "x", "b": [1]}')`,
      "INSERT INTO member_phones (member_id, number) VALUES (3, '444'), (3, '333')",
      'INSERT INTO member_tag VALUES (3, 7), (3, 8)',
    ];
    expect(await verify('POST /members', body, statements)).toEqual([
      'PASS verify: 0 defects in 1 write, 10 values compared',
      'POST /members 200 Members.create app.x:1',
      '  member_phones added #3, added #4; member_tag added 2 rows; members added #3',
      '  note: nick trimmed; password hashed; fee cast by Cents',
      '  tied to no column: newsletter',
    ]);
  });

  test('an update that changes nothing has dropped its values', async () => {
    const body = { name: 'Old', bio: '', rank_no: 3, phones: [{ id: 1, number: '999' }] };
    expect(await verify('PUT /members/1', body, [])).toEqual([
      'FAIL verify: 3 defects in 1 write, 5 values compared',
      'PUT /members/1 200',
      '  no row changed',
      '  dropped bio → members.bio: sent "", stored Was here',
      '  dropped rank_no → members.rank_no: sent 3, stored 0; not mass-assignable in app.x:1',
      '  dropped phones.0.number → member_phones.number: sent 999, stored 111',
    ]);
  });

  test('an altered value, a wrong day and a child row that was never saved', async () => {
    const body = { name: 'Zoë', born: '2000-01-02', 'phones[0][number]': '555' };
    expect(
      await verify('POST /members', body, ["INSERT INTO members (name, born) VALUES ('Zo?', '2000-01-01')"]),
    ).toEqual([
      'FAIL verify: 3 defects in 1 write, 2 values compared',
      'POST /members 200 Members.create app.x:1',
      '  members added #4',
      '  altered name → members.name: sent Zoë, stored Zo?',
      '  altered born → members.born: sent 2000-01-02, stored 2000-01-01',
      '  dropped phones.0: no row of member_phones holds it',
    ]);
  });

  test('a delete that leaves children, with no foreign key to say so', async () => {
    expect(await verify('DELETE /members/2', undefined, ['DELETE FROM members WHERE id = 2'])).toEqual([
      'FAIL verify: 1 defect in 1 write, 0 values compared',
      'DELETE /members/2 200',
      '  members removed #2',
      '  orphaned 1 row: member_phones #2, by member_id',
    ]);
  });

  test('an old row of a large table is found by the URL', async () => {
    expect(
      await verify('PATCH /readings/5', { label: 'a long label' }, [
        "UPDATE readings SET label = 'a long' WHERE id = 5",
      ]),
    ).toEqual([
      'FAIL verify: 1 defect in 1 write, 1 value compared',
      'PATCH /readings/5 200',
      '  readings #5 as it is now (not seen before)',
      '  cut label → readings.label: 6 of 12 characters stored',
    ]);
  });

  test('a write that reached no row, was refused, or failed half way never passes', async () => {
    expect((await verify('POST /elsewhere', { subject: 'Hello' }, []))[0]).toMatch(
      /^FAIL .*no row changed\. For another database/,
    );
    expect((await verify('POST /members', { name: 'No' }, [], 422))[0]).toMatch(/^FAIL .*no write was accepted$/);
    const halfWay = await verify(
      'POST /members',
      { name: 'Half' },
      ["INSERT INTO members (name) VALUES ('Half')"],
      500,
    );
    expect(halfWay.slice(2)).toEqual(['  members added #5', '  the request failed, and its changes stayed']);
    expect((await browser.run('verify', 'state')).text).toMatch(/^FAIL .*nothing was written\n/);
    expect((await browser.run('verify', { tenat: 'x' }, 'state')).text).toMatch(/^Usage/);
  });

  test('a delete that only logs, and a password that is stored bare', async () => {
    expect(await verify('DELETE /members/1', undefined, ['INSERT INTO member_tag VALUES (1, 99)'])).toContain(
      '  kept members #1: the delete left it as it was',
    );
    const unlinked = await verify('DELETE /tags/99/members/1', undefined, ['DELETE FROM member_tag WHERE tag_id = 99']);
    expect(unlinked[0]).toMatch(/^PASS/);
    expect(
      await verify('PUT /members/1', { password: 'open sesame' }, [
        "UPDATE members SET password = 'open sesame' WHERE id = 1",
      ]),
    ).toContain('  note: password is secret, and was not compared, but it is not stored as a password hash');
  });

  test('a form that is redirected with nothing stored fails, unless it is then sent with success', async () => {
    site.routes['/members'] = async (_request, response, body) => {
      if (body === 'name=Stored') await database.query("INSERT INTO members (name) VALUES ('Stored')");
      response.writeHead(302, { location: '/' }).end();
    };
    const send = async (...names) =>
      (await browser.run('verify', 'steps', ...names.map((one) => ['request', 'POST /members', `name=${one}`]))).text;
    expect(await send('Stored', 'Lost')).toMatch(/^FAIL .*; 1 write was not accepted\n/);
    expect(await send('Lost', 'Stored')).toMatch(/^PASS /);
  });

  test('a refused write is not excused by a row that changed beside it, nor by another write', async () => {
    const noise = ["INSERT INTO members (name) VALUES ('Someone else')"];
    expect((await verify('POST /members', { name: 'No' }, noise, 403))[0]).toMatch(/^FAIL .*no write was accepted$/);

    site.routes['/member_phones'] = (_request, response) => response.writeHead(403).end('{}');
    let isValid = false;
    site.routes['/members'] = async (_request, response) => {
      if (isValid) await database.query("INSERT INTO members (name) VALUES ('Second try')");
      response.writeHead(isValid ? 201 : 422).end('{}');
      isValid = true;
    };
    const send = async (...paths) => {
      const init = "{method: 'POST', headers: {'content-type': 'application/json'}, body: '{\"name\":\"Second try\"}'}";
      const steps = paths.map((path) => ['evaluate', `fetch('${path}', ${init}).then(({ status }) => status)`]);
      return (await browser.run('verify', 'steps', ...steps)).text.split('\n')[0];
    };
    expect(await send('/members', '/members')).toBe('PASS verify: 0 defects in 2 writes, 1 value compared');
    expect(await send('/members', '/member_phones')).toBe(
      'FAIL verify: 0 defects in 2 writes, 1 value compared; 1 write was not accepted',
    );
  });

  test('a write to one row that reaches its neighbours fails', async () => {
    await database.query("INSERT INTO members (id, name) VALUES (51, 'A'), (52, 'B'), (53, 'C')");
    const reordered = ["UPDATE members SET name = 'A2' WHERE id = 51", 'UPDATE members SET rank_no = 9 WHERE id > 50'];
    expect((await verify('PUT /members/51', { name: 'A2' }, reordered))[0]).toMatch(/^PASS/);
    expect(await verify('PUT /members/51', { name: 'A3' }, ["UPDATE members SET name = 'A3' WHERE id > 50"])).toContain(
      '  overreach: it also overwrote 2 other rows of members: #52, #53',
    );
    expect(await verify('DELETE /members/52', undefined, ['DELETE FROM members WHERE id > 51'])).toContain(
      '  overreach: it also deleted 1 other row of members: #53',
    );
  });

  test('fields that fared alike share a note', async () => {
    const insert = ["INSERT INTO members (id, name) VALUES (60, 'Terse')"];
    expect(await verify('POST /members', { name: 'Terse', bio: '', born: '' }, insert)).toContain(
      '  note: bio, born empty → NULL',
    );
  });
});
