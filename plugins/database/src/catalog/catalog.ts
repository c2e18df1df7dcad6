import type { Database } from '../database.ts';
import type { Cell } from '../engines/session.ts';
import { markCopiedSecrets } from '../statement/copied-columns.ts';
import { markGeneratedSecrets } from '../statement/generated-columns.ts';
import { type ColumnKind, kindOf, plainDefault, shortType } from './column-types.ts';
import { CATALOG_QUERIES } from './queries.ts';

export interface LiveTable {
  name: string;
  /** The name in the app's code, without the table prefix. */
  appName: string;
  /** Quoted for a statement. */
  sql: string;
  isView: boolean;
  /** From the server's statistics, where it has any. */
  estimate?: number;
  columns: LiveColumn[];
  /** The primary key; empty when there is none. */
  key: LiveColumn[];
}

export interface LiveColumn {
  name: string;
  type: string;
  kind: ColumnKind;
  nullable: boolean;
  /** `auto` for a serial number. */
  default?: string;
  /** In a view, generated, or filled by a trigger: it is made from a secret, or may be. */
  holdsSecret?: boolean;
}

export interface ForeignKey {
  table: string;
  columns: string[];
  parent: string;
  parentColumns: string[];
  onDelete?: string;
}

export interface Index {
  columns: string[];
  unique: boolean;
}

export const bareName = ({ name }: LiveTable): string => name.toLowerCase().split('.').at(-1) ?? '';

export const columnOf = (table: LiveTable, name: string): LiveColumn | undefined =>
  table.columns.find((column) => column.name === name);

export async function readCatalog(database: Database): Promise<LiveTable[]> {
  const prefix = database.connection.tablePrefix ?? '';
  const tables = await ask(database, 'tables');
  const columnsByTable = groupRows(await ask(database, 'columns'), 1);
  const catalog = tables.map(([fullName, schema, ownName, isView, estimate]) => {
    const name = String(fullName);
    const columns: LiveColumn[] = [];
    const key: LiveColumn[] = [];
    const generated = new Map<LiveColumn, string>();
    for (const [, columnName, declared, nullable, fallback = null, keyPlace, base, definition] of columnsByTable.get(
      name,
    ) ?? []) {
      const type = shortType(declared ?? '');
      const column = {
        name: String(columnName),
        type,
        kind: kindOf(base ? shortType(base) : type),
        nullable: nullable === '1',
        default: plainDefault(fallback),
      };
      columns.push(column);
      if (definition) generated.set(column, definition);
      if (keyPlace) key[Number(keyPlace) - 1] = column;
    }
    const table = {
      name,
      appName: name.startsWith(prefix) ? name.slice(prefix.length) : name,
      sql: [schema, ownName].flatMap((part) => (part ? database.quote(part) : [])).join('.'),
      isView: isView === '1',
      estimate: Number(estimate) > 0 ? Number(estimate) : undefined,
      columns,
      key,
    };
    markGeneratedSecrets(table, generated, database.connection.engine);
    return table;
  });
  markCopiedSecrets(catalog, await database.routines());
  return catalog;
}

export async function readForeignKeys(database: Database): Promise<ForeignKey[]> {
  const keys: ForeignKey[] = [];
  for (const rows of groupRows(await ask(database, 'foreignKeys'), 2).values()) {
    const [table, , , parentName, , onDelete] = rows[0] ?? [];
    const parent = await database.findTable(String(parentName));
    keys.push({
      table: String(table),
      columns: rows.map((row) => String(row[2])),
      parent: parent?.name ?? String(parentName),
      // SQLite leaves the parent's columns out when they are its primary key.
      parentColumns: rows.map((row, place) => row[4] ?? parent?.key[place]?.name ?? 'rowid'),
      onDelete: onDelete && !['restrict', 'no action'].includes(onDelete) ? onDelete : undefined,
    });
  }
  return keys;
}

export async function readIndexes(database: Database, table: LiveTable): Promise<Index[]> {
  const own = (await ask(database, 'indexes')).filter(([name]) => name === table.name);
  return [...groupRows(own, 2).values()].map((rows) => ({
    columns: rows.map((row) => row[3] ?? 'an expression'),
    unique: rows[0]?.[2] === '1',
  }));
}

export const readTriggeredTables = async (database: Database): Promise<Cell[]> =>
  (await ask(database, 'triggers')).flat();

async function ask(database: Database, query: keyof typeof CATALOG_QUERIES.sqlite): Promise<Cell[][]> {
  const { rows, isCut } = await database.read(CATALOG_QUERIES[database.connection.engine][query], { rows: 500_000 });
  if (isCut) throw new Error('The schema is too large to read whole. Query the catalog with sql.');
  return rows;
}

/** Groups rows by their leading cells. */
function groupRows(rows: Cell[][], leadingCells: number): Map<string, Cell[][]> {
  const groups = new Map<string, Cell[][]>();
  for (const row of rows) {
    const key = row.slice(0, leadingCells).join('\0');
    const group = groups.get(key) ?? [];
    group.push(row);
    groups.set(key, group);
  }
  return groups;
}
