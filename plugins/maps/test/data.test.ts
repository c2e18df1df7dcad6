import { describe, expect, test } from 'vitest';
import { column, linesOf, openFacts, place, shop } from './support/shop.ts';

describe('consumers', () => {
  const use = (access, where, more = {}) => ({ table: 'orders', column: 'note', access, ...place(where), ...more });
  const columnUse = [
    use('maybe', 'web/a.vue:1'),
    use('read', 'b.js:4'),
    use('read', 'b.js:4'),
    use('maybe', 'b.js:4'),
    use('write', 'c.js:2', { symbol: 'save' }),
    use('read', 'd.js:1', { table: 'people' }),
    use('read', 'e.js:1', { column: 'legacy' }),
  ];

  test.each([[['orders', 'note']], [['orders.note']], [['Order', 'NOTE']]])('%j', async (args) => {
    const app = await openFacts({ ...shop, columnUse });
    expect(await linesOf(app.run('consumers', ...args))).toEqual([
      'orders.note: 1 write, 1 read, 1 maybe',
      ...['writes', '  c.js:2 save', 'reads', '  b.js:4', 'maybe', '  web/a.vue:1'],
    ]);
  });

  test('unknown names get the nearest, unless the code uses them', async () => {
    const app = await openFacts({ ...shop, columnUse });
    expect(await app.run('consumers', 'ordrs', 'note')).toEqual({
      isError: true,
      text: 'Unknown table "ordrs". Nearest: orders.',
    });
    expect((await app.run('consumers', 'orders', 'notes')).text).toBe(
      'Unknown column of orders "notes". Nearest: note.',
    );
    expect((await linesOf(app.run('consumers', 'orders', 'legacy')))[0]).toContain('does not declare this column');
  });
});

test('model, by its short name or its table', async () => {
  const app = await openFacts();
  expect(await linesOf(app.run('model', 'order'))).toMatchInlineSnapshot(`
    [
      "shop.Order server/order.js:4: table orders",
      "fields (db/schema.js:1)",
      "  id bigint primary",
      "  note varchar(20) null",
      "  total decimal(5,2) default 0 cast money",
      "  buyer_id int → people",
      "  label cast text",
      "relations",
      "  buyer belongsTo Person by buyer_id :9",
      "mass-assignable: note, total",
    ]
  `);
  expect(await app.run('model', 'orders')).toEqual(await app.run('model', 'shop.Order'));
  expect(await app.run('model', 'Ordr')).toEqual({ isError: true, text: 'Unknown model "Ordr". Nearest: Order.' });
});

describe('audit_types', () => {
  const columns = [
    ...shop.table[0].columns,
    column('state', 'string', 'enum', { choices: ['new', 'paid'] }),
    column('password', 'string', 'varchar(60)', { length: 60 }),
    column('body', 'string', 'text'),
  ];
  const open = (rules) =>
    openFacts({
      ...shop,
      table: [{ ...shop.table[0], columns }],
      rule: rules.map((rule, index) => ({
        text: 'rule',
        table: 'orders',
        handlers: [],
        ...place(`rules.js:${index + 1}`),
        ...rule,
      })),
    });

  test('each kind of mismatch fails the run', async () => {
    const app = await open([
      { field: 'lines.*.note', maxLength: 21 },
      { field: 'note', type: 'string' },
      { field: 'buyer', column: 'buyer_id', nullable: true, type: 'string' },
      { field: 'total', type: 'decimal', max: 1000 },
      { field: 'state', choices: ['new', 'lost'] },
    ]);
    const answer = await app.run('audit_types');
    expect(answer.isError).toBe(true);
    expect(answer.text.split('\n')).toMatchInlineSnapshot(`
      [
        "FAIL 5 findings in 5 rules (5 tied to a column)",
        "rules.js:1 lines.*.note: longer than the column (21 > 20); rule → orders.note varchar(20)",
        "rules.js:3 buyer: nullable into NOT NULL, wrong type (string); rule → orders.buyer_id int",
        "rules.js:4 total: larger than the column (1000 > 999.99); rule → orders.total decimal(5,2)",
        "rules.js:5 state: not among the column's values (lost); rule → orders.state enum",
        "rules.js:2 note: no bound; rule → orders.note varchar(20)",
      ]
    `);
  });

  test('sound rules give no finding, and a guess does not fail', async () => {
    const app = await open([
      { field: 'note', maxLength: 20, nullable: true },
      { field: 'note', choices: ['short'] },
      { field: 'note', type: 'file' },
      { field: 'note', type: 'integer' },
      { field: 'buyer_id', type: 'string', bounded: true },
      { field: 'total', type: 'decimal', max: 999.99 },
      { field: 'password', type: 'string' },
      { field: 'body', type: 'string' },
      { field: 'note', table: undefined, likelyTables: ['people'] },
      { field: 'note', table: undefined },
    ]);
    const answer = await app.run('audit_types');
    expect(answer.isError).toBeFalsy();
    expect(answer.text.split('\n')).toMatchInlineSnapshot(`
      [
        "0 findings and 1 heuristic in 10 rules (8 tied to a column)",
        "rules.js:10 note: no bound; rule → orders.note varchar(20) (heuristic)",
      ]
    `);
  });

  test('a pattern or a custom rule is not taken to limit the length', async () => {
    const app = await open([
      { field: 'note', bounded: true },
      { field: 'note', bounded: true, maxLength: 20 },
      { field: 'body', bounded: true },
    ]);
    const { text, verdict } = await app.run('audit_types');
    expect(text.split('\n').slice(1)).toEqual([
      'unresolved (1):',
      '  rules.js:1 note: no length is stated, and its pattern or custom rule may not fit orders.note',
    ]);
    expect(verdict).not.toBe('PASS');
  });

  test('a module picks the rules of its routes', async () => {
    const app = await openFacts();
    expect((await app.run('audit_types', 'Orders.create')).text).toBe('0 findings in 1 rule (1 tied to a column)');
    expect((await app.run('audit_types', 'people')).text).toBe('0 findings in 0 rules (0 tied to a column)');
    expect((await app.run('audit_types', 'poeple')).isError).toBe(true);
  });
});
