import type { Ledger, Migration } from 'webscope/plugin';
import type { Database } from './database.ts';

/** The migrations that share a ledger, as one database has run them. */
export interface History {
  ledger: Ledger;
  all: Migration[];
  /** Missing when it cannot be told. */
  pending?: Migration[];
  remark?: string;
}

export function readHistories(database: Database, migrations: Migration[]): Promise<History[]> {
  const isTenants = database.connection.tenant !== undefined;
  const groups = new Map<string, History>();
  for (const migration of migrations.filter(({ ledger }) => Boolean(ledger.isOfTenants) === isTenants)) {
    const { ledger } = migration;
    const group = groups.get(ledger.table) ?? { ledger, all: [] };
    group.all.push(migration);
    groups.set(ledger.table, group);
  }
  return Promise.all([...groups.values()].map((group) => readHistory(database, group)));
}

async function readHistory(database: Database, { ledger, all }: History): Promise<History> {
  const table = await database.findTable(ledger.table);
  if (!table) {
    const remark = `The database has no table ${ledger.table}`;
    // Tables without a ledger were made in another way, or are another app's.
    if ((await database.tables()).length > 0) return { ledger, all, remark: `${remark}, so what has run is unknown.` };
    return { ledger, all, pending: notRun(all, new Set()), remark: `${remark}, so none has run.` };
  }
  const columns = ledger.columns.map((column) => database.quote(column)).join(', ');
  let noted: string[];
  try {
    const { rows } = await database.read(`SELECT ${columns} FROM ${table.sql}`, { rows: 100_000 });
    noted = rows.map((row) => row.join('.'));
  } catch (error) {
    return { ledger, all, remark: `${ledger.table} could not be read: ${(error as Error).message}` };
  }
  const byName = new Map(all.map((migration) => [migration.name, migration]));
  const stranger = all.some(({ after }) => after) && noted.find((name) => !byName.has(name));
  if (stranger) return { ledger, all, remark: `The database is at ${stranger}, which the code does not have.` };
  // A set's loop also visits what is added on the way.
  const done = new Set(noted);
  for (const name of done) for (const earlier of byName.get(name)?.after ?? []) done.add(earlier);
  return { ledger, all, pending: notRun(all, done) };
}

/** A squashed migration runs in place of those that it replaces, unless some of them have run. */
function notRun(all: Migration[], done: Set<string>): Migration[] {
  const skipped = new Set(
    all.flatMap(({ name, replaces = [] }) => {
      return !done.has(name) && replaces.some((replaced) => done.has(replaced)) ? name : replaces;
    }),
  );
  return all.filter(({ name }) => !done.has(name) && !skipped.has(name));
}
