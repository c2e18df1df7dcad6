import { cp, mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { startServer } from '../../../../plugins/database/test/support/server-process.ts';
import { type FieldApp, PASSWORD } from '../app.ts';
import { fromCondaForge, installed } from '../install.ts';

const FIXTURE = 'fixtures/field/filament';
const WRITTEN = ['bootstrap/cache', 'storage/framework/sessions', 'storage/framework/views', 'vendor'];

/** Gives the PHP program and the packages' folder. */
export async function installFilament(): Promise<{ php: string; vendor: string }> {
  const php = join(await fromCondaForge('php', ['php>=8.4']), 'php');
  // One of Filament's packages needs PHP 8.4, and another states that as its highest.
  const install = ['install', '--no-interaction', '--no-plugins', '--ignore-platform-req=php+'];
  const command = ['env', 'COMPOSER_ALLOW_SUPERUSER=1', php, await which('composer'), ...install];
  const folder = await installed('filament', [command], [join(FIXTURE, 'composer.json')]);
  return { php, vendor: join(folder, 'vendor') };
}

/** The autoloader finds the app's classes from its own place, so it is copied where the packages are linked. */
async function linkPackages(vendor: string, root: string): Promise<void> {
  for (const entry of await readdir(vendor)) {
    const [from, to] = [join(vendor, entry), join(root, 'vendor', entry)];
    await (['autoload.php', 'composer'].includes(entry) ? cp(from, to, { recursive: true }) : symlink(from, to));
  }
}

export const filament: FieldApp = {
  name: 'filament',
  engine: 'sqlite',
  async start({ root, port, url, database }) {
    const { php, vendor } = await installFilament();
    await cp(FIXTURE, root, { recursive: true });
    for (const folder of WRITTEN) await mkdir(join(root, folder), { recursive: true });
    await linkPackages(vendor, root);
    const settings = [
      'APP_ENV=local',
      `APP_KEY=${'fixture-'.repeat(4)}`,
      `APP_URL=${url}`,
      'DB_CONNECTION=sqlite',
      `DB_DATABASE=${database.name}`,
      'SESSION_DRIVER=file',
      'CACHE_STORE=file',
      'BCRYPT_ROUNDS=4',
    ];
    await writeFile(join(root, '.env'), settings.join('\n'));
    const commands = [['migrate', '--seed', '--seeder=App\\Seeder'], ['filament:assets'], ['filament:optimize']];
    for (const command of commands) {
      await execa(php, ['artisan', ...command], { cwd: root, env: { ADMIN_PASSWORD: PASSWORD } });
    }
    const router = join(root, 'vendor/laravel/framework/src/Illuminate/Foundation/resources/server.php');
    const args = ['-d', 'opcache.enable_cli=1', '-d', 'display_errors=0', '-S', `127.0.0.1:${port}`, router];
    return startServer(php, args, () => fetch(url), { cwd: join(root, 'public') });
  },
  login: { user: 'admin@example.test', password: PASSWORD },
  bookkeeping: [],
  types: [
    {
      name: 'customers',
      list: '/admin/customers',
      table: 'customers',
      plan: {
        fields: {
          Name: 'ZZ_E2E Corner shop',
          'Email address': 'corner@example.test',
          Phone: '555 0100 200',
          Birthday: '1990-03-14',
        },
        edit: { Phone: '555 0100 300' },
      },
      lose: { label: 'Birthday', column: 'birthday' },
      cut: { label: 'Phone', column: 'phone' },
      harm: 'delete',
      softDelete: { column: 'deleted_at', live: 'NULL' },
    },
    {
      name: 'authors',
      list: '/admin/authors',
      table: 'authors',
      plan: {
        fields: {
          Name: 'ZZ_E2E Night desk',
          'Email address': 'night@example.test',
          Bio: 'Writes the late edition',
          Handle: 'nightdesk',
        },
        edit: { Bio: 'Writes the early edition' },
      },
      lose: { label: 'Handle', column: 'handle' },
      cut: { label: 'Bio', column: 'bio' },
      harm: { overwrite: 'bio' },
    },
    {
      name: 'brands',
      list: '/admin/brands',
      table: 'brands',
      plan: {
        fields: {
          Name: 'ZZ_E2E Ironside',
          Website: 'https://example.test/ironside',
          Visible: true,
          Description: 'Hand tools that last',
        },
        edit: { Description: 'Power tools that last' },
      },
      lose: { label: 'Website', column: 'website' },
      cut: { label: 'Description', column: 'description' },
      harm: 'delete',
    },
    {
      name: 'categories',
      list: '/admin/categories',
      table: 'categories',
      plan: {
        fields: { Name: 'ZZ_E2E Saws', Parent: 'Tools', Visible: true, Description: 'For wood and metal' },
        edit: { Description: 'For wood and stone' },
      },
      lose: { label: 'Parent', column: 'parent_id' },
      cut: { label: 'Description', column: 'description' },
      harm: { overwrite: 'description' },
    },
    {
      name: 'notes',
      list: '/admin/notes',
      table: 'notes',
      plan: {
        fields: { Title: 'ZZ_E2E Deliveries', Body: 'They come on Monday', Pinned: true },
        edit: { Body: 'They come on Tuesday' },
      },
      lose: { label: 'Pinned', column: 'pinned' },
      cut: { label: 'Body', column: 'body' },
      harm: 'delete',
    },
  ],
};
