// A function of the app's own can return a secret that the statement never names.
import { isKeyColumn, isSecretName, isValueColumn } from 'webscope/plugin';
import { bareName, type LiveTable } from '../catalog/catalog.ts';
import type { Routine } from '../catalog/routines.ts';
import type { Database } from '../database.ts';
import { isSecretColumn } from '../show/secrets.ts';
import { cutColumnsWithSecrets } from './cut-columns.ts';
import type { Token } from './tokens.ts';

const NO_FUNCTION = /^(count|sum|min|max|avg|coalesce|select|from|join|where|and|or|not|in|on|as|using|exists|over)$/;

const calledIn = (tokens: Token[]): string[] =>
  tokens.flatMap(({ kind, text }, index) =>
    (kind === 'word' || kind === 'name') && tokens[index + 1]?.text === '(' && !NO_FUNCTION.test(text) ? text : [],
  );

/**
 * The app's functions that a statement calls, and those of them whose result may be made from a secret.
 * `trace` gives a view with its secret columns marked.
 */
export async function functionsIn(
  database: Database,
  tokens: Token[],
  trace: (table: LiveTable) => Promise<LiveTable>,
): Promise<{ own: string[]; secret: string[] }> {
  const called = calledIn(tokens);
  if (called.length === 0 || database.connection.engine === 'sqlite') return { own: [], secret: [] };
  const routines = (await database.routines()).filter(({ givesNoText }) => !givesNoText);

  async function mayGiveSecret(routine: Routine, within: Routine[]): Promise<boolean> {
    const { body } = routine;
    // Text counts too, since it may be a statement or a setting's key.
    const words = new Set(body.flatMap(({ text }) => text.match(/[\p{L}\d_]+/gu) ?? []));
    if (body.length === 0 || words.has('execute') || [...words].some(isSecretName)) return true;
    const tables = await Promise.all((await database.tables()).filter((one) => words.has(bareName(one))).map(trace));
    const takesRows = body.some(({ text }, index) => text === '*' && body[index - 1]?.text !== '(');
    for (const table of tables) {
      const named = table.columns.filter(({ name }) => takesRows || words.has(name.toLowerCase()));
      const hasKeys = table.columns.some(({ name, kind }) => isKeyColumn(name) && kind === 'text');
      if (named.some((column) => isSecretColumn(table, column) || (hasKeys && isValueColumn(column.name)))) return true;
    }
    if ((await cutColumnsWithSecrets(database, body, tables)).size > 0) return true;
    for (const inner of routines.filter((one) => calledIn(body).includes(one.name) && !within.includes(one)))
      if (await mayGiveSecret(inner, [...within, inner])) return true;
    return false;
  }

  const own = routines.filter(({ name }) => called.includes(name));
  const secret: string[] = [];
  for (const routine of own) if (await mayGiveSecret(routine, [routine])) secret.push(routine.name);
  return { own: own.map(({ name }) => name), secret };
}
