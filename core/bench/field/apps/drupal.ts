import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import { type FieldApp, PASSWORD } from '../app.ts';
import { fromCondaForge, installed } from '../install.ts';

// Twig is held back in composer.json: with its newest, every page answers 500.
const FILES = ['composer.json', 'settings.php', 'install.php'].map((file) => join('fixtures/field/drupal', file));
const DELETE = ['List additional actions', 'Delete'];
const CACHES =
  'access_policy bootstrap config container data default discovery dynamic_page_cache entity menu page render toolbar';

export const drupal: FieldApp = {
  name: 'drupal',
  engine: 'sqlite',
  async start({ port, url, database }) {
    const php = join(await fromCondaForge('php', ['php>=8.4']), 'php');
    const install = ['install', '--no-interaction', '--no-plugins', '--ignore-platform-req=ext-gd'];
    const options = ['-d', 'opcache.enable_cli=1', '-d', 'display_errors=0', '-d', 'memory_limit=512M'];
    const commands = [
      ['env', 'COMPOSER_ALLOW_SUPERUSER=1', php, await which('composer'), ...install],
      ['env', 'DATABASE=installing.sqlite', php, ...options, 'install.php', PASSWORD],
    ];
    const folder = await installed('drupal', commands, FILES);
    await cp(join(folder, 'installed.sqlite'), database.name);
    const args = [...options, '-S', `127.0.0.1:${port}`, '.ht.router.php'];
    const site = { cwd: join(folder, 'vendor/drupal'), env: { DATABASE: database.name } };
    return startServer(php, args, () => fetch(`${url}/user/login`), site);
  },
  login: { user: 'admin', password: PASSWORD },
  bookkeeping: [
    ...CACHES.split(' ').map((bin) => `cache_${bin}`),
    'cachetags',
    'history',
    'key_value',
    'key_value_expire',
    'semaphore',
    'sessions',
    'users_field_data.access',
    'watchdog',
  ],
  // A defect needs a table with a key of one column, and most of Drupal's fields are keyed by language too.
  types: [
    {
      name: 'pages',
      list: '/admin/content',
      table: 'node',
      plan: {
        fields: {
          Title: 'ZZ_E2E Opening hours',
          Body: 'When the shop is open',
          'Revision log message': 'The first draft',
        },
        edit: { Body: 'When the shop is closed' },
        open: ['Add content', 'Basic page'],
        deleteButton: DELETE,
      },
      lose: { label: 'Revision log message', column: 'revision_log', table: 'node_revision' },
      cut: { label: 'Revision log message', column: 'revision_log', table: 'node_revision' },
      harm: 'delete',
    },
    {
      name: 'tags',
      list: '/admin/structure/taxonomy/manage/tags/overview',
      table: 'taxonomy_term_data',
      plan: {
        fields: { Name: 'ZZ_E2E Saws', Description: 'For wood and metal', 'Revision log message': 'The first draft' },
        edit: { Description: 'For wood and stone' },
        open: 'Add term',
        deleteButton: DELETE,
      },
      lose: { label: 'Revision log message', column: 'revision_log_message', table: 'taxonomy_term_revision' },
      cut: { label: 'Revision log message', column: 'revision_log_message', table: 'taxonomy_term_revision' },
      harm: 'delete',
    },
    {
      name: 'blocks',
      list: '/admin/content/block',
      table: 'block_content',
      plan: {
        fields: {
          'Block description': 'ZZ_E2E Deliveries',
          Body: 'They come on Monday',
          'Revision log message': 'The first draft',
        },
        edit: { Body: 'They come on Tuesday' },
        open: 'Add content block',
        deleteButton: DELETE,
      },
      lose: { label: 'Revision log message', column: 'revision_log', table: 'block_content_revision' },
      cut: { label: 'Revision log message', column: 'revision_log', table: 'block_content_revision' },
      harm: 'delete',
    },
    {
      name: 'aliases',
      list: '/admin/config/search/path',
      table: 'path_alias',
      plan: {
        fields: { 'System path': '/user/password', 'URL alias': '/ZZ_E2E-help' },
        edit: { 'System path': '/user/login' },
        identify: '/ZZ_E2E-help',
        deleteButton: DELETE,
      },
      lose: { label: 'System path', column: 'path' },
      cut: { label: 'System path', column: 'path' },
      harm: { overwrite: 'path' },
    },
  ],
};
