import { MASK, nearest } from 'webscope/plugin';
import type { Database } from '../database.ts';
import type { Limits, Result } from '../engines/session.ts';
import { guardStatement } from './guard.ts';
import { type RowSecrecy, secrecyOfResult, touchesSecrets } from './secret-columns.ts';
import type { Token } from './tokens.ts';

const MISSING_TABLE = /^(?:relation "(.+)" does not exist|Table '[^.]*\.(.+)' doesn't exist|no such table: (.+))/;
const QUOTES_A_VALUE = /invalid (input|value)|malformed|out of range|incorrect .*value|XPATH|JSON path error/i;
const MISSING_COLUMN = /^(?:column "?([^" ]+)"? does not exist|Unknown column '([^']+)'|no such column: (.+))/;

/** Runs a statement that the agent wrote. `secrecyOf` says which cells of a row are to be masked. */
export async function readStatement(
  database: Database,
  statement: string,
  limits: Partial<Limits>,
  revealed: string[],
  note?: (line: string) => void,
): Promise<Result & { secrecyOf: RowSecrecy }> {
  const tokens = guardStatement(statement, database.connection.engine);
  try {
    const result = await database.read(statement, limits);
    return { ...result, secrecyOf: await secrecyOfResult({ database, tokens, revealed, note }, result.columns) };
  } catch (error) {
    const { message } = error as Error;
    const names = await nearestNames(database, message, tokens);
    if (names.length > 0) throw new Error(`${message}. Nearest: ${names.join(', ')}.`);
    if (!QUOTES_A_VALUE.test(message) || !(await touchesSecrets({ database, tokens, revealed }))) throw error;
    throw new Error(message.replace(/(["']).*\1/s, MASK));
  }
}

async function nearestNames(database: Database, message: string, tokens: Token[]): Promise<string[]> {
  const missing = (pattern: RegExp) => pattern.exec(message)?.slice(1).find(Boolean)?.split('.').at(-1);
  const [table, column] = [missing(MISSING_TABLE), missing(MISSING_COLUMN)];
  if (!table && !column) return [];
  const tables = await database.tables();
  const mentioned = tables.filter(({ name }) => tokens.some(({ text }) => text === name.toLowerCase()));
  const known = table ? tables : mentioned.flatMap(({ columns }) => columns);
  return nearest(
    table ?? column ?? '',
    known.map(({ name }) => name),
  );
}
