import { startParcels } from '../../../fixtures/parcels/app.ts';
import { withServer } from './show.ts';

const parcel = { Recipient: 'ZZ_E2E Bakery', Address: '12 Harbour Street, second floor', 'Door code': '4821' };

export async function showDatabase(): Promise<void> {
  const app = await startParcels();
  const project = { base_url: app.url, database: app.databaseUrl };
  try {
    await withServer('What a click really wrote, in an app with two planted defects', { project }, async (ask) => {
      await ask('test', { action: 'newtab', args: ['/'] });
      await ask('test', { action: 'fill', args: [parcel] });
      await ask('test', { action: 'verify', args: ['press', 'Send'] }, /^FAIL verify: 2 defects/);
      await ask('run', { script: 'sql', args: ['SELECT * FROM parcels'] });
    });
  } finally {
    await app.close();
  }
}
