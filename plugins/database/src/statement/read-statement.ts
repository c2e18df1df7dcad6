import { nearest } from 'webscope/plugin';
import type { Database } from '../database.ts';
import type { Limits, Result } from '../engines/session.ts';
import { isSecretName } from '../show/secrets.ts';
import { guardStatement } from './guard.ts';
import type { Token } from './tokens.ts';

const MISSING_TABLE = /^(?:relation "(.+)" does not exist|Table '[^.]*\.(.+)' doesn't exist|no such table: (.+))/;
const MISSING_COLUMN = /^(?:column "?([^" ]+)"? does not exist|Unknown column '([^']+)'|no such column: (.+))/;

/** Runs a statement that the agent wrote. `secrets` says which of its columns are to be masked. */
export async function readStatement(
  database: Database,
  statement: string,
  limits: Partial<Limits>,
): Promise<Result & { secrets: boolean[] }> {
  const tokens = guardStatement(statement, database.connection.engine);
  try {
    const result = await database.read(statement, limits);
    const aliases = secretAliases(tokens);
    return { ...result, secrets: result.columns.map((name) => isSecretName(name) || aliases.has(name.toLowerCase())) };
  } catch (error) {
    const { message } = error as Error;
    const names = await nearestNames(database, message, tokens);
    throw names.length > 0 ? new Error(`${message}. Nearest: ${names.join(', ')}.`) : error;
  }
}

/** What a secret column is renamed to: `password AS p`. */
function secretAliases(tokens: Token[]): Set<string | undefined> {
  const names = tokens.filter(({ text }) => text !== 'as');
  return new Set(names.filter((_, index) => isSecretName(names[index - 1]?.text ?? '')).map(({ text }) => text));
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
