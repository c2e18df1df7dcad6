import { resolve } from 'node:path';
import { withServer } from './show.ts';

export const showCode = (): Promise<void> =>
  withServer('The code of a Laravel and Vue app', { root: resolve('fixtures/laravel-vue') }, async (ask) => {
    await ask('search', { query: 'InvoiceRequest' });
    await ask('read', { symbol: 'InvoiceController::store' });
    await ask('run', { script: 'routes', args: ['invoices'] });
  });
