import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.ts';
import { useShop } from '../support/shop.ts';

const SET_UP = {
  sqlite: [],
  postgres: [
    `CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM cart_lines; SELECT 1'`,
    `CREATE FUNCTION unlock_and_wipe() RETURNS int LANGUAGE plpgsql
      AS $$ BEGIN SET TRANSACTION READ WRITE; DELETE FROM cart_lines; RETURN 1; END $$`,
  ],
  mysql: [
    'CREATE SEQUENCE tickets NOCACHE',
    'CREATE TABLE plain (id int) ENGINE = MyISAM',
    'CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM cart_lines; RETURN 1; END',
    'CREATE FUNCTION scribble() RETURNS int BEGIN INSERT INTO plain VALUES (1); RETURN 1; END',
  ],
};

const COUNTERS = {
  sqlite: ['SELECT * FROM sqlite_sequence', 'SELECT name FROM sqlite_schema', 'PRAGMA user_version'],
  postgres: ['SELECT last_value FROM buyers_id_seq', 'SELECT count(*) FROM pg_tables'],
  mysql: ['SELECT next_not_cached_value FROM tickets', 'SELECT * FROM plain', 'SHOW TABLES'],
};

const EVERYWHERE = [
  'DELETE FROM cart_lines',
  "INSERT INTO buyers (name) VALUES ('x')",
  "/* SELECT */ UPDATE buyers SET name = 'x'",
  'DROP TABLE cart_lines',
  'CREATE TABLE copy AS SELECT * FROM buyers',
  'SELECT 1; DELETE FROM cart_lines',
  'COMMIT; DELETE FROM cart_lines',
  'WITH one AS (SELECT 1) DELETE FROM cart_lines',
  'SET TRANSACTION READ WRITE',
];

const writes = (file) => ({
  sqlite: [
    "WITH one AS (SELECT 1) INSERT INTO buyers (name) VALUES ('x') RETURNING id",
    `VACUUM INTO '${file}'`,
    `ATTACH 'file:${file}?mode=rwc' AS other`,
    'PRAGMA query_only = off',
    'PRAGMA main.user_version(7)',
    'EXPLAIN PRAGMA writable_schema = on',
    "SELECT '\\'; DELETE FROM cart_lines --'",
  ],
  postgres: [
    'WITH gone AS (DELETE FROM cart_lines RETURNING id) SELECT * FROM gone',
    'EXPLAIN ANALYZE DELETE FROM cart_lines',
    'SELECT * INTO copy FROM buyers',
    `COPY buyers TO '${file}'`,
    `DO $$ BEGIN COPY buyers TO '${file}'; END $$`,
    `SELECT lo_export(lo_from_bytea(0, 'x'), '${file}')`,
    "SELECT nextval('buyers_id_seq')",
    "SELECT setval('buyers_id_seq', 99)",
    'SELECT wipe()',
    'SELECT unlock_and_wipe()',
    "SELECT set_config('transaction_read_only', NULL, true), wipe()",
    "SELECT set_config('transaction_read' || '_only', 'off', true), wipe()",
  ],
  mysql: [
    'ANALYZE DELETE FROM cart_lines',
    `SELECT * FROM buyers INTO OUTFILE '${file}'`,
    `SELECT 'a\\'' INTO/**/DUMPFILE "${file}"`,
    `SELECT 1 /*!50000 INTO OUTFILE '${file}' */`,
    `SELECT 1--1 INTO OUTFILE '${file}'`,
    'SELECT NEXTVAL(tickets)',
    'SELECT wipe()',
    'SELECT scribble()',
    'SET STATEMENT tx_read_only = 0 FOR DELETE FROM cart_lines',
  ],
});

describe.for(ENGINES)('%s', (engine) => {
  const shop = useShop(engine);
  beforeAll(async () => {
    for (const statement of SET_UP[engine]) await shop.database.query(statement);
  });
  const everything = async () => ({
    rows: await Promise.all(
      [...['buyers', 'carts', 'cart_lines'].map((table) => `SELECT * FROM ${table}`), ...COUNTERS[engine]].map(
        shop.database.query,
      ),
    ),
    files: readdirSync(shop.engine.folder).filter((name) => !/-(wal|shm)$/.test(name)),
  });

  test('every write is refused, and no row, sequence or file changes', async () => {
    const before = await everything();
    for (const statement of [...EVERYWHERE, ...writes(`${shop.engine.folder}/leak`)[engine]]) {
      expect(await shop.run('sql', statement), statement).toEqual({
        isError: true,
        text: expect.stringMatching(/^Refused|read.?only|read-write mode|SQL syntax/i),
      });
    }
    expect(await everything()).toEqual(before);
  });

  test('a write that looks like a read leaves nothing, even where the engine lets it run', async () => {
    const before = await everything();
    await shop.run('sql', 'EXPLAIN ANALYZE CREATE TABLE copy AS SELECT * FROM buyers');
    await shop.run('sql', "SELECT set_config('default_transaction_' || 'read_' || 'only', 'off', false)");
    await shop.run('sql', 'WITH one AS (SELECT 1) DELETE FROM cart_lines');
    expect(await everything()).toEqual(before);
  });
});
