import { type Answer, at, type Context, count, type Table } from 'webscope/plugin';
import { type Index, type LiveTable, readForeignKeys, readIndexes } from '../catalog/catalog.ts';
import type { Database } from '../database.ts';
import { describeDrift } from '../drift.ts';
import { readArguments } from './arguments.ts';
import { databaseOrCode, declaredTable, describeColumn } from './declared.ts';

const COUNTED_UP_TO = 10_000;
const NEXT = 'Next: schema TABLE or fields TABLE.';

export async function schema(context: Context, args: string[]): Promise<Answer> {
  const asked = readArguments(args);
  const source = await databaseOrCode(context, asked);
  let lines: string[];
  if ('database' in source) {
    const { database } = source;
    // As notes, they also explain a table that is not found.
    const only = asked.text && ((await database.findTable(asked.text))?.name ?? asked.text);
    for (const line of await describeDrift(context, database, only)) context.note(line);
    lines = await (asked.text ? describeLiveTable(database, asked.text) : listLiveTables(database));
  } else if (asked.text) {
    lines = [...describeDeclaredTable(declaredTable(source.declared, asked.text)), source.why];
  } else {
    const names = source.declared.map(({ name }) => name).sort();
    lines = [`${count(names.length, 'table')}, as the code declares them. ${NEXT}`, names.join(', '), source.why];
  }
  return { text: lines.join('\n'), more: 'Name a table.' };
}

async function listLiveTables(database: Database): Promise<string[]> {
  const tables = await database.tables();
  const entries: string[] = [];
  for (const table of tables) entries.push(`${table.name} ${await describeSize(database, table)}`);
  return [`${count(tables.length, 'table')}, with their rows. ${NEXT}`, entries.join(', ')];
}

/** Statistics lag behind a small table, which is quick to count. */
async function describeSize(database: Database, { sql, estimate = 0, isView }: LiveTable): Promise<string> {
  if (isView) return '(view)';
  if (estimate > COUNTED_UP_TO) return `~${estimate}`;
  try {
    const { rows } = await database.read(`SELECT count(*) FROM (SELECT 1 FROM ${sql} LIMIT ${COUNTED_UP_TO + 1}) few`);
    const counted = Number(rows[0]?.[0]);
    return counted > COUNTED_UP_TO ? `>${COUNTED_UP_TO}` : String(counted);
  } catch {
    return '(unreadable)';
  }
}

const describeIndex = ({ unique, columns }: Index) => `${unique ? 'unique' : 'index'} (${columns.join(', ')})`;
const describeKey = (columns: string[]) => (columns.length > 0 ? [`primary key (${columns.join(', ')})`] : []);
const describeDelete = (onDelete?: string) => (onDelete ? ` on delete ${onDelete}` : '');

async function describeLiveTable(database: Database, name: string): Promise<string[]> {
  const table = await database.table(name);
  const keys = await readForeignKeys(database);
  const children = keys.filter((key) => key.parent === table.name).map((key) => `${key.table}(${key.columns})`);
  return [
    `${table.name}: ${count(table.columns.length, 'column')}, rows: ${await describeSize(database, table)}`,
    ...table.columns.map((column) => describeColumn(column.name, column.type, column)),
    ...describeKey(table.key.map((column) => column.name)),
    ...(await readIndexes(database, table)).map(describeIndex).sort(),
    ...keys
      .filter((key) => key.table === table.name)
      .map((key) => `${key.columns} → ${key.parent}(${key.parentColumns})${describeDelete(key.onDelete)}`),
    ...(children.length > 0 ? [`referenced by ${children.join(', ')}`] : []),
  ];
}

function describeDeclaredTable(table: Table): string[] {
  return [
    `${table.name}: ${count(table.columns.length, 'column')}, as declared from ${at(table)}`,
    ...table.columns.map((column) => describeColumn(column.name, column.declaredType, column)),
    ...describeKey(table.indexes.find(({ primary }) => primary)?.columns ?? []),
    ...table.indexes.filter(({ primary }) => !primary).map(describeIndex),
    ...table.columns.flatMap(({ name, references: parent }) =>
      parent ? `${name} → ${parent.table}(${parent.column})${describeDelete(parent.onDelete)}` : [],
    ),
  ];
}
