import { type Connection, isSecretName } from 'webscope/plugin';
import type { LiveColumn, LiveTable } from '../catalog/catalog.ts';
import { isSecretColumn } from '../show/secrets.ts';
import { Lineage } from './lineage.ts';
import { type Token, tokenize } from './tokens.ts';

/** Marks the generated columns that are made from a secret. SQLite's definition is that of the whole table. */
export function markGeneratedSecrets(
  table: LiveTable,
  definitions: Map<LiveColumn, string>,
  engine: Connection['engine'],
): void {
  const isColumn = (name: string): boolean => {
    const column = table.columns.find((other) => other.name.toLowerCase() === name);
    return column ? isSecretColumn(table, column) : isSecretName(name);
  };
  function isMadeFromSecret(column: LiveColumn, definition: string): boolean {
    try {
      const tokens = tokenize(engine === 'mysql' ? definition.replaceAll("\\'", "'") : definition, engine);
      const expression = engine === 'sqlite' ? expressionIn(tokens, column.name.toLowerCase()) : tokens;
      const query = [...tokenize('SELECT', engine), ...expression, ...tokenize('AS made FROM own', engine)];
      return new Lineage(query, { isColumn, tables: [] }).reaches(['made']).includes(true);
    } catch {
      // What cannot be traced may be anything.
      return true;
    }
  }
  for (const [column, definition] of definitions) {
    if (column.kind === 'boolean' || column.holdsSecret || !isMadeFromSecret(column, definition)) continue;
    column.holdsSecret = true;
    // Another may be made from this one.
    markGeneratedSecrets(table, definitions, engine);
  }
}

/** What follows `AS` in a column's part of `CREATE TABLE`, with its brackets. */
function expressionIn(tokens: Token[], column: string): Token[] {
  let [depth, start, isOwn] = [0, 0, false];
  for (const [index, { kind, text }] of tokens.entries()) {
    if (kind === 'word' && text === 'as' && depth === 1 && isOwn) start = index + 1;
    if (kind !== 'mark') continue;
    if (text === '(') depth++;
    if (text === ')' && --depth === 1 && start > 0) return tokens.slice(start, index + 1);
    if (depth === 1 && (text === '(' || text === ',')) isOwn = tokens[index + 1]?.text.toLowerCase() === column;
  }
  throw new Error(`${column} has no expression.`);
}
