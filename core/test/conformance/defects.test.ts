// Each planted defect must be reported, and named.
import { describe, expect, test } from 'vitest';
import { sampleProduct } from '../../../fixtures/ui/sample.ts';
import { testRows, useApp } from './support.ts';

const openApp = useApp();
const fields = { Name: 'ZZ_E2E Saw', Price: 3, Category: 'Toys' };
const cycle = { open: 'New product', fields, edit: { Price: 4 } };
const library = 'aria';
const faultsIn = (lines) => lines.filter((line) => /^(PASS|FAIL|UNSURE|✗|\?)/.test(line));

describe('crud', () => {
  const absent = 'but no row shows "ZZ_E2E Saw" in the stored list';

  // An optimistic page shows what it hoped for, so only the server's list tells the truth.
  test.each([
    [
      'silent-500',
      ['✗ create: POST /api/products 500; no notice shown', '? left behind: "ZZ_E2E Saw" (if it was stored)'],
      0,
    ],
    ['edit-ignored', ['✗ edit: PUT /api/products/3 200, but Price is "3", not "4"'], 0],
    [
      'delete-leaves-row',
      [
        '✗ delete: DELETE /api/products/3 204; notice "Product deleted", but the row is still there',
        '? left behind: "ZZ_E2E Saw"',
      ],
      1,
    ],
  ])('reports %s', async (defect, faults, left) => {
    const { app, tab } = await openApp({ library, rows: 2, defects: [defect], optimistic: true });
    expect(faultsIn(await tab.lines('crud', cycle))).toEqual(['FAIL crud', ...faults]);
    expect(testRows(app)).toHaveLength(left);
  });

  // The save may have gone over a socket, into a list that hides drafts.
  test.each(['aria', 'classic'])('is not fooled by a notice with no request behind it: %s', async (library) => {
    const { tab } = await openApp({ library, rows: 2, defects: ['save-sends-nothing'], optimistic: true });
    expect(faultsIn(await tab.lines('crud', cycle))).toEqual([
      'UNSURE crud',
      expect.stringContaining(`? create: pressed "Save", no request sent; notice "Product saved", ${absent}`),
      '? left behind: "ZZ_E2E Saw" (if it was stored)',
    ]);
  });

  test('fails a write that is stored, but redirected to an error', async () => {
    const { app, tab } = await openApp({ library: 'classic', rows: 2, defects: ['redirect-to-nowhere'] });
    expect(faultsIn(await tab.lines('crud', cycle))).toEqual([
      'FAIL crud',
      expect.stringMatching('^✗ create: POST /products 30\\d, which leads to GET /products/9999 404$'),
      expect.stringMatching('^✗ delete: .* which leads to GET /products/9999 404, gone$'),
    ]);
    expect(testRows(app)).toEqual([]);
  });

  test('passes on a sound optimistic page, and follows a renamed row', async () => {
    const { app, tab } = await openApp({ library, rows: 2, optimistic: true });
    expect(faultsIn(await tab.lines('crud', { ...cycle, edit: { Name: 'ZZ_E2E Axe' } }))).toEqual(['PASS crud']);
    expect(app.writes.map(({ method, body }) => [method, body?.name])).toEqual([
      ['POST', 'ZZ_E2E Saw'],
      ['PUT', 'ZZ_E2E Axe'],
      ['DELETE', undefined],
    ]);
  });

  test('is unsure on a simulated 403, with what the page said', async () => {
    const { app, tab } = await openApp({ library, rows: 2 });
    expect(faultsIn(await tab.lines('simulate', 'POST /api/products', 403, 'crud', cycle))).toEqual([
      'UNSURE crud',
      '? create: POST /api/products 403 (simulated); notice "You are not allowed to do that"',
    ]);
    expect(app.writes).toEqual([]);
  });

  test('is unsure of an edit that changes nothing, and still cleans up', async () => {
    const { app, tab } = await openApp({ library, rows: 2 });
    expect(faultsIn(await tab.lines('crud', { ...cycle, edit: { Price: 3 } }))).toEqual([
      'UNSURE crud',
      expect.stringContaining('? edit: it changes no value'),
    ]);
    expect(testRows(app)).toEqual([]);
  });

  test('takes identify in place of the prefix', async () => {
    const { app, tab } = await openApp({ library, rows: 2 });
    const plan = { ...cycle, fields: { ...fields, Name: 'Saw', Released: '2031-02-03' }, identify: '2031-02-03' };
    expect(faultsIn(await tab.lines('crud', plan))).toEqual(['PASS crud']);
    expect(app.store().products.map(({ id }) => id)).toEqual([1, 2]);
  });
});

