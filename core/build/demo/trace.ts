import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ORDERS_ROOT, startOrders } from '../../../fixtures/express-otel/start.ts';
import { withServer } from './show.ts';

export async function showTrace(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'webscope-orders-'));
  const { project, stop } = await startOrders(`sqlite:${join(folder, 'orders.db')}`);
  try {
    await withServer(
      'What the server did for a click, through OpenTelemetry',
      { root: ORDERS_ROOT, project },
      async (ask) => {
        await ask('test', { action: 'newtab', args: ['/'] });
        await ask('test', { action: 'fill', args: [{ Customer: 'ZZ_E2E Bakery' }] });
        await ask('test', { action: 'trace', args: ['press', 'Order'] }, /\(N\+1\)/);
      },
    );
  } finally {
    await stop();
    rmSync(folder, { recursive: true });
  }
}
