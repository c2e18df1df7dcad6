import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { LiveTable } from '../catalog/catalog.ts';
import type { Database } from '../database.ts';
import { type Cell, UNLIMITED } from '../engines/session.ts';
import { type Fingerprints, SCAN_SECONDS, splitTable } from './parts.ts';
import { diffRows, type RowChange } from './rows.ts';

const MOST_ROWS_COMPARED = 600_000;

/** A table's rows, compressed in memory. A fingerprint tells that a row changed; only a copy tells what it held. */
export class TableCopy {
  readonly #parts = new Map<string, { fingerprint: string; packed: Buffer }>();

  private constructor(
    private readonly table: LiveTable,
    private readonly fingerprints: Fingerprints,
  ) {}

  /** It is empty until it has caught up. */
  static async of(database: Database, table: LiveTable): Promise<TableCopy> {
    return new TableCopy(table, await splitTable(database, table));
  }

  get bytes(): number {
    return [...this.#parts.values()].reduce((sum, { packed }) => sum + packed.length, 0);
  }

  get isLarge(): boolean {
    return this.#parts.size > 1;
  }

  /** `checkLimits` may throw. What was copied by then stays, so that a later call goes on from there. */
  async catchUp(database: Database, checkLimits: () => void): Promise<void> {
    for (const [where, fingerprint] of await this.#outdated(database)) {
      if (this.#parts.size > 0) checkLimits();
      await this.#copy(database, where, fingerprint);
    }
  }

  /** What changed since the last call, or since it caught up. */
  async changes(database: Database): Promise<RowChange[]> {
    let [before, after]: [Cell[][], Cell[][]] = [[], []];
    for (const [where, fingerprint] of await this.#outdated(database)) {
      const packed = this.#parts.get(where)?.packed;
      if (packed) before = before.concat(JSON.parse(inflateRawSync(packed).toString()));
      after = after.concat(await this.#copy(database, where, fingerprint));
      if (Math.max(before.length, after.length) > MOST_ROWS_COMPARED) throw new Error('too much of it changed');
    }
    const columns = this.table.columns.map(({ name }) => name);
    const key = this.table.key.map(({ name }) => name);
    return diffRows({ columns, rows: before, isCut: false }, { columns, rows: after, isCut: false }, key);
  }

  async #outdated(database: Database): Promise<[where: string, fingerprint: string][]> {
    const emptied = [...this.#parts.keys()].map((where) => [where, ''] as const);
    const now = new Map([...emptied, ...(await this.fingerprints(database))]);
    return [...now].filter(([where, fingerprint]) => this.#parts.get(where)?.fingerprint !== fingerprint);
  }

  async #copy(database: Database, where: string, fingerprint: string): Promise<Cell[][]> {
    const columns = this.table.columns.map(({ name }) => database.quote(name)).join(', ');
    let rows: Cell[][] = [];
    // One result holds only so many characters.
    for (let isCut = true; isCut; ) {
      const statement = `SELECT ${columns} FROM ${this.table.sql} WHERE ${where} LIMIT ${UNLIMITED} OFFSET ${rows.length}`;
      const result = await database.read(statement, { rows: UNLIMITED, seconds: SCAN_SECONDS });
      rows = rows.concat(result.rows);
      isCut = result.isCut;
    }
    this.#parts.set(where, { fingerprint, packed: deflateRawSync(JSON.stringify(rows), { level: 1 }) });
    return rows;
  }
}
