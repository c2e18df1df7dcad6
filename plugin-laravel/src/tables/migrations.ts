import { posix } from 'node:path';
import type { Context, Gap, Table } from 'webscope/plugin';
import { Evaluator } from '../evaluate/evaluator.ts';
import { propertyOf } from '../evaluate/members.ts';
import { Instance, Opaque, textOf, UNKNOWN } from '../evaluate/values.ts';
import { type Codebase, codebaseOf, isMigration, sourceGlobs } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { laravelVersion } from '../stack.ts';
import type { Dialect } from './blueprint.ts';
import { type Database, Schema } from './schema.ts';

export const TENANT = 'tenant';

export const tablesOf = (context: Context) => context.cached(migrate);

/** Runs every migration's `up()`, in the order of their file names. */
async function migrate(context: Context): Promise<{ facts: Table[]; gaps: Gap[] }> {
  const codebase = await codebaseOf(context);
  const paths = codebase.phpFiles.filter(isMigration);
  paths.sort((a, b) => Number(posix.basename(a) > posix.basename(b)) - Number(posix.basename(a) < posix.basename(b)));
  let connection: string | undefined;
  const evaluator: Evaluator = new Evaluator(codebase, (receiver, invocation) => {
    const { name, args, at } = invocation;
    const facade = shortName(
      typeof receiver === 'string' ? receiver : receiver instanceof Opaque ? receiver.origin : '',
    );
    if (facade === 'Schema' && typeof receiver === 'string') return new Schema(database, connection).call(invocation);
    if (name === 'getSchemaBuilder') return new Schema(database, connection);
    if (name === 'getConnection' && receiver instanceof Instance) return UNKNOWN;
    if (facade !== 'DB') return undefined;
    if (name === 'getTablePrefix') return '';
    if (/^\s*(alter|create|drop|rename)\s+(table|unique)/i.test(textOf(args[0]) ?? ''))
      evaluator.gap(at, 'raw SQL changes the schema');
    return undefined;
  });
  const database: Database = { drafts: new Map(), dialect: await dialectOf(codebase), evaluator };

  for (const { file, classes } of codebase.files(paths)) {
    const migration = classes.find(({ methods }) => methods.has('up'));
    if (!migration) continue;
    const instance = new Instance(migration);
    evaluator.results(instance, '__construct');
    connection =
      textOf(propertyOf(evaluator, instance, 'connection')) ?? (/\/tenants?\//i.test(file) ? TENANT : undefined);
    evaluator.results(instance, 'up');
  }
  const dumps = await context.files.glob(await sourceGlobs(context, '*.{sql,dump}', 'database/schema'));
  const unread = dumps.map((file) => ({
    file,
    line: 1,
    reason: `the schema dump ${file}`,
    unread: true,
    within: context.dir,
  }));
  const facts = [...database.drafts.values()].map((draft) => draft.toTable());
  return { facts, gaps: [...unread, ...evaluator.gaps, ...codebase.faultsIn(paths)] };
}

async function dialectOf({ context }: Codebase): Promise<Dialect> {
  const [version, [setting]] = await Promise.all([
    laravelVersion(context),
    context.files.search(String.raw`^\s*[$\w\\]+(::|->)defaultStringLength\(`, {
      regex: true,
      glob: await sourceGlobs(context, '*.php'),
    }),
  ]);
  return {
    defaultLength: setting ? Number(/Length\(\s*(\d+)\s*\)/.exec(setting.text)?.[1]) || undefined : 255,
    keepsModifiers: Number(version?.match(/\d+/)?.[0] ?? 11) < 11,
  };
}
