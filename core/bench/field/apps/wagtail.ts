import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import { type FieldApp, PASSWORD } from '../app.ts';
import { fromCondaForge, installed } from '../install.ts';

const FIXTURE = 'fixtures/field/wagtail';

export const wagtail: FieldApp = {
  name: 'wagtail',
  engine: 'sqlite',
  async start({ root, port, url, database }) {
    const python = join(await fromCondaForge('wagtail', ['python=3.12', 'wagtail=7.3']), 'python');
    await cp(FIXTURE, root, { recursive: true });
    const migrate = ['env', 'DATABASE=migrated.sqlite', python, '-m', 'django', 'migrate', '--settings=base_settings'];
    const migrated = await installed('wagtail-tables', [migrate], [join(FIXTURE, 'base_settings.py')]);
    await cp(join(migrated, 'migrated.sqlite'), database.name);
    const options = { cwd: root, env: { DATABASE: database.name } };
    return startServer(python, ['serve.py', String(port), PASSWORD], () => fetch(`${url}/admin/login/`), options);
  },
  login: { user: 'admin', password: PASSWORD },
  bookkeeping: [
    'django_session',
    'wagtailadmin_editingsession',
    'wagtailcore_modellogentry',
    'wagtailcore_pagelogentry',
    'wagtailcore_page.numchild',
    'wagtailcore_referenceindex',
    'wagtailsearch_indexentry',
    'wagtailusers_userprofile',
  ],
  types: [
    {
      name: 'redirects',
      list: '/admin/redirects/',
      table: 'wagtailredirects_redirect',
      plan: {
        fields: {
          'Redirect from': '/ZZ_E2E-old-shop',
          Permanent: false,
          'Redirect to any URL': 'https://example.test/shop',
        },
        edit: { 'Redirect to any URL': 'https://example.test/store' },
        identify: '/ZZ_E2E-old-shop',
      },
      lose: { label: 'Redirect to any URL', column: 'redirect_link' },
      cut: { label: 'Redirect to any URL', column: 'redirect_link' },
      harm: { overwrite: 'redirect_link' },
    },
    {
      name: 'users',
      list: '/admin/users/',
      table: 'auth_user',
      plan: {
        fields: {
          Username: 'ZZ_E2E_support',
          Email: 'support@example.test',
          'First Name': 'Support',
          'Last Name': 'Desk and phones',
          Password: 'long-enough-7731',
          'Password confirmation': 'long-enough-7731',
        },
        edit: { Email: 'help@example.test', 'Last Name': 'Desk and letters' },
      },
      lose: { label: 'Email', column: 'email' },
      cut: { label: 'Last Name', column: 'last_name' },
      harm: 'delete',
    },
    {
      name: 'pages',
      list: '/admin/pages/2/',
      table: 'wagtailcore_page',
      plan: {
        fields: { Title: 'ZZ_E2E Opening hours', Intro: 'When the shop is open', Date: '2031-03-14' },
        edit: { Title: 'ZZ_E2E Summer hours' },
        save: 'Save draft',
      },
      lose: { label: 'Date', column: 'date', table: 'news_articlepage' },
      cut: { label: 'Intro', column: 'intro', table: 'news_articlepage' },
      harm: { overwrite: 'title' },
    },
  ],
};
