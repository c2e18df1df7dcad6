// Tells from the server's traces which statement wrote a row, and which rows no statement that was seen did.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, win32 } from 'node:path';
import { at, type Context, type FormField, type ReadTrace, type ServerTrace, type TracedQuery } from 'webscope/plugin';
import { type LiveTable, readTriggeredTables } from '../catalog/catalog.ts';
import type { TableRow } from '../changes/watch.ts';
import { matchesAny } from '../names.ts';
import type { App } from './app.ts';
import { holdsMarker } from './records.ts';
import { isSubstantial } from './roles.ts';
import { isTelling } from './values.ts';

export interface Attribution {
  /** The rows that the action wrote, or may have. */
  rows: TableRow[];
  /** The rows that none of its traced statements could have written. */
  others: TableRow[];
  /** The lines that may have written a row. */
  lines: Map<TableRow, string[]>;
  /** Its writes to another database. */
  elsewhere: TracedQuery[];
}

export class Authorship {
  readonly #seen: Set<ReadTrace | undefined>;
  readonly #traces: ServerTrace[] = [];
  #isAllKnown = true;
  readonly #untaggedBefore: number;

  constructor(
    private readonly context: Context,
    private readonly app: App,
  ) {
    this.#seen = new Set(context.traffic().map(({ trace }) => trace));
    this.#untaggedBefore = untaggedWrites(context);
  }

  /** Waits for the requests since the last call, so that what the server does after its reply is over too. */
  async catchUp(): Promise<TracedQuery[]> {
    const requests = this.context.traffic().filter(({ trace }) => trace && !this.#seen.has(trace));
    const traces = await Promise.all(requests.map(({ trace, status }) => trace?.(status ? undefined : 0)));
    for (const [index, { trace, method }] of requests.entries()) {
      this.#seen.add(trace);
      // A page from a cache or from a front end's own server has no trace.
      this.#isAllKnown &&= traces[index]?.isExhaustive ?? method === 'GET';
    }
    this.#isAllKnown &&= untaggedWrites(this.context) === this.#untaggedBefore;
    const fresh = traces.filter((trace) => trace !== undefined);
    this.#traces.push(...fresh);
    return writesIn(fresh);
  }

  async attribute(changed: TableRow[], writes: TracedQuery[], fields: FormField[]): Promise<Attribution> {
    const isOthers = changed.length > 0 && (await this.#othersTest(changed));
    const entered = fields.flatMap(({ isEntered, value }) => (isEntered && isTelling(value) ? String(value) : []));
    const tookEntry = (row: TableRow) =>
      entered.some(
        (text) => holdsMarker({ ...row, before: row.after }, text) && !(row.before && holdsMarker(row, text)),
      );
    const others = new Set(isOthers ? changed.filter((row) => isOthers(row) && !tookEntry(row)) : []);
    const rows = changed.filter((row) => !others.has(row));
    const here = writes.filter((write) => this.#isHere(write));
    const linesOf = (row: TableRow) => here.flatMap((write) => (write.at && mayWrite(write, row) ? at(write.at) : []));
    return {
      rows,
      others: [...others],
      lines: new Map(here.length > 0 ? rows.map((row) => [row, [...new Set(linesOf(row))]]) : []),
      elsewhere: writes.filter((write) => !here.includes(write) && !this.#isBookkeeping(write)),
    };
  }

  /** Missing unless every way in which the action could have changed a row is known. */
  async #othersTest(changed: TableRow[]): Promise<((row: TableRow) => boolean) | undefined> {
    // With no query at all, the app may use a driver that the probe does not see.
    if (!this.#isAllKnown || this.#traces.every(({ queries }) => queries.length === 0)) return undefined;
    const { database, links } = this.app;
    const writes = writesIn(this.#traces);
    const tables = (await database.tables()).filter(({ isView }) => !isView);
    const isFollowed = (write: TracedQuery) =>
      (write.isPlain || write.verb === 'insert') && tables.some((table) => names(write, table));
    if (writes.some((write) => this.#isHere(write) && !isFollowed(write))) return undefined;
    const isWritten = (row: TableRow) => writes.some((write) => mayWrite(write, row));
    // It wrote no record itself, so the job or the service that it called may be doing so.
    const delegates = this.#traces.some(({ effects }) => effects.some(({ did }) => ['queued', 'sent'].includes(did)));
    if (delegates && !changed.some((row) => isSubstantial(row) && isWritten(row))) return undefined;

    const cascaded = new Set<LiveTable>();
    const mayCascade = (parent: LiveTable, column: string) =>
      cascaded.has(parent) ||
      writes.some(
        (write) => names(write, parent) && (!write.isPlain || write.verb === 'delete' || write.sets.includes(column)),
      );
    for (let size = -1; size !== cascaded.size; ) {
      size = cascaded.size;
      for (const { child, parent, parentColumn } of links)
        if (mayCascade(parent, parentColumn.name)) cascaded.add(child);
    }
    const triggered = await readTriggeredTables(database);
    const isTouched = (table: LiveTable) => cascaded.has(table) || writes.some((write) => names(write, table));
    if (tables.some((table) => triggered.includes(table.name) && isTouched(table))) return undefined;
    return (row) => !isWritten(row) && !(row.before && cascaded.has(row.table));
  }

  #isHere({ database: reported }: TracedQuery): boolean {
    const { engine, database } = this.app.database.connection;
    if (!reported || reported === database) return true;
    if (engine !== 'sqlite') return false;
    // In a container the file lies under another folder.
    return isAbsolute(reported) && existsSync(reported)
      ? realpathSync(reported) === realpathSync(database)
      : win32.basename(reported) === win32.basename(database);
  }

  #isBookkeeping({ table = '' }: TracedQuery): boolean {
    return matchesAny(table, this.app.normal.tables);
  }
}

const untaggedWrites = (context: Context) =>
  context.traffic().filter(({ trace, method }) => !trace && method !== 'GET').length;

const writesIn = (traces: ServerTrace[]) => traces.flatMap(({ queries }) => queries.filter(({ isWrite }) => isWrite));

const names = ({ table = '' }: TracedQuery, { name }: LiveTable) =>
  table.toLowerCase() === name.toLowerCase().split('.').at(-1);

function mayWrite(write: TracedQuery, { table, before, after }: TableRow): boolean {
  if (!names(write, table)) return false;
  // Without a key, or with a new one, a changed row shows as one that went and one that came.
  const movesRow =
    write.verb === 'update' && (table.key.length === 0 || table.key.some(({ name }) => write.sets.includes(name)));
  if (!write.isPlain || movesRow) return true;
  if (!before) return write.verb === 'insert';
  // A row that is deleted and inserted again under its key shows as changed.
  if (write.verb === 'insert' || (!after && write.verb !== 'delete')) return false;
  return table.key.every(({ name }) => write.confinedTo[name]?.some((value) => isKey(value, before.get(name))) ?? true);
}

/** Drivers and servers spell one key in several ways: `07` and `7`, a UUID with or without its dashes. */
function isKey(bound: string, stored: string | null | undefined): boolean {
  const plain = (text: string) => text.toLowerCase().replaceAll('-', '').trim();
  const isComparable = /^[\w-]+$/.test(bound) && /^[\w-]+$/.test(stored ?? '');
  return !isComparable || plain(bound) === plain(stored ?? '') || Number(bound) === Number(stored);
}
