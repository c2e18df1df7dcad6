import { join } from 'node:path';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import type { FieldApp } from '../app.ts';
import { fromCondaForge } from '../install.ts';
import { postJson, seeded } from '../seed.ts';

// Its server imports the last two, which its package leaves out.
const PACKAGES = ['python=3.11', 'prefect=3.6', 'sqlalchemy=2.0', 'greenlet', 'lupa'];

async function seed(url: string): Promise<void> {
  for (const name of ['billing', 'search', 'shipping']) {
    await postJson(`${url}/api/variables/`, { name: `${name}_host`, value: `${name}.example.test`, tags: ['hosts'] });
    await postJson(`${url}/api/v2/concurrency_limits/`, { name: `${name}-jobs`, limit: 3 });
  }
}

export const prefect: FieldApp = {
  name: 'prefect',
  engine: 'sqlite',
  async start({ root, port, url, database }) {
    const python = join(await fromCondaForge('prefect', PACKAGES), 'python');
    const env = {
      PREFECT_HOME: root,
      PREFECT_SERVER_DATABASE_CONNECTION_URL: `sqlite+aiosqlite:///${database.name}`,
      PREFECT_SERVER_DATABASE_TIMEOUT: '60',
      PREFECT_SERVER_UI_API_URL: `${url}/api`,
      PREFECT_SERVER_UI_STATIC_DIRECTORY: join(root, 'ui'),
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: 'false',
      PREFECT_SERVER_ANALYTICS_ENABLED: 'false',
      DO_NOT_TRACK: '1',
    };
    const args = ['-m', 'prefect', 'server', 'start', '--host', '127.0.0.1', '--port', String(port), '--no-services'];
    return seeded(await startServer(python, args, () => fetch(`${url}/api/health`), { cwd: root, env }), seed(url));
  },
  bookkeeping: [],
  types: [
    {
      name: 'variables',
      list: '/variables',
      table: 'variable',
      plan: {
        // The form refuses capitals.
        fields: { Name: 'zz_e2e_mail_host', Value: '"mail.example.test"' },
        edit: { Value: '"smtp.example.test"' },
        identify: 'zz_e2e_mail_host',
      },
      lose: { label: 'Value', column: 'value' },
      cut: { label: 'Value', column: 'value', spoiled: 'json_quote(substr(NEW.value, 2, 8))' },
      harm: { overwrite: 'value' },
    },
    {
      name: 'limits',
      list: '/concurrency-limits',
      table: 'concurrency_limit_v2',
      plan: {
        fields: { Name: 'ZZ_E2E-mail-jobs', 'Concurrency Limit': 5, 'Slot Decay Per Second': 0.5, Active: true },
        edit: { 'Concurrency Limit': 8 },
      },
      lose: { label: 'Slot Decay Per Second', column: 'slot_decay_per_second', spoiled: '0' },
      cut: { label: 'Name', column: 'name' },
      harm: 'delete',
    },
  ],
};
