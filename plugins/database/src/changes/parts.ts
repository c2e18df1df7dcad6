// Splits a table into parts that the engine can fingerprint, so that only a part that changed is read again.
import type { LiveTable } from '../catalog/catalog.ts';
import type { Database } from '../database.ts';

const ROWS_PER_PART = 5000;
const PAGES_PER_PART = 64;
/** Reading one of these parts takes a scan of the whole table, so there are few. */
const ROWS_PER_HASHED_PART = 100_000;
const PARTS_PER_STATEMENT = 200;
export const SCAN_SECONDS = 60;

/** Gives each part's fingerprint by the condition that selects its rows. Together the parts hold every row once. */
export type Fingerprints = (database: Database) => Promise<Map<string, string>>;

export function splitTable(database: Database, table: LiveTable): Promise<Fingerprints> {
  return { postgres: splitPostgres, sqlite: splitSqlite, mysql: splitMysql }[database.connection.engine](
    database,
    table,
  );
}

/** Every version of a row bears the number of the transaction that wrote it, so the cells need not be read. */
async function splitPostgres(database: Database, table: LiveTable): Promise<Fingerprints> {
  const relation = `${database.literal(table.sql)}::regclass`;
  const pages = await firstCell(
    database,
    `SELECT max(pg_relation_size(oid)) / current_setting('block_size')::int FROM pg_class
      WHERE oid = ${relation} OR oid IN (SELECT inhrelid FROM pg_inherits WHERE inhparent = ${relation})`,
  );
  const length = Math.floor(Number(pages) / PAGES_PER_PART);
  const bounds = Array.from({ length }, (_, index) => `'(${(index + 1) * PAGES_PER_PART},0)'`);
  return byRanges(
    'ctid',
    bounds,
    (where) => `SELECT concat(count(*), ' ', sum(hashtext(xmin::text))) FROM ${table.sql} WHERE ${where}`,
  );
}

async function splitSqlite(database: Database, table: LiveTable): Promise<Fingerprints> {
  const name = database.literal(table.name);
  const lacksRowid = (await firstCell(database, `SELECT wr FROM pragma_table_list(${name})`)) === '1';
  const column = lacksRowid ? database.quote(table.key[0]?.name ?? '') : '_rowid_';
  return byRanges(
    column,
    await boundsOf(database, table, column, (cell) => cell, `quote(${column})`),
    (where) => `SELECT hex(sha3_query(${database.literal(`SELECT * FROM ${table.sql} WHERE ${where}`)}))`,
  );
}

async function splitMysql(database: Database, table: LiveTable): Promise<Fingerprints> {
  // Each cell is summed alone, since text in different collations cannot be joined.
  const cells = table.columns.map(({ name }) => `IFNULL(CRC32(${database.quote(name)}), '')`);
  const hash = `CRC32(CONCAT_WS(',', ${cells.join(', ')}))`;
  const fingerprint = `CONCAT_WS(' ', COUNT(*), SUM(${hash}))`;
  const [key] = table.key;
  // An enum sorts by its place in the list and compares as text, so its ranges would overlap.
  if (key && key.kind !== 'other') {
    const column = database.quote(key.name);
    const toLiteral = (cell: string) => (key.kind === 'number' ? cell : database.literal(cell, key));
    const bounds = await boundsOf(database, table, column, toLiteral);
    return byRanges(column, bounds, (where) => `SELECT ${fingerprint} FROM ${table.sql} WHERE ${where}`);
  }
  const rowCount = Number(await firstCell(database, `SELECT COUNT(*) FROM ${table.sql}`));
  const part = `${hash} % ${Math.floor(rowCount / ROWS_PER_HASHED_PART) + 1}`;
  return async (current) => {
    const statement = `SELECT ${part}, ${fingerprint} FROM ${table.sql} GROUP BY 1`;
    const { rows } = await current.read(statement, { rows: 100_000, seconds: SCAN_SECONDS });
    return new Map(rows.map(([number, print]) => [`${part} = ${number}`, String(print)]));
  };
}

/** Every few thousandth value of an indexed column, as SQL. */
async function boundsOf(
  database: Database,
  table: LiveTable,
  column: string,
  toLiteral: (cell: string) => string,
  selected = column,
): Promise<string[]> {
  const bounds: string[] = [];
  for (;;) {
    const where = bounds.length > 0 ? `WHERE ${column} > ${bounds.at(-1)}` : '';
    const next = await firstCell(
      database,
      `SELECT ${selected} FROM ${table.sql} ${where} ORDER BY ${column} LIMIT 1 OFFSET ${ROWS_PER_PART}`,
    );
    if (next === undefined) return bounds;
    bounds.push(toLiteral(next));
  }
}

function byRanges(column: string, bounds: string[], fingerprintOf: (where: string) => string): Fingerprints {
  const conditions = [...bounds, undefined].map((upper, index) => {
    const lower = bounds[index - 1];
    return [lower && `${column} >= ${lower}`, upper && `${column} < ${upper}`].filter(Boolean).join(' AND ') || '1 = 1';
  });
  return async (database) => {
    const prints = new Map<string, string>();
    for (let start = 0; start < conditions.length; start += PARTS_PER_STATEMENT) {
      const batch = conditions.slice(start, start + PARTS_PER_STATEMENT);
      const statement = `SELECT ${batch.map((where, index) => `(${fingerprintOf(where)}) AS p${index}`).join(', ')}`;
      const [cells = []] = (await database.read(statement, { seconds: SCAN_SECONDS })).rows;
      for (const [index, where] of batch.entries()) prints.set(where, String(cells[index]));
    }
    return prints;
  };
}

async function firstCell(database: Database, statement: string): Promise<string | undefined> {
  return (await database.read(statement, { seconds: SCAN_SECONDS })).rows[0]?.[0] ?? undefined;
}
