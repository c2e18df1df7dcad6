import { startApp } from '../../../fixtures/ui/app.ts';
import { withServer } from './show.ts';

const product = {
  Name: 'ZZ_E2E lamp',
  Price: 12.5,
  Released: '2025-03-14',
  Category: 'Tools',
  Supplier: 'Zenith Works',
};

export async function showScreen(): Promise<void> {
  const app = await startApp({ library: 'vuetify' });
  try {
    await withServer('A Vuetify screen in Chrome', { project: { base_url: app.url } }, async (ask) => {
      const test = (action: string, ...args: unknown[]) => ask('test', { action, args });
      await test('newtab', '/products');
      await test('press', 'New product');
      await test('fill', product);
      await test('press', 'Save');
      const saved = app.store().products.find(({ name }) => name === product.Name);
      if (!saved) throw new Error('The app did not receive the record.');
      console.log(`\nThe app now holds: ${JSON.stringify(saved)}`);

      const fields = { ...product, Name: 'ZZ_E2E chisel' };
      await test('crud', { open: 'New product', fields, edit: { Price: 99 } });
      await test('steps', ['press', 'New product'], ['fill', fields]);
      await ask(
        'test',
        { action: 'simulate', args: ['POST /api/products', 403, 'press', 'Save'] },
        /403 \(simulated\)/,
      );
    });
  } finally {
    await app.close();
  }
}
