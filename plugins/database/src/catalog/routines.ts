import type { Database } from '../database.ts';
import { type Token, tokenize } from '../statement/tokens.ts';
import { kindOf, shortType } from './column-types.ts';

/** A function, a procedure or a trigger of the app's own. */
export interface Routine {
  /** In lower case, as `table` is. */
  name: string;
  /** Empty when the user may not see it. */
  body: Token[];
  /** It returns a number, a truth or a time. */
  givesNoText: boolean;
  /** The table whose rows set it off. */
  table?: string;
}

const QUERIES = {
  postgres: `SELECT p.proname, coalesce(nullif(p.prosrc, ''), pg_get_functiondef(p.oid)), p.prorettype::regtype::text, c.relname
    FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang
    LEFT JOIN pg_trigger t ON t.tgfoid = p.oid LEFT JOIN pg_class c ON c.oid = t.tgrelid
    WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') AND l.lanname NOT IN ('c', 'internal')
    AND NOT EXISTS (SELECT 1 FROM pg_depend d WHERE d.classid = 'pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e')`,
  mysql: `SELECT routine_name, routine_definition, data_type, NULL FROM information_schema.routines WHERE routine_schema = DATABASE()
    UNION ALL SELECT trigger_name, action_statement, NULL, event_object_table FROM information_schema.triggers WHERE trigger_schema = DATABASE()`,
  sqlite: "SELECT name, sql, NULL, tbl_name FROM sqlite_master WHERE type = 'trigger'",
};

export async function readRoutines(database: Database): Promise<Routine[]> {
  const { engine } = database.connection;
  const { rows, isCut } = await database.read(QUERIES[engine], { rows: 100_000 });
  if (isCut) throw new Error("The database's functions are too large to read whole, so its secrets are not known.");
  return rows.map(([name, body, type, table]) => ({
    name: String(name).toLowerCase(),
    body: tokenize(body ?? '', engine),
    givesNoText: /^(number|boolean|time)$/.test(kindOf(shortType(type ?? ''))),
    table: table?.toLowerCase(),
  }));
}
