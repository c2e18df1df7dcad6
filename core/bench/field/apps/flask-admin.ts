import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import type { FieldApp } from '../app.ts';
import { fromCondaForge } from '../install.ts';

// With a newer WTForms, Flask-Admin's forms answer 500.
const PACKAGES = ['python=3.12', 'flask-admin=1.6', 'flask-sqlalchemy', 'wtforms<3.2'];

export const flaskAdmin: FieldApp = {
  name: 'flask-admin',
  engine: 'sqlite',
  async start({ root, port, url, database }) {
    const python = join(await fromCondaForge('flask-admin', PACKAGES), 'python');
    await cp('fixtures/field/flask-admin', root, { recursive: true });
    return startServer(python, ['app.py', database.name, String(port)], () => fetch(url), { cwd: root });
  },
  bookkeeping: [],
  types: [
    {
      name: 'suppliers',
      list: '/admin/supplier/',
      table: 'supplier',
      plan: {
        fields: { Name: 'ZZ_E2E Timber', Email: 'timber@example.test', Address: '12 Harbour Road' },
        edit: { Address: '40 Station Square' },
      },
      lose: { label: 'Email', column: 'email' },
      cut: { label: 'Address', column: 'address' },
      harm: 'delete',
    },
    {
      name: 'events',
      list: '/admin/event/',
      table: 'event',
      plan: {
        fields: { Title: 'ZZ_E2E Open day', Day: '2031-03-14', Public: true, Venue: 'The old warehouse' },
        edit: { Venue: 'The new showroom' },
      },
      lose: { label: 'Day', column: 'day' },
      cut: { label: 'Venue', column: 'venue' },
      harm: { overwrite: 'venue' },
    },
    {
      name: 'articles',
      list: '/admin/article/',
      table: 'article',
      plan: {
        fields: {
          Title: 'ZZ_E2E Oiling a saw',
          Supplier: 'Supplier 02',
          Tags: ['Care', 'Tools'],
          Status: 'published',
          Body: 'A thin coat is enough',
        },
        edit: { Body: 'Two thin coats are better' },
      },
      lose: { label: 'Supplier', column: 'supplier_id' },
      cut: { label: 'Body', column: 'body' },
      harm: { overwrite: 'body' },
    },
  ],
};
