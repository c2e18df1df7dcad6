import { posix } from 'node:path';
import type { Context, Gap, Table } from 'webscope/plugin';
import { type Codebase, codebaseOf, isMigration } from '../php/codebase.ts';
import { sourceGlobs } from '../php/search.ts';
import { laravelVersion } from '../stack.ts';
import { type MigrationFinder, migrationFinder } from './bearing.ts';
import type { Dialect } from './blueprint.ts';
import { migrate, type Run } from './migrate.ts';

/** The app's migrations, of which a question runs those that it needs. */
export class Migrations {
  readonly #columns = new Map<string, Set<string> | undefined>();
  #finder?: MigrationFinder;
  #all?: Run;
  #filesRun = 0;

  constructor(
    private readonly codebase: Codebase,
    /** In the order in which they run. */
    private readonly paths: string[],
    private readonly dialect: Dialect,
  ) {}

  all(): Run {
    // The whole run has the last word.
    if (!this.#all) this.#columns.clear();
    this.#all ??= migrate(this.codebase, this.paths, this.dialect);
    return this.#all;
  }

  /** One for each connection that has it. */
  named(table: string): Table[] {
    return this.#around(new Set([table])).tables.filter(({ name }) => name === table);
  }

  /** Undefined when no migration describes the table. */
  columnsOf(table: string): Set<string> | undefined {
    if (!this.#columns.has(table)) {
      const namesakes = this.named(table);
      const names = namesakes.flatMap(({ columns }) => columns.map(({ name }) => name));
      this.#columns.set(table, namesakes.length > 0 ? new Set(names) : undefined);
    }
    return this.#columns.get(table);
  }

  /** A run in which these tables come out as in the whole. */
  #around(tables: Set<string>): Run {
    if (this.#all) return this.#all;
    this.#finder ??= migrationFinder(this.codebase, this.paths);
    const paths = this.#finder(tables);
    this.#filesRun += paths.length;
    // One run of them all serves every later table too.
    if (this.#filesRun > this.paths.length) return this.all();
    const run = migrate(this.codebase, paths, this.dialect);
    // A table may be renamed from another, or changed only if another exists.
    const involved = new Set([...tables, ...run.touched]);
    return this.#finder(involved).length > paths.length ? this.#around(involved) : run;
  }
}

export const migrationsOf = (context: Context): Promise<Migrations> => context.cached(findMigrations);

async function findMigrations(context: Context): Promise<Migrations> {
  const codebase = await codebaseOf(context);
  const paths = codebase.phpFiles.filter(isMigration);
  paths.sort((a, b) => Number(posix.basename(a) > posix.basename(b)) - Number(posix.basename(a) < posix.basename(b)));
  return new Migrations(codebase, paths, await dialectOf(codebase));
}

export async function tablesOf(context: Context): Promise<{ facts: Table[]; gaps: Gap[] }> {
  const { tables, gaps } = (await migrationsOf(context)).all();
  const dumps = await context.files.glob(await sourceGlobs(context, '*.{sql,dump}', 'database/schema'));
  const unread = dumps.map((file) => ({
    file,
    line: 1,
    reason: `the schema dump ${file}`,
    unread: true,
    within: context.dir,
  }));
  return { facts: tables, gaps: [...unread, ...gaps] };
}

async function dialectOf({ context, leads }: Codebase): Promise<Dialect> {
  const version = await laravelVersion(context);
  const [setting] = leads.stringLength;
  return {
    defaultLength: setting ? Number(/Length\(\s*(\d+)\s*\)/.exec(setting.text)?.[1]) || undefined : 255,
    keepsModifiers: Number(version?.match(/\d+/)?.[0] ?? 11) < 11,
  };
}