test.each([
  ['crud', { ...cycle, fields: { ...fields, Name: 'Saw' } }],
  ['crud', { ...cycle, edit: { Name: 'Saw' } }],
  ['crud', { ...cycle, identify: 'Lamp 0001' }],
  ['crud', { ...cycle, fields: { ...fields, Name: 'ZZ_E2E Old' } }],
  ['matrix', { open: 'New product', fields: { ...fields, Name: 'Saw' } }],
  ['purge', 'Lamp'],
])('%s refuses to risk a row that is not its own: %j', async (action, argument) => {
  const { app, tab } = await openApp({ library, rows: 2 });
  app.store().save({ ...sampleProduct, name: 'ZZ_E2E Old' });
  await tab.say('goto', '/products');
  expect(await tab.run(action, argument)).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^UNSURE.*\n. (create: )?Nothing was done/),
  });
  expect(app.writes).toEqual([]);
});

test('purge lists what would not go', async () => {
  const { app, tab } = await openApp({ library, rows: 1, defects: ['delete-leaves-row'], optimistic: true });
  app.store().save(sampleProduct);
  await tab.say('goto', '/products');
  expect(await tab.lines('purge')).toEqual([
    'FAIL purge removed 0 rows with ZZ_E2E',
    '✗ could not remove "ZZ_E2E Chisel": DELETE /api/products/2 204; notice "Product deleted", but the row is still there',
  ]);
});

test('testRequired reports a mark that nothing enforces', async () => {
  const { tab } = await openApp({ library, rows: 1, defects: ['required-not-enforced'] });
  await tab.say('press', 'New product');
  expect(faultsIn(await tab.lines('testRequired', fields))).toEqual([
    'FAIL testRequired 3 fields',
    expect.stringContaining('✗ Category: accepted empty (POST /api/products 201'),
    expect.stringContaining('? not tried: Name, Price.'),
    expect.stringContaining('? left behind: "ZZ_E2E Saw"'),
  ]);
});

describe('matrix', { timeout: 300_000 }, () => {
  const onlyTheForm = 'only the form refuses it; sent directly, it was saved (POST 201)';

  test.each([
    [
      'rule-only-in-form',
      'Price',
      ['empty', 'past limit (-1)', 'past limit (10000)', 'wrong type ("abc")'].map(
        (probe) => `✗ Price, ${probe}: ${onlyTheForm}`,
      ),
    ],
    [
      'duplicate-crashes',
      'Name',
      ['✗ Name, duplicate ("ZZ_E2E Saw"): POST /api/products 500; notice "Something went wrong"'],
    ],
    ['value-cut', 'Notes', [expect.stringContaining('✗ Notes, at limit (200 characters): Notes is "dryxxxxxxx", not')]],
  ])('reports %s', async (defect, label, faults) => {
    const { app, tab } = await openApp({ library, rows: 1, defects: [defect] });
    const plan = { open: 'New product', fields: { ...fields, Notes: 'dry' }, only: [label] };
    expect(faultsIn(await tab.lines('matrix', plan))).toEqual(['FAIL matrix', ...faults]);
    expect(app.store().products).toHaveLength(1);
  });
});

describe.each(['aria', 'vuetify'])('tabpass on %s', (library) => {
  const rows = ['Nails', 'Glue', 'Tape'].map((Item, index) => ({ Item, Quantity: index + 1 }));
  const plan = {
    tab: 'Lines',
    add: 'Add line',
    rows,
    edit: { Nails: { Quantity: 50 } },
    remove: ['Glue'],
    save: 'Save order',
  };

  test('passes when the rows come back', async () => {
    const { app, tab } = await openApp({ library, screen: 'order' });
    expect(faultsIn(await tab.lines('tabpass', plan))).toEqual(['PASS tabpass']);
    expect(app.store().lines).toEqual([
      { item: 'Lamp', quantity: 2 },
      { item: 'Nails', quantity: 50 },
      { item: 'Tape', quantity: 3 },
    ]);
  });

  test('names the row that the server lost', async () => {
    const { tab } = await openApp({ library, screen: 'order', defects: ['line-dropped'] });
    expect(faultsIn(await tab.lines('tabpass', plan))).toEqual(['FAIL tabpass', '✗ after a reload: "Tape" is missing']);
  });
});
