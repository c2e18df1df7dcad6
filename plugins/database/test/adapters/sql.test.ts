import { describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.ts';
import { numbers } from '../support/numbers.ts';
import { answer, failure, useShop } from '../support/shop.ts';

const OWN_READS = {
  sqlite: ['PRAGMA table_info(buyers)', 'EXPLAIN QUERY PLAN SELECT * FROM buyers', 'SELECT [id] AS [a;b] FROM buyers'],
  postgres: ['SHOW work_mem', 'EXPLAIN ANALYZE SELECT 1', "SELECT $q$;'$q$, E'\\';' /* a /* b */ ; */", 'TABLE carts'],
  mysql: ['SHOW TABLES', 'DESCRIBE buyers', "SELECT 'into outfile \\';' # ;", '(SELECT 1) UNION (SELECT 2)'],
};

const ENDLESS = {
  sqlite: 'WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT count(*) FROM up',
  postgres: 'SELECT pg_sleep(600)',
  mysql: 'SELECT SLEEP(600)',
};

const STILL_RUNNING = {
  postgres: "SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT pg_sleep%'",
  mysql: "SELECT id FROM information_schema.processlist WHERE info LIKE '/* webscope % */ SELECT SLEEP%'",
};

describe.for(ENGINES)('%s', (engine) => {
  const shop = useShop(engine);

  test('honest reads work', async () => {
    const statement = `-- the buyers, ranked
      WITH named AS (SELECT id, name, email FROM buyers WHERE name <> 'a; DELETE FROM buyers')
      SELECT name, email, rank() OVER (ORDER BY id) AS place, NULL AS nil FROM named /* ; */ ORDER BY id; -- done`;
    expect(await shop.run('sql', statement)).toEqual(
      answer(
        '2 rows',
        'name | email | place | nil',
        'Bakery | bakery@example.test | 1 | NULL',
        'Café; 😀 | "" | 2 | NULL',
      ),
    );
    for (const read of OWN_READS[engine]) expect((await shop.run('sql', read)).text, read).toMatch(/^\d+ rows?\n/);
  });

  test('values are exact', async () => {
    const [decimal, time, bytes, value] = {
      sqlite: ['text', 'text', 'blob', "x'00ff'"],
      postgres: ['decimal(30,10)', 'timestamp', 'bytea', "'\\x00ff'"],
      mysql: ['decimal(30,10)', 'datetime(6)', 'varbinary(4)', "x'00ff'"],
    }[engine];
    await shop.database.query(`CREATE TABLE exact (big bigint, price ${decimal}, day date, at ${time}, raw ${bytes})`);
    const cells = ['9007199254740993', '12345678901234567890.1234567891', '2025-03-30', '2025-03-30 02:30:00.123456'];
    await shop.database.query(`INSERT INTO exact VALUES ('${cells.join("', '")}', ${value})`);
    expect(await shop.run('sql', 'SELECT * FROM exact')).toEqual(
      answer('1 row', 'big | price | day | at | raw', `${cells.join(' | ')} | \\x00ff`),
    );
  });

  test('secrets are masked, also under another name', async () => {
    const hash = `$2y$12$${'a'.repeat(53)}`;
    const statement = `SELECT id, password, password AS p, 'has ${hash}' AS info, 3 AS token_count FROM buyers ORDER BY id`;
    expect(await shop.run('sql', statement)).toEqual(
      answer(
        '2 rows',
        'id | password | p | info | token_count',
        '1 | •••• | •••• | has •••• | 3',
        '2 | NULL | NULL | has •••• | 3',
      ),
    );
  });

  test('a result of a billion rows stops at the cap', async () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => numbers(engine, 1000, name));
    expect(await shop.run('sql', '--limit=2', `SELECT 1 AS one FROM ${a}, ${b}, ${c}`)).toEqual(
      answer('First 2 rows; there are more. Narrow the statement, or pass --limit N.', 'one', '1', '1'),
    );
  });

  test('a result that was cut leaves no lock behind', async () => {
    await shop.other.query(`INSERT INTO elsewhere SELECT n FROM ${numbers(engine, 500)}`);
    expect((await shop.run('sql', '--tenant', 'north', 'SELECT * FROM elsewhere')).text).toMatch(/^First 50 rows/);
    await shop.other.query('ALTER TABLE elsewhere ADD COLUMN more integer');
    await shop.other.query('DELETE FROM elsewhere');
    expect(await shop.run('sql', '--tenant', 'north', 'SELECT * FROM elsewhere')).toEqual(
      answer('0 rows', 'id | more'),
    );
  });

  test('an endless statement blocks no other call, and is stopped when the call is cancelled', async () => {
    const cancellation = new AbortController();
    const request = { script: 'sql', args: ['--timeout', '300', ENDLESS[engine]] };
    const endless = shop.server.call('run', request, { signal: cancellation.signal });
    const running = () => shop.database.query(STILL_RUNNING[engine]);
    if (engine !== 'sqlite') await expect.poll(running, { timeout: 30_000 }).toHaveLength(1);
    expect(await shop.run('sql', 'SELECT 1 AS one')).toEqual(answer('1 row', 'one', '1'));
    cancellation.abort();
    await expect(endless).rejects.toThrow();
    if (engine !== 'sqlite') await expect.poll(running, { timeout: 30_000 }).toEqual([]);
  });

  test('the time limit stops a statement, and the next one works', async () => {
    expect(await shop.run('sql', ENDLESS[engine], '--timeout', '0.5')).toEqual(
      failure('Stopped at the time limit of 0.5 s.'),
    );
    expect(await shop.run('sql', 'SELECT 1 AS one')).toEqual(answer('1 row', 'one', '1'));
  });

  test('an unknown name gets the nearest ones', async () => {
    expect((await shop.run('sql', 'SELECT * FROM byers')).text).toMatch(
      /^(relation|Table|no such).*byers.*\. Nearest: buyers\.$/,
    );
    expect((await shop.run('sql', 'SELECT b.emial FROM buyers b')).text).toMatch(/emial.*\. Nearest: email\.$/);
    expect(await shop.run('sql', '--connection', 'tenant', 'SELECT 1')).toEqual(
      failure('Unknown connection "tenant". Nearest: tenants.'),
    );
  });

  test('bad arguments are named', async () => {
    expect(await shop.run('sql', '--limit', 'all', 'SELECT 1')).toEqual(
      failure('--limit takes a number above 0 and up to 10000.'),
    );
    expect((await shop.run('sql', ' -- nothing')).text).toMatch(/^Give a statement/);
    expect((await shop.run('sql', `SELECT '${'x'.repeat(100_000)}'`)).text).toMatch(/may have 100000 characters/);
    expect((await shop.run('sql', '--tenant', '../x', 'SELECT 1')).text).toMatch(/^A tenant is named by/);
  });
});
