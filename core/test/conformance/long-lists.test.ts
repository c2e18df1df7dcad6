// Lists with too many pages to turn, where a check needs the search box.
import { expect, test } from 'vitest';
import { sampleProduct } from '../../../fixtures/ui/sample.ts';
import { testRows, useApp } from './support.ts';

const openApp = useApp();
const fields = { Name: 'ZZ_E2E Saw', Price: 3, Category: 'Toys' };
const cycle = { open: 'New product', fields, edit: { Name: 'ZZ_E2E Axe' } };
const long = { rows: 5000, pageSize: 2 };
const faultsIn = (lines) => lines.filter((line) => /^(PASS|FAIL|✗)/.test(line));

// One box filters as it is typed in, and the other on Enter.
test.each(['aria', 'classic'])('crud on %s passes, and leaves the list as it found it', async (library) => {
  const { app, tab } = await openApp({ library, ...long });
  const before = await tab.say('read', 'Search');
  expect(faultsIn(await tab.lines('crud', cycle))).toEqual(['PASS crud']);
  expect(app.writes).toHaveLength(3);
  expect(testRows(app)).toEqual([]);
  expect(await tab.say('read', 'Search')).toBe(before);
  expect(await tab.say('state')).toContain('Lamp 0001');
});

test('crud still sees a row that would not go', async () => {
  const { tab } = await openApp({ library: 'aria', ...long, defects: ['delete-leaves-row'], optimistic: true });
  expect(faultsIn(await tab.lines('crud', cycle))).toEqual([
    'FAIL crud',
    '✗ delete: DELETE /api/products/5001 204; notice "Product deleted", but the row is still there',
  ]);
});

test('an empty search is no proof, when the box does not cover the column', async () => {
  const { app, tab } = await openApp({ library: 'aria', rows: 12, pageSize: 2, defects: ['delete-leaves-row'] });
  const plan = { ...cycle, fields: { ...fields, Released: '2031-02-03' }, identify: '2031-02-03' };
  expect(faultsIn(await tab.lines('crud', plan))).toEqual([
    'FAIL crud',
    '✗ delete: DELETE /api/products/13 204; notice "Product deleted", but the row is still there',
  ]);
  expect(await tab.run('crud', plan)).toMatchObject({ text: expect.stringContaining('Nothing was done') });
  expect(testRows(app)).toHaveLength(1);
});

test('purge reads every page after it has searched, and keeps a row that only points at a test record', async () => {
  const { app, tab } = await openApp({ library: 'aria', rows: 12, pageSize: 2 });
  app.store().save(sampleProduct);
  app.store().products.push({ ...sampleProduct, id: 99, name: 'Rake', supplier: 'ZZ_E2E Works' });
  await tab.say('goto', '/products');
  expect(await tab.lines('purge')).toEqual([
    'PASS purge removed 1 row with ZZ_E2E, none left',
    'removed: "ZZ_E2E Chisel"',
    'kept, since the prefix is not in their own name: "Rake"',
  ]);
  expect(app.store().products).toHaveLength(13);
});

test('matrix finds its rows, and leaves none', async () => {
  const { app, tab } = await openApp({ library: 'aria', ...long });
  expect(await tab.lines('matrix', { open: 'New product', fields, only: ['Name'] })).toContain(
    'Name|form+server|saved|form+server|-|server',
  );
  expect(testRows(app)).toEqual([]);
});
