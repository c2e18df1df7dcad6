// One suite for every page in fixtures/ui. The judge is what the server received and stored.
import { describe, expect, test } from 'vitest';
import { libraries, widgetSets } from '../../../fixtures/ui/app.ts';
import { sampleFields, sampleProduct } from '../../../fixtures/ui/sample.ts';
import { cycle, testRows, useApp } from './support.ts';

const openApp = useApp();
const required = { Name: 'ZZ_E2E Saw', Price: 3, Category: 'Toys' };

/** Where the pages differ: Quasar's date is a plain masked input, and the classic supplier is free text with a datalist. */
const otherKinds = {
  classic: { Supplier: 'text' },
  quasar: { Released: 'text' },
  // Nothing tells that this list takes several until it holds several.
  radix: { Tags: 'select' },
  reka: { Tags: 'tags' },
  turbo: { Tags: 'tags', Supplier: 'text' },
};

describe.each([...libraries, ...widgetSets])('%s', { timeout: 600_000 }, (library) => {
  test('state, inventory, fill and press make a record', async () => {
    const { app, tab } = await openApp({ library });
    expect(await tab.say('state')).toContain('25 rows: Name|Price|Released|Category|Supplier|Active|Actions');
    const fields = (await tab.say('inventory', 'New product'))
      .split('\n')
      .filter((line) => line.split(':')[0] in sampleFields);
    expect(fields.map((line) => line.split(':')[0])).toEqual(Object.keys(sampleFields));
    expect(fields.filter((line) => line.includes('required')).map((line) => line.split(':')[0])).toEqual(
      Object.keys(required),
    );
    const kinds = Object.fromEntries(fields.map((line) => /^(\w+): (\w+)/.exec(line).slice(1)));
    expect(kinds).toEqual({
      ...{ Name: 'text', Price: 'number', Category: 'select', Condition: 'radio', Notes: 'textarea' },
      ...{ Released: 'date', Tags: 'multiselect' },
      Supplier: expect.stringMatching(/^(autocomplete|select)$/),
      Active: expect.stringMatching(/^(switch|checkbox)$/),
      ...otherKinds[library],
    });

    await tab.say('press', 'New product');
    const miss = await tab.run('fill', { Category: 'Boats' });
    expect(miss).toEqual({
      isError: true,
      text: expect.stringContaining('Books, Garden, Kitchen, Music, Tools, Toys'),
    });
    await tab.say('fill', sampleFields);
    expect(app.writes).toEqual([]);
    expect(await tab.say('press', 'Save')).toMatch(/POST \S*products (201|303).*Product saved/);
    expect(testRows(app)).toEqual([{ ...sampleProduct, id: 26 }]);
  });

  test('crud passes, with exactly one create, update and delete', async () => {
    const { app, tab } = await openApp({ library });
    const before = structuredClone(app.store().products);
    expect(await tab.lines('crud', cycle)).toEqual([
      'PASS crud',
      expect.stringMatching(/^create: POST \S+ (201, id 26|303)$/),
      'reopen: 9 fields kept',
      expect.stringMatching(/^edit: \w+ \S+\/26 (200|303), kept$/),
      expect.stringMatching(/^delete: \w+ \S+\/26\S* (204|303), gone$/),
    ]);
    expect(app.writes.map(({ body }) => body?.category && [String(body.price), body.category, body.tags])).toEqual([
      ['12.5', 'Tools', sampleFields.Tags],
      ['99', 'Garden', sampleFields.Tags],
      undefined,
    ]);
    expect(app.store().products).toEqual(before);
  });
});

describe.each(libraries)('%s', { timeout: 600_000 }, (library) => {
  test('crud names each value that the server lost, on a later page of the list', async () => {
    const { app, tab } = await openApp({ library, rows: 7, pageSize: 3, defects: ['field-dropped', 'value-cut'] });
    const lines = await tab.lines('crud', cycle);
    expect(lines.filter((line) => /^(FAIL|✗)/.test(line))).toEqual([
      'FAIL crud',
      '✗ reopen: Supplier is "", not "Zenith Works"; Notes is "Keep it dr", not "Keep it dry and sharp"',
    ]);
    expect(app.store().products).toHaveLength(7);
  });

  test('emptySubmit and testRequired see the form refuse', async () => {
    const { app, tab } = await openApp({ library, rows: 2 });
    await tab.say('press', 'New product');
    const empty = await tab.lines('emptySubmit');
    expect(empty.slice(0, 4).map((line) => line.replace(/: ".*/, ''))).toEqual([
      'emptySubmit: 3 field errors, no request sent',
      ...Object.keys(required),
    ]);
    expect((await tab.lines('testRequired', required)).map((line) => line.replace(/, ".*/, ''))).toEqual([
      'PASS testRequired 3 fields',
      'Category: refused by the form',
      'Name: refused by the form',
      'Price: refused by the form',
    ]);
    expect(app.writes).toEqual([]);
  });

  test('matrix finds no fault and leaves nothing', async () => {
    const { app, tab } = await openApp({ library, rows: 2 });
    expect(await tab.lines('matrix', { open: 'New product', fields: required })).toEqual([
      'PASS matrix',
      'valid: saved',
      'field|empty|at limit|past limit|wrong type|duplicate',
      'Name|form+server|saved|form+server|-|server',
      'Price|form+server|saved|form+server|form+server|-',
      'Category|form+server|-|-|-|-',
    ]);
    expect(app.store().products).toHaveLength(2);
  });

  test('purge deletes the test rows of every page, and no other', async () => {
    const { app, tab } = await openApp({ library, rows: 5, pageSize: 3 });
    for (const name of ['ZZ_E2E one', 'About ZZ_E2E', 'ZZ_E2E two']) app.store().save({ ...sampleProduct, name });
    await tab.say('goto', '/products');
    expect(await tab.say('purge')).toBe(
      'PASS purge removed 2 rows with ZZ_E2E, none left\nremoved: "ZZ_E2E one", "ZZ_E2E two"',
    );
    expect(app.store().products.map(({ id }) => id)).toEqual([1, 2, 3, 4, 5, 7]);
  });

  test('audit finds nothing but icon buttons with no name', async () => {
    const { tab } = await openApp({ library });
    const flaws = async () =>
      (await tab.lines('audit')).slice(1).filter((line) => !line.startsWith('✗ unnamed button'));
    expect(await flaws()).toEqual([]);
    await tab.say('press', 'New product');
    await tab.say('fill', sampleFields);
    expect(await flaws()).toEqual([]);
  });
});
