import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import Sqlite from 'libsql';
import { type Cell, type Result, RowCollector, showBytes } from './session.ts';

export interface SqliteRequest {
  file: string;
  statement: string;
  rows: number;
}

export type SqliteReply = Result | { error: string };

const BUSY_TIMEOUT_MS = 3000;
/** Long enough for a call's next statement. Windows cannot delete an open file, and elsewhere its log would outlive it. */
const LINGER_MS = 100;

// A statement that never ends keeps the main thread from noticing that the server was killed.
const WATCH_PARENT = `setInterval(() => {
  try { process.kill(${process.ppid}, 0); } catch { process.kill(process.pid, 'SIGKILL'); }
}, 1000)`;

/** The driver's types leave this method out. */
type Handle = Sqlite.Database & { interrupt(): void };

let current: { file: string; schema: string; database: Handle; readSchema(): string } | undefined;

function release(): void {
  current?.database.close();
  current = undefined;
}

let lingering: NodeJS.Timeout | undefined;

function letGo(): void {
  release();
  // The driver has no way to end a prepared statement, and the file stays open until the last one is collected.
  globalThis.gc?.();
}

/** Opens the file again when it was replaced, overwritten or migrated: the driver would keep the pages and columns that it last saw. */
function open(path: string): Handle {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!stats) throw new Error(`Cannot open SQLite database ${path}: the file does not exist.`);
  const file = `${stats.ino} ${stats.ctimeNs}`;
  if (current?.file === file && current.schema === current.readSchema()) return current.database;
  release();
  // The driver ignores its `readonly` option; the URI's mode is SQLite's own.
  const database = new Sqlite(`${pathToFileURL(path)}?mode=ro`, { timeout: BUSY_TIMEOUT_MS }) as Handle;
  const version = database.prepare('PRAGMA schema_version').raw(true);
  const readSchema = () => String(version.all());
  current = { file, schema: readSchema(), database, readSchema };
  return database;
}

function toCell(value: unknown): Cell {
  if (value === null) return null;
  return Buffer.isBuffer(value) ? showBytes(value) : String(value);
}

function read({ file, statement, rows }: SqliteRequest): Result {
  const database = open(file);
  const prepared = database.prepare(statement).safeIntegers(true);
  const collector = new RowCollector(rows);
  collector.result.columns = prepared.columns().map(({ name }) => name);
  if (collector.result.columns.length > 0) prepared.raw(true);
  try {
    for (const row of prepared.iterate()) {
      // A statement left half read would keep its lock, and block the app's writes. Interrupted, it ends by throwing.
      if (!collector.add((row as unknown[]).map(toCell))) database.interrupt();
    }
  } catch (error) {
    if (!collector.result.isCut) throw error;
  }
  return collector.result;
}

function answer(request: SqliteRequest): SqliteReply {
  try {
    return read(request);
  } catch (error) {
    release();
    return { error: (error as Error).message };
  } finally {
    // The driver never ends an EXPLAIN, after which the connection would hold on to its next lock.
    if (/\bexplain\b/i.test(request.statement)) release();
  }
}

new Worker(WATCH_PARENT, { eval: true }).unref();
process.on('message', (request: SqliteRequest) => {
  clearTimeout(lingering);
  process.send?.(answer(request));
  lingering = setTimeout(letGo, LINGER_MS);
});
