import { type Context, type Table, unknownName } from 'webscope/plugin';
import { NoConnection } from '../connection/choose.ts';
import { connect } from '../connection/connect.ts';
import type { Database } from '../database.ts';
import type { Arguments } from './arguments.ts';

/** The database; or, when there is none to open, the tables that the code declares and why they stand in. */
export async function databaseOrCode(
  context: Context,
  choice: Arguments,
): Promise<{ database: Database } | { declared: Table[]; why: string }> {
  try {
    const database = await connect(context, choice);
    await database.tables();
    return { database };
  } catch (error) {
    const declared = await context.facts('table');
    if (declared.length === 0 || choice.connection || choice.tenant) throw error;
    return { declared, why: error instanceof NoConnection ? 'No database is connected.' : (error as Error).message };
  }
}

export function declaredTable(declared: Table[], name: string): Table {
  const table = declared.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (table) return table;
  const known = declared.map((other) => other.name);
  throw new Error(unknownName('table', name, known));
}

export function describeColumn(name: string, type: string, column: { nullable: boolean; default?: string }): string {
  const fallback = column.default === undefined ? '' : `default ${column.default || '""'}`;
  return [name, type, column.nullable && 'null', fallback].filter(Boolean).join(' ');
}
