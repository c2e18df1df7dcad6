import { expect, onTestFinished, test } from 'vitest';
import { ENGINES } from '../../../plugins/database/test/support/engines.ts';
import { startLaravelApp } from './support/app.ts';

test.for(ENGINES)('the fixture serves its screens on %s', async (engine) => {
  const app = await startLaravelApp(engine);
  onTestFinished(app.stop);
  const get = (path) => fetch(app.baseUrl + path, { headers: { accept: 'application/json' } });

  const invoices = await (await get('/api/invoices')).json();
  expect(invoices.map(({ number, status, total }) => [number, status, total])).toEqual([
    ['INV-002', 'paid', '50.00'],
    ['INV-001', 'draft', '50.00'],
  ]);
  expect(await (await get('/t/south/tickets')).text()).toContain('Welcome, south');
  const paths = ['/app/orders', '/login', '/admin/customers', '/t/north/report'];
  expect(await Promise.all(paths.map(async (path) => (await get(path)).status))).toEqual([200, 200, 401, 500]);
});
