// What the database holds, read through the bare drivers: none of Webscope's own code judges Webscope.
import type { EngineName, TestDatabase } from '../../../plugins/database/test/support/engines.ts';

/** Each value is an SQL literal, so that it compares exactly and can be written back. */
export type Row = Record<string, string>;

export interface Table {
  columns: string[];
  /** The primary key, or all columns. */
  key: string[];
  nullable: string[];
  rows: Map<string, Row>;
}

export type Dump = Map<string, Table>;

export interface Change {
  table: string;
  key: string;
  before?: Row;
  after?: Row;
}

interface Dialect {
  /** Gives `tab`, `col`, `keyed` and `nullable`. */
  columns: string;
  quote(name: string): string;
  literal(column: string): string;
  /** One statement that runs these without checking foreign keys. */
  unchecked(statements: string): string;
}

const DIALECTS: Record<EngineName, Dialect> = {
  sqlite: {
    // A full-text index is no `table` here; its own triggers keep it in step.
    columns: `SELECT t.name AS tab, c.name AS col, c.pk > 0 AS keyed, NOT c."notnull" AS nullable
      FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`,
    quote: (name) => `"${name}"`,
    // quote() ends a text at its first NUL, and PHP's serialized objects have those.
    literal: (column) => `iif(typeof(${column}) = 'text' AND instr(${column}, char(0)),
      'CAST(' || quote(CAST(${column} AS BLOB)) || ' AS TEXT)', quote(${column}))`,
    // The semicolon keeps `query` from taking all this for one PRAGMA.
    unchecked: (statements) => `; PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE; ${statements} COMMIT`,
  },
  postgres: {
    columns: `SELECT relname AS tab, attname AS col, attnum = ANY(indkey) AS keyed, NOT attnotnull AS nullable
      FROM pg_class t JOIN pg_attribute ON attrelid = t.oid LEFT JOIN pg_index ON indrelid = t.oid AND indisprimary
      WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND attnum > 0 AND NOT attisdropped`,
    quote: (name) => `"${name}"`,
    literal: (column) => `quote_nullable(${column})`,
    unchecked: (statements) => `SET session_replication_role = replica; ${statements}`,
  },
  mysql: {
    columns: `SELECT table_name AS tab, column_name AS col, column_key = 'PRI' AS keyed, is_nullable = 'YES' AS nullable
      FROM information_schema.columns WHERE table_schema = database()`,
    quote: (name) => `\`${name}\``,
    literal: (column) => `quote(CAST(${column} AS CHAR))`,
    unchecked: (statements) => `BEGIN NOT ATOMIC SET foreign_key_checks = 0; ${statements} END`,
  },
};

export const quoter = (engine: EngineName): Dialect['quote'] => DIALECTS[engine].quote;

export async function dump(engine: EngineName, database: TestDatabase): Promise<Dump> {
  const { columns, quote, literal } = DIALECTS[engine];
  const tables: Dump = new Map();
  for (const { tab, col, keyed, nullable } of await database.query(columns)) {
    const table: Table = tables.get(String(tab)) ?? { columns: [], key: [], nullable: [], rows: new Map() };
    tables.set(String(tab), table);
    table.columns.push(String(col));
    if (keyed) table.key.push(String(col));
    if (nullable) table.nullable.push(String(col));
  }
  for (const [name, table] of tables) {
    if (table.key.length === 0) table.key = table.columns;
    const literals = table.columns.map((column) => `${literal(quote(column))} AS ${quote(column)}`);
    for (const row of (await database.query(`SELECT ${literals} FROM ${quote(name)}`)) as Row[]) {
      table.rows.set(table.key.map((column) => row[column]).join(), row);
    }
  }
  return tables;
}

export const changedColumns = ({ before = {}, after = {} }: Change): string[] =>
  Object.keys({ ...before, ...after }).filter((column) => before[column] !== after[column]);

export function changes(from: Dump, to: Dump): Change[] {
  return [...from].flatMap(([table, { rows }]) => {
    const now = to.get(table)?.rows ?? new Map<string, Row>();
    return [...new Set([...rows.keys(), ...now.keys()])]
      .map((key) => ({ table, key, before: rows.get(key), after: now.get(key) }))
      .filter((change) => changedColumns(change).length > 0);
  });
}

/** Puts the rows of `seeded` back, while the app runs on. */
export async function restore(engine: EngineName, database: TestDatabase, seeded: Dump): Promise<void> {
  const { quote, unchecked } = DIALECTS[engine];
  const changed = changes(seeded, await dump(engine, database));
  const matches = (row: Row) => (column: string) =>
    `${quote(column)} ${row[column] === 'NULL' ? 'IS' : '='} ${row[column]}`;
  const deletes = changed.map(
    ({ table, after }) =>
      after && `DELETE FROM ${quote(table)} WHERE ${seeded.get(table)?.key.map(matches(after)).join(' AND ')};`,
  );
  const inserts = changed.map(
    ({ table, before }) =>
      before && `INSERT INTO ${quote(table)} (${Object.keys(before).map(quote)}) VALUES (${Object.values(before)});`,
  );
  if (changed.length > 0) await database.query(unchecked([...deletes, ...inserts].join(' ')));
}
