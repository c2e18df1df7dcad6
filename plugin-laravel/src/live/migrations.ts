import { posix } from 'node:path';
import { type Context, type Gap, inDir, type Migration } from 'webscope/plugin';
import { packagesLoading } from '../packages.ts';
import { sourceGlobs } from '../php/search.ts';

const OF_TENANTS = /\/tenants?\/[^/]+$/i;
const LEDGER_SETTING = /['"]migrations['"]\s*=>\s*(?:\[[^\]]*?['"]table['"]\s*=>\s*)?['"](\w+)['"]/;

export const migrationIn = (file: string, table: string): Migration => ({
  name: posix.basename(file, '.php'),
  file,
  line: 1,
  ledger: { table, columns: ['migration'], command: 'php artisan migrate' },
});

const migrationFiles = async (context: Context): Promise<string[]> =>
  (await context.files.glob(await sourceGlobs(context, '*_*.php'))).filter((file) => /(^|\/)migrations\//i.test(file));

/** `artisan migrate` passes over these, and so does the booted app's list. */
export const tenantMigrations = async (context: Context, table: string): Promise<Migration[]> =>
  (await migrationFiles(context))
    .filter((file) => OF_TENANTS.test(file))
    .map((file) => ({ ...migrationIn(file, table), ledger: { table, columns: ['migration'], isOfTenants: true } }));

/** Those in database/migrations. Only the booted app knows which other folders its providers add. */
export async function migrationsOf(context: Context): Promise<{ facts: Migration[]; gaps: Gap[] }> {
  const { files, dir } = context;
  const settings = await files.read(inDir(dir, 'config/database.php')).catch(() => '');
  const table = LEDGER_SETTING.exec(settings)?.[1] ?? 'migrations';
  const central = (await migrationFiles(context)).filter((file) => !OF_TENANTS.test(file));
  const isStandard = (file: string) => posix.dirname(file) === inDir(dir, 'database/migrations');
  const elsewhere = central
    .filter((file) => !isStandard(file))
    .map((file) => ({ file, line: 1, reason: 'migrations in other folders', unread: true }));
  return {
    facts: [
      ...central.filter(isStandard).map((file) => migrationIn(file, table)),
      ...(await tenantMigrations(context, table)),
    ],
    gaps: [...elsewhere, ...(await packagesLoading(context, 'table'))],
  };
}
