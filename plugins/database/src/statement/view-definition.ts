import type { LiveTable } from '../catalog/catalog.ts';
import type { Database } from '../database.ts';
import { type Token, tokenize } from './tokens.ts';

/** The query behind a view; nothing when the user may not see it, as on MySQL without SHOW VIEW. */
export async function definitionOf(database: Database, view: LiveTable): Promise<Token[] | undefined> {
  const { engine } = database.connection;
  const name = database.literal(view.name);
  const { rows } = await database.read(
    {
      postgres: `SELECT pg_get_viewdef(${database.literal(view.sql)}::regclass)`,
      mysql: `SELECT view_definition FROM information_schema.views WHERE table_schema = DATABASE() AND table_name = ${name}`,
      sqlite: `SELECT sql FROM sqlite_master WHERE type = 'view' AND name = ${name}`,
    }[engine],
  );
  const text = rows[0]?.[0];
  if (!text) return undefined;
  const tokens = tokenize(text.replace(/;\s*$/, ''), engine);
  if (engine !== 'sqlite') return tokens;

  // SQLite keeps the statement as it was typed, so `CREATE VIEW v(a, b) AS SELECT *` renames without naming.
  const start = tokens.findIndex(({ kind, text }) => kind === 'word' && text === 'as') + 1;
  const query = tokens.slice(start);
  const hasStar = query.some(({ text }, index) => text === '*' && query[index - 1]?.text !== '(');
  if (!hasStar || tokens[start - 2]?.text !== ')') return query;
  const columns = view.columns.map((column) => database.quote(column.name));
  return [...tokenize(`WITH shown(${columns}) AS (`, engine), ...query, ...tokenize(') SELECT * FROM shown', engine)];
}
