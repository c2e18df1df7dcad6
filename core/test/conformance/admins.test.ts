// Applications that others wrote, judged by what is in their databases.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { adminPassword, startAdminer, startDjangoAdmin } from '../../../fixtures/ui/admins/start.ts';
import { connectTo } from './support.ts';

function useAdmin(start, signIn) {
  const session = {};
  beforeAll(async () => {
    session.app = await start();
    session.tab = await connectTo(session.app.url);
    await signIn(session);
  });
  afterAll(async () => {
    await session.tab?.close();
    await session.app?.close();
  });
  return session;
}

describe("Django's admin", () => {
  const session = useAdmin(startDjangoAdmin, async ({ tab }) => {
    await tab.say('newtab', '/admin/');
    await tab.say('steps', ['fill', { Username: 'admin', Password: adminPassword }], ['press', 'Log in']);
  });
  const fields = {
    Name: 'ZZ_E2E Saw',
    Price: 12.5,
    Released: '2025-03-14',
    Category: 'Tools',
    Tags: ['Gift', 'Sale'],
    Active: true,
    Condition: 'Used',
    Notes: 'dry',
  };

  test('a form reads as a person sees it', async () => {
    await session.tab.say('goto', '/admin/stock/product/1/change/');
    expect(await session.tab.lines('state')).toContain(
      'fields: Name="Atlas 1", Price="1.00", Released="", Category="Books", Tags=[], Active=false, Condition="New", Notes=""',
    );
  });

  test("crud deletes from the record's own page, and not the category that it points to", async () => {
    const { app, tab } = session;
    await tab.say('goto', '/admin/stock/product/');
    expect(await tab.say('crud', { open: 'Add product', fields, edit: { Price: 99 } })).toMatch(
      /^PASS crud\n.*\nreopen: 8 fields kept/,
    );
    expect(app.query('SELECT object_repr AS name, change_message AS change FROM django_admin_log ORDER BY id')).toEqual(
      [
        { name: 'ZZ_E2E Saw', change: '[{"added": {}}]' },
        { name: 'ZZ_E2E Saw', change: '[{"changed": {"fields": ["Price"]}}]' },
        { name: 'ZZ_E2E Saw', change: '' },
      ],
    );
    expect(app.query('SELECT id FROM stock_product ORDER BY id')).toEqual([{ id: 1 }, { id: 2 }, { id: 3 }]);
  });

  test('a refusal that comes back with status 200 is a refusal', async () => {
    await session.tab.say('goto', '/admin/stock/product/');
    const plan = {
      open: 'Add product',
      fields: { Name: 'ZZ_E2E Saw', Category: 'Tools', Price: '' },
      edit: { Price: 1 },
    };
    expect(await session.tab.lines('crud', plan)).toEqual([
      'UNSURE crud',
      expect.stringMatching(/^\? create: POST \S+ 200; Price: "This field is required."/),
    ]);
  });

  test('tabpass on inline rows', async () => {
    const { app, tab } = session;
    await tab.say('goto', '/admin/stock/order/1/change/');
    const rows = [
      { Item: 'Nails', Quantity: 1 },
      { Item: 'Glue', Quantity: 2 },
    ];
    await tab.say('tabpass', {
      add: 'Add another Line',
      rows,
      edit: { Nails: { Quantity: 5 } },
      remove: ['Glue'],
      save: 'Save',
    });
    expect(app.query('SELECT item, quantity FROM stock_line ORDER BY id')).toEqual([
      { item: 'Lamp', quantity: 2 },
      { item: 'Nails', quantity: 5 },
    ]);
  });
});

describe('Adminer', () => {
  const session = useAdmin(startAdminer, async ({ app, tab }) => {
    await tab.say('newtab', '/?sqlite=');
    await tab.say(
      'steps',
      ['fill', { Password: adminPassword, Database: app.database }],
      ['press', 'Login'],
      ['press', 'select'],
    );
  });

  test("a row's heading names its typed field, and crud passes", async () => {
    const { app, tab } = session;
    const plan = { open: 'New item', fields: { name: 'ZZ_E2E Saw', price: 12.5, notes: 'dry' }, edit: { price: 99 } };
    expect(await tab.say('crud', plan)).toMatch(/^PASS crud/);
    expect(app.query('SELECT name FROM products ORDER BY id')).toEqual([{ name: 'Atlas' }, { name: 'Drum' }]);

    await tab.say('steps', ['press', plan.open], ['fill', plan.fields], ['press', 'Save']);
    expect(app.query('SELECT name, price, notes FROM products WHERE id > 2')).toEqual([plan.fields]);
  });
});
