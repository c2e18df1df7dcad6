import { type Context, count, isSecretName, type Model } from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import { readLinks } from '../catalog/links.ts';
import { childrenOf, type Found, identityOf, isSoftDeleted, rowsWhere, showKey } from '../changes/lookup.ts';
import type { Row } from '../changes/rows.ts';
import { connect } from '../connection/connect.ts';
import type { Database } from '../database.ts';
import { showCell, showSome } from '../show/cells.ts';
import { readArguments } from './arguments.ts';

interface Group extends Found {
  table: LiveTable;
  /** How these rows hang from other test rows. */
  through?: string;
}

export async function cleanupTestRows(context: Context, args: string[]): Promise<string> {
  const { text, ...choice } = readArguments(args);
  const prefix = text || context.testPrefix;
  if (!prefix) throw new Error('The test prefix is empty, and would match every row. Set test_prefix.');
  const database = await connect(context, choice);
  const groups: Group[] = [];
  const unsearched: string[] = [];
  const seen = new Set<string>();
  const collect = async (table: LiveTable, search: Promise<Found>, through?: string) => {
    try {
      const { rows, isCut } = await search;
      const fresh = rows.filter((row) => !seen.has(identityOf(table, row)));
      for (const row of fresh) seen.add(identityOf(table, row));
      if (fresh.length > 0) groups.push({ table, rows: fresh, isCut, through });
    } catch (error) {
      context.signal.throwIfAborted();
      unsearched.push(`not searched: ${table.name} (${(error as Error).message})`);
    }
  };

  for (const table of await database.tables()) {
    const condition = startsWith(database, table, prefix);
    context.progress(`Searching ${table.name}`);
    if (condition && !table.isView) await collect(table, rowsWhere(database, table, condition));
  }
  const links = await readLinks(context, database);
  // The loop also meets the groups that it adds, and so reaches grandchildren.
  for (const { table, rows } of groups) {
    for (const link of links.filter(({ parent }) => parent === table)) {
      await collect(link.child, childrenOf(database, link, rows), `${link.column.name} → ${table.name}`);
    }
  }

  const models = await context.facts('model');
  const total = groups.reduce((sum, { rows }) => sum + rows.length, 0);
  const amount = `${groups.some(({ isCut }) => isCut) ? 'Over ' : ''}${count(total, 'row')}`;
  return [
    `${amount} with the prefix ${prefix}, child rows included. Nothing was deleted.`,
    ...groups.map((group) => describeGroup(group, prefix, models)),
    ...unsearched,
  ].join('\n');
}

/** Apps change the case of text, of email addresses above all. */
function startsWith(database: Database, table: LiveTable, prefix: string): string {
  const pattern = database.literal(`${prefix.replace(/[!%_]/g, '!$&')}%`);
  return table.columns
    .filter(({ kind }) => kind === 'text')
    .map(({ name }) => `lower(${database.quote(name)}) LIKE lower(${pattern}) ESCAPE '!'`)
    .join(' OR ');
}

function describeGroup({ table, rows, through }: Group, prefix: string, models: Model[]): string {
  const describeRow = (row: Row) => {
    const [column, cell] = [...row].find(([, value]) => value?.toLowerCase().startsWith(prefix.toLowerCase())) ?? [];
    const match = column && showCell(cell, { isSecret: isSecretName(column), width: 40 });
    return [showKey(table, row), match].filter(Boolean).join(' ') || 'a row';
  };
  // Each check leaves some, and they must not crowd out the rows that the app still shows.
  const trashed = rows.filter((row) => isSoftDeleted(table, row, models));
  const live = rows.filter((row) => !trashed.includes(row));
  const parts = [
    live.length > 0 && showSome(live.map(describeRow), 20),
    trashed.length > 0 &&
      `${trashed.length} soft-deleted: ${showSome(
        trashed.map((row) => showKey(table, row)),
        5,
      )}`,
  ];
  return `${table.name}${through ? ` (${through})` : ''}: ${parts.filter(Boolean).join('; ')}`;
}
