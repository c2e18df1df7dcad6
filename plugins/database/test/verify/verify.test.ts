import { describe, expect, test } from 'vitest';
import { useClub } from '../support/club.ts';
import { ENGINES } from '../support/engines.ts';
import { numbers } from '../support/numbers.ts';
import { SERIAL } from '../support/shop.ts';

const HASH = `$2y$12$${'a'.repeat(53)}`;
const at = { file: 'app.x', line: 1 };

const packFacts = {
  connection: () => [
    {
      name: 'app',
      isDefault: true,
      engine: 'sqlite',
      database: 'the-manifest-wins.db',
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
  'CREATE TABLE readings (id varchar(40) PRIMARY KEY, label varchar(20))',
  'CREATE TABLE ticks (number integer, label varchar(20))',
  "INSERT INTO members (name, bio) VALUES ('Old', 'Was here'), ('Leaving', NULL)",
  "INSERT INTO member_phones (member_id, number) VALUES (1, '111'), (2, '222')",
  `INSERT INTO readings SELECT concat(n * 7919 % 100003, '-key'), 'old' FROM ${numbers(engine, 16_000)}`,
  `INSERT INTO ticks SELECT n, 'old' FROM ${numbers(engine, 16_000)}`,
];

describe.for(ENGINES)('a request with no form, on %s', (name) => {
  const club = useClub(name, tables(name), [{ name: 'pack', apiVersion: 1, facts: packFacts }]);

  function verify(endpoint, body, statements, status = 200) {
    club.answer(endpoint.split(/[ ?]/)[1], [...statements, 'INSERT INTO sessions VALUES (1)'], { status });
    return club.verify({ accept: ['newsletter'] }, 'request', endpoint, ...(body ? [body] : []));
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
      'PASS verify: 0 defects in 1 write, 12 values compared',
      'POST /members 200 Members.create app.x:1',
      '  member_phones added #3, added #4; member_tag added 2 rows; members added #3',
      '  note: nick trimmed; password hashed; fee cast by Cents',
    ]);
  });

  test('an update that changes nothing has dropped its values', async () => {
    const body = { name: 'Old', bio: '', rank_no: 3, phones: [{ id: 1, number: '999' }] };
    expect(await verify('POST /members/1?_method=PUT', body, [])).toEqual([
      'FAIL verify: 3 defects in 1 write, 4 values compared',
      'PUT /members/1 200',
      '  no row changed',
      '  dropped bio → members.bio: sent "", stored Was here',
      '  dropped rank_no → members.rank_no: sent 3, stored 0; not mass-assignable in app.x:1',
      '  dropped phones.0.number → member_phones.number: sent 999, stored 111',
    ]);
  });

  test('an altered value, a wrong day and a child row that was never saved', async () => {
    const body = { name: 'Zoë', born: '2000-01-02', 'phones[0][number]': '555' };
    const insert = "INSERT INTO members (id, name, born) VALUES (20, 'Zo?', '2000-01-01')";
    expect(await verify('POST /members', body, [insert])).toEqual([
      'FAIL verify: 3 defects in 1 write, 2 values compared',
      'POST /members 200 Members.create app.x:1',
      '  members added #20',
      '  altered name → members.name: sent Zoë, stored Zo?',
      '  altered born → members.born: sent 2000-01-02, stored 2000-01-01',
      '  dropped phones.0.number: sent 555, and it is in no column',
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

  test('no change hides in a large table, with random keys or with none', async () => {
    const statements = [
      "UPDATE readings SET label = 'a long' WHERE id = '7919-key'",
      "UPDATE readings SET label = 'hit' WHERE id = '15838-key'",
      "DELETE FROM readings WHERE id = '95028-key'",
      "INSERT INTO readings VALUES ('0-first', 'new')",
      "UPDATE ticks SET label = 'hit' WHERE number = 9000",
      'DELETE FROM ticks WHERE number = 15000',
      "INSERT INTO ticks VALUES (-1, 'new')",
    ];
    expect(await verify('PATCH /readings/7919-key', { label: 'a long label' }, statements)).toEqual([
      'FAIL verify: 3 defects in 1 write, 1 value compared',
      'PATCH /readings/7919-key 200',
      '  readings added #0-first, changed #7919-key (label), changed #15838-key (label), removed #95028-key; ticks added 1 row, changed 1 row, removed 1 row',
      '  cut label → readings.label: 6 of 12 characters stored',
      '  overreach: it also deleted 1 other row of readings: #95028-key',
      '  overreach: it also changed 1 other row of readings: #15838-key (label)',
    ]);
  });

  test('what changed between two calls is not laid to the second', async () => {
    await club.database.query("DELETE FROM readings WHERE id = '23757-key'");
    expect(await verify('DELETE /readings/0-first', undefined, ["DELETE FROM readings WHERE id = '0-first'"])).toEqual([
      'PASS verify: 0 defects in 1 write, 0 values compared',
      'DELETE /readings/0-first 200',
      '  readings removed #0-first',
    ]);
  });

  test('a write that reached no row or was refused is unsure, and a server error fails', async () => {
    const elsewhere = await verify('POST /elsewhere', { subject: 'Hello' }, []);
    expect(elsewhere.join('\n')).toMatch(/^UNSURE .*no row holds the values\. For another database/s);
    const noise = ["UPDATE member_phones SET number = '0'"];
    const refused = await verify('POST /members', { name: 'No' }, noise, 422);
    expect([refused[0].split(' ')[0], refused.at(-1)]).toEqual(['UNSURE', '  refused: status 422']);
    const halfWay = await verify(
      'POST /members',
      { name: 'Half' },
      ["INSERT INTO members (id, name) VALUES (30, 'Half')"],
      500,
    );
    expect(halfWay).toEqual([
      'FAIL verify: 1 defect in 1 write, 1 value compared',
      'POST /members 500 Members.create app.x:1',
      '  members added #30',
      '  server error: POST /members 500, and its changes stayed',
    ]);
    expect(await club.verify('state')).toEqual([
      'UNSURE verify: 0 defects in 0 writes, 0 values compared; nothing was written',
    ]);
    expect((await club.verify({ tenat: 'x' }, 'state'))[0]).toMatch(/Usage/);
  });

  test('a delete that keeps its row, one that only unlinks it, and a password that is stored bare', async () => {
    expect(await verify('DELETE /members/1', undefined, ['INSERT INTO member_tag VALUES (1, 99)'])).toContain(
      '  kept members #1: the delete was accepted, and the row is still there',
    );
    const unlinked = await verify('DELETE /tags/99/members/1', undefined, ['DELETE FROM member_tag WHERE tag_id = 99']);
    expect(unlinked[0]).toMatch(/^PASS/);
    const bare = ["UPDATE members SET password = 'open sesame' WHERE id = 1"];
    expect(await verify('PUT /members/1', { password: 'open sesame' }, bare)).toContain(
      '  note: password secret, so not compared, but it is not stored as a password hash',
    );
  });

  test('a write that stored nothing is unsure, unless it is then sent with success', async () => {
    club.site.routes['/members'] = async (_request, response, body) => {
      if (body === 'name=Stored') await club.database.query("INSERT INTO members (name) VALUES ('Stored')");
      response.writeHead(302, { location: '/' }).end();
    };
    const send = async (...names) =>
      (await club.verify('steps', ...names.map((one) => ['request', 'POST /members', `name=${one}`])))[0];
    expect(await send('Stored', 'Lost')).toMatch(/^UNSURE /);
    expect(await send('Lost', 'Stored')).toMatch(/^PASS /);
  });

  test('a write to one row may move the order of its neighbours, and nothing else', async () => {
    await club.database.query("INSERT INTO members (id, name) VALUES (51, 'A'), (52, 'B'), (53, 'C')");
    const reordered = ["UPDATE members SET name = 'A2' WHERE id = 51", 'UPDATE members SET rank_no = id WHERE id > 50'];
    expect((await verify('PUT /members/51', { name: 'A2' }, reordered))[0]).toMatch(/^PASS/);
    expect(await verify('PUT /members/51', { name: 'A3' }, ["UPDATE members SET name = 'A3' WHERE id > 50"])).toContain(
      '  overreach: it also changed 2 other rows of members: #52, #53 (name)',
    );
    expect(await verify('DELETE /members/52', undefined, ['DELETE FROM members WHERE id > 51'])).toContain(
      '  overreach: it also deleted 1 other row of members: #53',
    );
  });
});

describe('the types of PostgreSQL', () => {
  const club = useClub('postgres', [
    'CREATE DOMAIN amount AS numeric(8, 2)',
    'CREATE TABLE items (id serial PRIMARY KEY, tags text[], price amount, opens timetz, lasts interval)',
  ]);

  test('arrays, domains, times and intervals are compared by what they mean', async () => {
    const body = { tags: ['red', 'dark "blue"'], price: '5.5', opens: '09:30', lasts: 'P1DT2H' };
    const verify = (values) => {
      club.answer('/items', [`INSERT INTO items VALUES (default, ${values})`]);
      return club.verify('request', 'POST /items', body);
    };
    expect((await verify(`ARRAY['red', 'dark "blue"'], 5.5, '09:30', 'P1DT2H'`))[0]).toMatch(/^PASS .* 4 values/);
    expect((await verify(`ARRAY['red'], 5.4, '09:31', 'P1D'`))[0]).toMatch(/^FAIL verify: 4 defects/);
  });
});
