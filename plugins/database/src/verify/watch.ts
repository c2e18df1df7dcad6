import { count } from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import type { Row, RowChange } from '../changes/rows.ts';
import { TableWindow } from '../changes/table-window.ts';
import type { Database } from '../database.ts';
import { matchesAny } from '../names.ts';
import { showSome } from '../show/cells.ts';

const ROWS_PER_TABLE = 1000;
/** Past this many rows in all, the remaining tables get a small share each. */
const ROWS_IN_ALL = 20_000;
const SMALL_SHARE = 100;

export interface TableRow extends RowChange {
  table: LiveTable;
  /** It lies outside what is watched, so what it held before is not known. */
  isUnwatched?: boolean;
}

/** The app's tables, watched for the length of one action. */
export class Watch {
  readonly #windows = new Map<LiveTable, TableWindow>();
  readonly #lost: string[] = [];

  static async open(database: Database): Promise<Watch> {
    const watch = new Watch();
    for (const table of await database.tables()) {
      if (table.isView || matchesAny(table.appName, database.connection.normal?.tables)) continue;
      const held = [...watch.#windows.values()].reduce((sum, window) => sum + window.rowCount, 0);
      await TableWindow.open(database, table, held < ROWS_IN_ALL ? ROWS_PER_TABLE : SMALL_SHARE).then(
        (window) => watch.#windows.set(table, window),
        (error: Error) => watch.#lose(table, error),
      );
    }
    return watch;
  }

  get tables(): LiveTable[] {
    return [...this.#windows.keys()];
  }

  isPartial(table: LiveTable): boolean {
    return this.#windows.get(table)?.partial !== undefined;
  }

  holds(table: LiveTable, row: Row): boolean {
    return this.#windows.get(table)?.holds(row) ?? false;
  }

  /** The rows that changed since the last call. */
  async changes(): Promise<TableRow[]> {
    const changed: TableRow[] = [];
    for (const [table, window] of this.#windows) {
      const changes = await window.changes().catch((error: Error) => this.#lose(table, error));
      for (const change of changes ?? []) changed.push({ ...change, table });
    }
    return changed;
  }

  /** What was compared, and what was not. */
  describe(): string {
    const partial = [...this.#windows.values()].filter((window) => window.partial);
    const parts = [`Compared ${count(this.#windows.size - partial.length, 'table')} whole`];
    const names = partial.map(({ table, partial: rows }) => `${table.name} (${rows})`);
    if (names.length > 0)
      parts.push(`only the rows with the highest keys, and those named by requests, of ${showSome(names, 6)}`);
    if (this.#lost.length > 0) parts.push(`not ${showSome(this.#lost, 4)}`);
    return `${parts.join('; ')}.`;
  }

  #lose(table: LiveTable, error: Error): undefined {
    this.#windows.delete(table);
    this.#lost.push(`${table.name} (${error.message})`);
  }
}
