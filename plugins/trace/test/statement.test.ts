import { expect, test } from 'vitest';
import { readStatement } from '../src/sql/statement.ts';
import { isTheApps } from '../src/tracer.ts';

const read = (sql, values = [], system = 'postgresql') => readStatement(sql, system, (key) => values[key]);

test.each([
  [
    'select "a" from "shop"."orders" where "orders"."id" = ?',
    { verb: 'select', table: 'orders', isWrite: false, by: ['id'] },
  ],
  ['SELECT COUNT(*) FROM (SELECT 1 FROM items) subquery', { table: 'items' }],
  ['select * from jobs for update', { isWrite: false }],
  ['/* x */ INSERT INTO `a` (b) VALUES (?)', { verb: 'insert', table: 'a', isPlain: true }],
  ['insert into a (b) values (?) on conflict (b) do update set c = 1', { isPlain: false }],
  ['insert or replace into a (b) values (?)', { table: 'a', isPlain: false }],
  ['update a set b = ?, c = (select max(c) from a) where id = ?', { sets: ['b', 'c'], isPlain: true }],
  ['update a, b set a.x = 1, b.y = 2', { isPlain: false }],
  ['delete from a; delete from b', { isPlain: false }],
  ['with gone as (delete from a returning *) select * from gone', { isWrite: true, isPlain: false }],
  ['call tidy()', { isWrite: true, isPlain: false }],
])('%s', (sql, facts) => expect(read(sql)).toMatchObject(facts));

test('what only manages a transaction is no query', () => {
  expect(['BEGIN', 'SAVEPOINT "s1"', 'set names utf8', ''].map((sql) => read(sql))).toEqual(Array(4).fill(undefined));
});

test.each([
  ['"a"."id" = ? and deleted_at is not null', { id: ['7'] }],
  ['(id IN ($1::INTEGER, $2))', { id: ['7', '8'] }],
  ['id = %s or kind = %s', {}],
  ['not id = ?', {}],
  ['id = ? + 1', {}],
  ['id >= ?', {}],
  ['id in (select id from b where id = ?)', {}],
  ['id = :unreported', {}],
])('WHERE %s confines a delete to %j', (where, confinedTo) => {
  expect(read(`delete from a where ${where}`, ['7', '8']).confinedTo).toEqual(confinedTo);
});

const SECRET = 'open-sesame';

test.each([
  [
    'insert into users (name, password) values (?, ?), (?, ?)',
    ['Ana', SECRET, 'Kit', SECRET],
    "('Ana', ••••), ('Kit', ••••)",
  ],
  [
    'update users set api_token = %(t)s where name = %(n)s',
    { t: SECRET, n: 'Ana' },
    "api_token = •••• where name = 'Ana'",
  ],
  [`select 1 from users where lower(password) in ('${SECRET}', $1)`, [SECRET], 'in (••••, ••••)'],
  ['update users set password = case when id = 1 then ? end', [SECRET], 'then ? end'],
  ['update users set password = crypt(?, ?)', [SECRET, SECRET], 'crypt(?, ?)'],
  ['insert into users values (1, ?)', [SECRET], 'values (1, ?)'],
  [`insert into users (password) values ("${SECRET}")`, [], 'values (?)'],
  [
    'update settings set value = ? where name = ?',
    [SECRET, 'smtp_password'],
    "value = •••• where name = 'smtp_password'",
  ],
  ['update settings set value = ? where id = 3', [SECRET], 'value = ••••'],
  ['update settings set value = ? where name = ?', ['dark', 'theme'], "value = 'dark'"],
  ['select * from public.django_session where id = ?', [SECRET], 'id = ••••'],
  ['select * from authtoken_token where key = ?', [SECRET], 'key = ••••'],
  ['update users set options = ?', [`{"password":"${SECRET}"}`], '{"password":"••••"}'],
  ['update users set options = ?', [`{"tokens":["${SECRET}","…`], "options = '…'"],
])('%s shows no secret', (sql, values, shown) => {
  const statement = read(sql, values);
  expect(statement.statement).toContain(shown);
  expect(JSON.stringify(statement)).not.toContain(SECRET);
});

test("a Redis command keeps only its name, and a MySQL string ends where MySQL's does", () => {
  expect(read(`AUTH ${SECRET}`, [], 'redis').statement).toBe('redis auth');
  expect(read(`update a set password = 'x\\' ${SECRET}'`, [], 'mysql').statement).toBe('update a set password = ••••');
});

test('the token goes to this machine and to the app, and to no origin that only a wildcard lets in', () => {
  const project = { base_url: 'https://shop.test', origins: ['*', 'https://api.example.test'] };
  const urls = [
    'http://localhost:8000/',
    'https://north.shop.test/',
    'https://api.example.test/a',
    'https://myshop.test/',
    'https://127.0.0.1.example.test/',
  ];
  expect(urls.map((url) => isTheApps(url, project))).toEqual([true, true, true, false, false]);
});
