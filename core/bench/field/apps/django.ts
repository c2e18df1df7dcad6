import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import { type FieldApp, PASSWORD, type RecordType } from '../app.ts';
import { fromCondaForge } from '../install.ts';
import { seeded } from '../seed.ts';

const products: RecordType = {
  name: 'products',
  list: '/admin/stock/product/',
  table: 'stock_product',
  plan: {
    fields: {
      Name: 'ZZ_E2E Saw',
      Price: 12.5,
      Released: '2025-03-14',
      Category: 'Tools',
      Tags: ['Gift', 'Sale'],
      Active: true,
      Condition: 'Used',
      Notes: 'Keep it dry and sharp',
    },
    edit: { Price: 99 },
  },
  lose: { label: 'Released', column: 'released' },
  cut: { label: 'Notes', column: 'notes' },
  harm: { overwrite: 'price' },
};

const users: RecordType = {
  name: 'users',
  list: '/admin/auth/user/',
  table: 'auth_user',
  plan: {
    fields: { Username: 'ZZ_E2E_support', Password: 'long-enough-7731', 'Password confirmation': 'long-enough-7731' },
    edit: { 'First name': 'Support desk', 'Email address': 'support@example.test', 'Staff status': true },
  },
  lose: { label: 'Email address', column: 'email' },
  cut: { label: 'First name', column: 'first_name' },
  harm: { overwrite: 'first_name' },
};

export const django: FieldApp = {
  name: 'django',
  engine: 'postgres',
  async start({ root, port, url, database }) {
    const programs = await fromCondaForge('django', ['python=3.12', 'django=6.0', 'psycopg2']);
    await cp('fixtures/ui/admins/django', root, { recursive: true });
    const args = ['serve.py', database.url, String(port), PASSWORD];
    const stop = await startServer(join(programs, 'python'), args, () => fetch(url), { cwd: root });
    const teams = ['billing', 'shipping'].map(
      (name) => `('${name}', '!', '', '', '${name}@example.test', false, false, true, now())`,
    );
    const addUsers = `INSERT INTO auth_user
      (username, password, first_name, last_name, email, is_superuser, is_staff, is_active, date_joined) VALUES ${teams}`;
    return seeded(stop, database.query(addUsers));
  },
  login: { user: 'admin', password: PASSWORD },
  bookkeeping: ['django_admin_log', 'django_session'],
  types: [products, users],
};
