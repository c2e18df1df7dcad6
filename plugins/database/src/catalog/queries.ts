import type { Connection } from 'webscope/plugin';

/** Each row starts with the name that a statement would use for its table. All are about this database alone. */
interface CatalogQueries {
  /** table, schema when it must be spelled out, name, is a view, row estimate */
  tables: string;
  /** table, column, type, is nullable, default, place in the primary key, the type under a domain, what generates it */
  columns: string;
  /** table, constraint, column, parent table, parent column, what a delete does */
  foreignKeys: string;
  /** table, index, is unique, column; primary keys aside */
  indexes: string;
  /** table, for each trigger or rule on it */
  triggers: string;
}

const postgresName = (table: string) =>
  `CASE WHEN pg_table_is_visible(${table}.oid) THEN ${table}.relname::text
    ELSE (SELECT nspname FROM pg_namespace WHERE oid = ${table}.relnamespace) || '.' || ${table}.relname END`;

const POSTGRES_TABLES = `(
  SELECT c.oid, ${postgresName('c')} AS name, n.nspname, c.relname, c.relkind, c.reltuples
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^(pg_|information_schema$)' AND has_schema_privilege(n.oid, 'USAGE')) t`;

// A broken view, or a table of an extension that is not loaded, has no columns. Asking for them would fail.
const SQLITE_TABLES = `(SELECT name, type FROM pragma_table_list
  WHERE schema = 'main' AND type <> 'shadow' AND ncol > 0 AND name NOT LIKE 'sqlite!_%' ESCAPE '!' LIMIT -1) t`;

export const CATALOG_QUERIES: Record<Connection['engine'], CatalogQueries> = {
  postgres: {
    tables: `SELECT name, CASE WHEN name <> relname THEN nspname END, relname, (relkind IN ('v', 'm'))::int,
      reltuples::bigint FROM ${POSTGRES_TABLES} ORDER BY 1`,
    columns: `SELECT t.name, a.attname, format_type(a.atttypid, a.atttypmod), (NOT a.attnotnull)::int,
        CASE WHEN a.attidentity <> '' OR pg_get_expr(d.adbin, t.oid) LIKE 'nextval(%' THEN 'auto'
          ELSE pg_get_expr(d.adbin, t.oid) END,
        array_position(k.conkey, a.attnum),
        (SELECT format_type(typbasetype, typtypmod) FROM pg_type WHERE oid = a.atttypid AND typtype = 'd'),
        CASE WHEN a.attgenerated <> '' THEN pg_get_expr(d.adbin, t.oid) END
      FROM ${POSTGRES_TABLES} JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
      LEFT JOIN pg_attrdef d ON d.adrelid = t.oid AND d.adnum = a.attnum
      LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.contype = 'p' ORDER BY a.attnum`,
    foreignKeys: `SELECT t.name, k.conname, own.attname, ${postgresName('p')}, other.attname,
        CASE k.confdeltype WHEN 'c' THEN 'cascade' WHEN 'n' THEN 'set null' WHEN 'd' THEN 'set default' END
      FROM ${POSTGRES_TABLES} JOIN pg_constraint k ON k.conrelid = t.oid AND k.contype = 'f'
      JOIN pg_class p ON p.oid = k.confrelid
      CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS pair(own, other, place)
      JOIN pg_attribute own ON own.attrelid = t.oid AND own.attnum = pair.own
      JOIN pg_attribute other ON other.attrelid = p.oid AND other.attnum = pair.other ORDER BY pair.place`,
    indexes: `SELECT t.name, i.indexrelid, i.indisunique::int, pg_get_indexdef(i.indexrelid, place, true)
      FROM ${POSTGRES_TABLES} JOIN pg_index i ON i.indrelid = t.oid AND NOT i.indisprimary
      CROSS JOIN generate_series(1, i.indnkeyatts) place ORDER BY 2, place`,
    triggers: `SELECT t.name FROM ${POSTGRES_TABLES} WHERE t.oid IN (
      SELECT tgrelid FROM pg_trigger WHERE NOT tgisinternal UNION SELECT ev_class FROM pg_rewrite)`,
  },
  mysql: {
    tables: `SELECT table_name, NULL, table_name, table_type = 'VIEW', table_rows FROM information_schema.tables
      WHERE table_schema = DATABASE() AND table_type <> 'SEQUENCE' ORDER BY BINARY table_name`,
    columns: `SELECT table_name, column_name, column_type, is_nullable = 'YES',
        IF(extra LIKE '%auto_increment%', 'auto', column_default), k.ordinal_position, NULL, generation_expression
      FROM information_schema.columns c LEFT JOIN (
        SELECT DISTINCT table_name, column_name, ordinal_position FROM information_schema.key_column_usage
        WHERE table_schema = DATABASE() AND constraint_name = 'PRIMARY') k USING (table_name, column_name)
      WHERE table_schema = DATABASE() ORDER BY c.ordinal_position`,
    foreignKeys: `SELECT k.table_name, k.constraint_name, k.column_name, k.referenced_table_name,
        k.referenced_column_name, LOWER(r.delete_rule)
      FROM information_schema.key_column_usage k LEFT JOIN information_schema.referential_constraints r
        ON r.constraint_schema = DATABASE() AND r.table_name = k.table_name AND r.constraint_name = k.constraint_name
      WHERE k.table_schema = DATABASE() AND k.referenced_table_schema = DATABASE() ORDER BY k.ordinal_position`,
    indexes: `SELECT table_name, index_name, non_unique = 0, column_name FROM information_schema.statistics
      WHERE table_schema = DATABASE() AND index_name <> 'PRIMARY' ORDER BY index_name, seq_in_index`,
    triggers: 'SELECT event_object_table FROM information_schema.triggers WHERE event_object_schema = DATABASE()',
  },
  sqlite: {
    tables: `SELECT name, NULL, name, type = 'view', NULL FROM ${SQLITE_TABLES} ORDER BY 1`,
    columns: `SELECT t.name, c.name, lower(c.type), NOT c."notnull" AND c.pk = 0,
        CASE WHEN c.pk = 1 AND lower(c.type) = 'integer'
          AND NOT EXISTS (SELECT 1 FROM pragma_table_info(t.name) WHERE pk > 1) THEN 'auto' ELSE c.dflt_value END,
        nullif(c.pk, 0), NULL,
        CASE WHEN c.hidden > 1 THEN (SELECT sql FROM sqlite_master WHERE type = 'table' AND name = t.name) END
      FROM ${SQLITE_TABLES}, pragma_table_xinfo(t.name) c WHERE c.hidden <> 1 ORDER BY c.cid`,
    foreignKeys: `SELECT t.name, k.id, k."from", k."table", k."to", lower(k.on_delete)
      FROM ${SQLITE_TABLES}, pragma_foreign_key_list(t.name) k ORDER BY k.seq`,
    indexes: `SELECT t.name, i.name, i."unique", c.name
      FROM ${SQLITE_TABLES}, pragma_index_list(t.name) i, pragma_index_info(i.name) c
      WHERE i.origin <> 'pk' ORDER BY i.name, c.seqno`,
    triggers: `SELECT t.name FROM ${SQLITE_TABLES} JOIN sqlite_master m
      ON m.type = 'trigger' AND m.tbl_name = t.name COLLATE NOCASE`,
  },
};
