import {
  type ColumnUse,
  type Context,
  count,
  gapsOfColumn,
  isWhole,
  namedInFrontEnd,
  notRead,
  type Rule,
} from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import type { Database } from '../database.ts';
import { UNLIMITED } from '../engines/session.ts';
import { showRow } from '../show/cells.ts';
import { type Arguments, readArguments } from './arguments.ts';
import { databaseOrCode, declaredTable, describeColumn } from './declared.ts';

interface Sheet {
  /** As the code names it. */
  table: string;
  summary: string;
  columns: { name: string; description: string; filled?: string }[];
}

export async function fields(context: Context, args: string[]): Promise<string> {
  const asked = readArguments(args);
  if (!asked.text) throw new Error('Name a table: fields TABLE. `schema` lists them.');
  const { table, summary, columns } = await readSheet(context, asked);
  const [rules, uses] = await Promise.all([context.facts('rule'), context.facts('columnUse', { table })]);
  const usesOf = (name: string) => uses.filter((use) => use.table === table && use.column === name);
  const neverRead = columns.map(({ name }) => name).filter((name) => countFiles(usesOf(name), 'read') === 0);
  const inBrowser = uses.provided ? await namedInFrontEnd(context.files, table, neverRead) : [];
  const gaps = [...uses.gaps, ...inBrowser.map((gap) => ({ ...gap, reason: 'front-end code that names a column' }))];
  const lines = columns.map(({ name, description, filled }) => {
    const own = usesOf(name);
    const none = isWhole({ provided: uses.provided, gaps: gapsOfColumn(gaps, table, name) }) ? 0 : '?';
    const maybe = neverRead.includes(name) && countFiles(own, 'maybe');
    const files = `${countFiles(own, 'read') || none}/${countFiles(own, 'write') || none}${maybe ? `, ${maybe} maybe` : ''}`;
    return showRow([description, filled ?? '?', files, rulesOf(rules, table, name)].filter(Boolean));
  });
  return [
    `${summary} Next: consumers ${table} COLUMN.`,
    showRow(['column', 'rows filled', 'files that read/write', 'rules']),
    ...lines,
    ...notRead([...columns.flatMap(({ name }) => gapsOfColumn(gaps, table, name)), ...rules.gaps]),
  ].join('\n');
}

async function readSheet(context: Context, asked: Arguments): Promise<Sheet> {
  const source = await databaseOrCode(context, asked);
  if ('declared' in source) {
    const { name, columns } = declaredTable(source.declared, asked.text);
    return {
      table: name,
      summary: `${name}, as the code declares it. ${source.why}`,
      columns: columns.map((column) => ({
        name: column.name,
        description: describeColumn(column.name, column.declaredType, column),
      })),
    };
  }
  const table = await source.database.table(asked.text);
  const [total, ...filled] = await countFilled(source.database, table, asked.timeout);
  return {
    table: table.appName,
    summary: `${table.name}: ${count(Number(total), 'row')}.`,
    columns: table.columns.map((column, index) => ({
      name: column.name,
      description: describeColumn(column.name, column.type, column),
      filled: filled[index],
    })),
  };
}

/** The rows, then those in which each column is neither NULL nor empty text: one scan. */
async function countFilled(database: Database, table: LiveTable, seconds = 45): Promise<string[]> {
  const counts = table.columns.map(({ name, kind }) =>
    kind === 'text' ? `count(nullif(${database.quote(name)}, ''))` : `count(${database.quote(name)})`,
  );
  const statement = `SELECT ${['count(*)', ...counts].join(', ')} FROM ${table.sql}`;
  const { rows } = await database.read(statement, { rows: UNLIMITED, seconds });
  return (rows[0] ?? []).map(String);
}

const countFiles = (uses: ColumnUse[], access: ColumnUse['access']): number =>
  new Set(uses.filter((use) => use.access === access).map(({ file }) => file)).size;

function rulesOf(rules: Rule[], table: string, column: string): string {
  const named = rules.filter((rule) => (rule.column ?? rule.field.split('.').at(-1)) === column);
  const texts = named.flatMap((rule) => {
    if (rule.table) return rule.table === table ? rule.text : [];
    return rule.likelyTables?.includes(table) ? `maybe ${rule.text}` : [];
  });
  return [...new Set(texts)].join('; ');
}
