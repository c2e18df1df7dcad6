import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import { type FieldApp, PASSWORD } from '../app.ts';
import { fromCondaForge, installed } from '../install.ts';
import { postJson, seeded } from '../seed.ts';

// SQLAlchemy-Utils does not load beside a newer SQLAlchemy.
const PACKAGES = ['python=3.12', 'apache-airflow-core=3.1', 'sqlalchemy<2.1'];
// With no Fernet key, values are stored as they were typed.
const SETTINGS = { AIRFLOW__CORE__LOAD_EXAMPLES: 'False', AIRFLOW__CORE__FERNET_KEY: '' };

async function seed(url: string): Promise<void> {
  const body = JSON.stringify({ username: 'admin', password: PASSWORD });
  const reply = await fetch(`${url}/auth/token`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  const { access_token } = (await reply.json()) as { access_token: string };
  const post = (path: string, record: object) =>
    postJson(`${url}/api/v2/${path}`, record, { authorization: `Bearer ${access_token}` });
  for (const name of ['billing', 'search', 'shipping']) {
    const description = `All about ${name}`;
    await post('variables', { key: `${name}_region`, value: 'north', description });
    await post('pools', { name, slots: 4, description });
    await post('connections', { connection_id: name, conn_type: 'generic', host: `${name}.example.test`, description });
  }
}

export const airflow: FieldApp = {
  name: 'airflow',
  engine: 'sqlite',
  async start({ root, port, url, database }) {
    const program = join(await fromCondaForge('airflow', PACKAGES), 'airflow');
    const settings = Object.entries(SETTINGS).map((setting) => setting.join('='));
    const migrate = ['env', ...settings, 'sh', '-c', 'AIRFLOW_HOME="$PWD" "$0" db migrate', program];
    await cp(join(await installed('airflow-tables', [migrate]), 'airflow.db'), database.name);
    const home = join(root, 'airflow');
    await mkdir(home);
    await writeFile(join(home, 'simple_auth_manager_passwords.json.generated'), JSON.stringify({ admin: PASSWORD }));
    const env = { ...SETTINGS, AIRFLOW_HOME: home, AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: `sqlite:///${database.name}` };
    const args = ['api-server', '--apps', 'core', '--host', '127.0.0.1', '--port', String(port), '--workers', '1'];
    return seeded(await startServer(program, args, () => fetch(url), { cwd: root, env }), seed(url));
  },
  login: { user: 'admin', password: PASSWORD },
  bookkeeping: ['log'],
  types: [
    {
      name: 'variables',
      list: '/variables',
      table: 'variable',
      plan: {
        fields: { Key: 'ZZ_E2E_region', Value: 'south and west', Description: 'Where the orders go' },
        edit: { Description: 'Where the returns go' },
      },
      lose: { label: 'Description', column: 'description' },
      cut: { label: 'Value', column: 'val' },
      harm: { overwrite: 'description' },
      countsDeleted: true,
    },
    {
      name: 'pools',
      list: '/pools',
      table: 'slot_pool',
      plan: {
        fields: { Name: 'ZZ_E2E_reports', Slots: 7, Description: 'For the nightly reports' },
        edit: { Description: 'For the weekly reports' },
      },
      lose: { label: 'Description', column: 'description' },
      cut: { label: 'Description', column: 'description' },
      harm: 'delete',
      countsDeleted: true,
    },
    {
      name: 'connections',
      list: '/connections',
      table: 'connection',
      plan: {
        fields: {
          'Connection ID': 'ZZ_E2E_warehouse',
          'Connection Type': 'Generic',
          Description: 'Holds the stock figures',
          Host: 'warehouse.example.test',
        },
        edit: { Description: 'Holds the sales figures' },
      },
      lose: { label: 'Host', column: 'host' },
      cut: { label: 'Description', column: 'description' },
      harm: 'delete',
    },
  ],
};
