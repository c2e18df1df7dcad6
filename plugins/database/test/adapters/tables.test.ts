import { describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.ts';
import { numbers } from '../support/numbers.ts';
import { answer, failure, useShop } from '../support/shop.ts';

describe.for(ENGINES)('%s', (engine) => {
  const shop = useShop(engine);
  const integer = engine === 'mysql' ? 'int' : 'integer';
  const change = async (...statements) => {
    for (const statement of statements) await shop.database.query(statement);
  };

  test('schema lists the tables of this database only', async () => {
    const { text } = await shop.run('schema');
    const [summary, tables] = text.split('\n');
    expect(summary).toBe('3 tables, with their rows. Next: schema TABLE or fields TABLE.');
    expect(tables).toBe('buyers 2, cart_lines 2, carts 2');
    expect((await shop.run('schema', '--tenant', 'north')).text).toMatch(/\nelsewhere 0$/);
  });

  test('schema describes a table', async () => {
    expect(await shop.run('schema', 'BUYERS')).toEqual(
      answer(
        'buyers: 6 columns, rows: 2',
        `id ${integer} default auto`,
        'name varchar(40)',
        'email varchar(80) null',
        'password varchar(80) null',
        'tier varchar(10) default basic',
        'deleted_at date null',
        'primary key (id)',
        'unique (email)',
        'referenced by carts(buyer_id)',
      ),
    );
    expect((await shop.run('schema', 'carts')).text).toMatch(/\nbuyer_id → buyers\(id\) on delete cascade$/);
    expect(await shop.run('schema', 'cart"; --')).toEqual(
      failure('Unknown table "cart\\"; --". Known: buyers, cart_lines, carts.'),
    );
  });

  test('fields counts, and shows no value', async () => {
    expect(await shop.run('fields', 'buyers')).toEqual(
      answer(
        'buyers: 2 rows. Next: consumers buyers COLUMN.',
        'column | rows filled | files that read/write | rules',
        `id ${integer} default auto | 2 | ?/?`,
        'name varchar(40) | 2 | ?/?',
        'email varchar(80) null | 1 | ?/?',
        'password varchar(80) null | 1 | ?/?',
        'tier varchar(10) default basic | 2 | ?/?',
        'deleted_at date null | 0 | ?/?',
      ),
    );
  });

  test('snap_diff shows rows added, changed and removed', async () => {
    expect((await shop.run('snap_diff')).text).toMatch(/^No snapshot yet/);
    await shop.run('snap', 'buyers');
    await shop.run('snap', 'SELECT id, amount FROM cart_lines');
    await change(
      "INSERT INTO buyers (name) VALUES ('Third')",
      "UPDATE buyers SET tier = 'gold', password = 'other' WHERE id = 1",
      'DELETE FROM cart_lines WHERE id = 2',
    );
    expect(await shop.run('snap_diff')).toEqual(
      answer(
        'buyers: 1 added, 1 changed, 0 removed (compared every row)',
        '~ id=1: password •••• → ••••, tier basic → gold',
        '+ id=3, name=Third, tier=basic',
        'SELECT id, amount FROM cart_lines: 0 added, 0 changed, 1 removed (compared every row)',
        '- id=2, amount=7',
      ),
    );
    expect((await shop.run('snap', 'DELETE FROM carts')).text).toMatch(/^Refused/);
  });

  test('a large table is watched in part, and no row slides in or out', async () => {
    await change(
      'CREATE TABLE events (shard integer, id integer, PRIMARY KEY (shard, id))',
      `INSERT INTO events SELECT 1, n FROM ${numbers(engine, 12_000)}`,
    );
    await shop.run('snap', 'events');
    await change('INSERT INTO events VALUES (2, 1), (2, 2)', 'DELETE FROM events WHERE id = 11000');
    expect(await shop.run('snap_diff', 'events')).toEqual(
      answer(
        'events: 2 added, 0 changed, 1 removed (compared the 10000 rows with the highest keys)',
        '- shard=1, id=11000',
        '+ shard=2, id=1',
        '+ shard=2, id=2',
      ),
    );
  });

  test('cleanup_test_rows lists soft-deleted rows and descendants, and deletes none', async () => {
    await change(
      `INSERT INTO buyers (id, name, email, deleted_at) VALUES
        (10, 'ZZ_E2E gone', NULL, '2025-01-01'), (11, 'Mail', 'zz_e2e@example.test', NULL), (12, 'ZZxE2E', NULL, NULL)`,
      'INSERT INTO carts (id, buyer_id) VALUES (20, 10)',
      'INSERT INTO cart_lines (id, cart_id) VALUES (30, 20)',
    );
    const listed = answer(
      '4 rows with the prefix ZZ_E2E, child rows included. Nothing was deleted.',
      'buyers: #11 zz_e2e@example.test; 1 soft-deleted: #10',
      'carts (buyer_id → buyers): #20',
      'cart_lines (cart_id → carts): #30',
    );
    expect(await shop.run('cleanup_test_rows')).toEqual(listed);
    expect((await shop.run('cleanup_test_rows', "\\' OR 1=1 --")).text).toMatch(/^0 rows[^\n]*$/);
    expect(await shop.run('cleanup_test_rows')).toEqual(listed);
  });
});
