import { describe, expect, test } from 'vitest';
import { tempProject } from '../../../core/test/support/index.ts';
import { call, column, linesOf, openFacts, place, route, shop } from './support/shop.ts';

describe('map_back', () => {
  const [list, create] = shop.reach;
  const reach = [
    { ...list, writes: [] },
    { ...create, tables: ['stock', 'people'], writes: ['orders', 'stock'] },
  ];

  test('tells tables written from tables read', async () => {
    const { text } = await (await openFacts({ ...shop, reach })).run('map_back', '/orders');
    expect(text).toContain('→ Order → reads orders\n');
    expect(text).toContain('→ Order → writes orders, stock; reads people\n');
  });

  test.each([
    [['POST /api/orders']],
    [['POST', '/api/orders']],
    [['POST /api/orders Orders.create server/orders.js:7']],
    [['Orders.create']],
    [['server/orders.js:7']],
    [['web/api.js:2']],
    [['checkout']],
    [['stock']],
  ])('takes %j, as an answer printed it', async (args) => {
    const lines = await linesOf((await openFacts({ ...shop, reach })).run('map_back', ...args));
    expect(lines.filter((line) => /^ {2}[A-Z]/.test(line))).toEqual([
      '  POST /api/orders Orders.create server/orders.js:7 ← web/api.js:2 (on web/OrderList.vue)',
    ]);
  });

  test('keeps apart the handlers that share a line', async () => {
    const behind = (handler, writes) => ({
      ...place('a.js:1'),
      handler,
      services: [],
      models: [],
      tables: ['t'],
      writes,
    });
    const app = await openFacts({
      route: [route('GET /a list a.js:1'), route('POST /a create a.js:1')],
      reach: [behind('list', []), behind('create', ['t'])],
    });
    expect((await app.run('map_back', 'GET /a')).text).toMatch(/→ reads t$/);
    expect((await app.run('map_back', 'POST /a')).text).toMatch(/→ writes t$/);
  });

  test.each([
    ['', false],
    ['<button type="button" data-bs-toggle="modal">Help</button>', false],
    ['<button type="button">Archive</button>', true],
    ['<button>Archive</button>', true],
    ['<tag-picker></tag-picker>', true],
    ['<div id="app"></div>', true],
    ['<span data-url="/poll"></span>', true],
    ['<script src="edit.js"></script>', true],
  ])('what the layout and a bundle may send is a gap of a form with %j: %s', async (extra, isGap) => {
    const pages = ['a', 'b', 'c', 'd', 'e', 'f'];
    const app = await openFacts(
      {
        route: pages.map((name, index) => route(`ANY /${name} ${name} server.js:${index + 1}`)),
        screen: pages.map((name) => ({ path: `/${name}`, ...place(`${name}.tpl`), parts: ['base.tpl'] })),
        call: () => ({
          facts: [call('POST /a a.tpl:1', ['a.tpl'])],
          gaps: [
            { ...place('base.tpl:9'), reason: 'inline scripts', unread: true },
            { ...place('js/main.js'), reason: 'a bundle', unread: true, within: 'js' },
          ],
        }),
      },
      {
        root: tempProject({ 'a.tpl': `<form method="post"><input><button>Save</button></form>${extra}`, 'b.tpl': '' }),
      },
    );
    const line = 'not read: inline scripts (base.tpl:9), a bundle';
    expect((await linesOf(app.run('map_back', '/a'))).includes(line)).toBe(isGap);
    expect(await linesOf(app.run('map_back', '/b'))).toContain(line);
  });
});

describe('audit_types', () => {
  const rule = (field, line, more) => ({
    field,
    text: 'rule',
    table: 'orders',
    ...place(`r.js:${line}`),
    handlers: [],
    ...more,
  });

  test('a finding that later code may undo is heuristic, and a line is one finding', async () => {
    const rules = [
      rule('note', 1, { maxLength: 30, laterCode: 'a mutator' }),
      rule('total', 2, { nullable: true, type: 'decimal' }),
      rule('buyer_id', 2, { nullable: true, type: 'integer' }),
    ];
    expect(await linesOf((await openFacts({ ...shop, rule: rules })).run('audit_types'))).toEqual([
      'FAIL 1 finding and 1 heuristic in 3 rules (3 tied to a column)',
      'r.js:2 total: nullable into NOT NULL; rule → orders.total decimal(5,2); also orders.buyer_id: nullable into NOT NULL',
      'r.js:1 note: longer than the column (30 > 20); rule → orders.note varchar(20) (heuristic: a mutator may undo it)',
    ]);
  });

  test('finds a field that is not fillable, and a cast that loses what the column holds', async () => {
    const cast = (name, line, type, scale?) => ({ column: name, ...place(`m.js:${line}`), type, scale });
    const [orders] = shop.table;
    const app = await openFacts({
      table: [{ ...orders, columns: [...orders.columns, column('rate', 'decimal', 'decimal(8,4)', { scale: 4 })] }],
      model: [
        {
          ...shop.model[0],
          casts: { total: 'int', rate: 'decimal:2' },
          castTypes: [cast('total', 1, 'integer'), cast('rate', 2, 'decimal', 2), cast('buyer_id', 3, 'integer')],
        },
      ],
      rule: ['buyer_id', 'total'].map((field, index) =>
        rule(field, index + 1, { type: 'integer', bulkAssignedTo: 'shop.Order' }),
      ),
    });
    expect(await linesOf(app.run('audit_types'))).toEqual([
      'FAIL 3 findings in 2 rules (2 tied to a column)',
      'r.js:1 buyer_id: validated but not fillable; rule → orders.buyer_id int',
      'm.js:1 total: the cast loses the fraction; int → orders.total decimal(5,2)',
      'm.js:2 rate: the cast loses decimal places (2 < 4); decimal:2 → orders.rate decimal(8,4)',
    ]);
  });
});
