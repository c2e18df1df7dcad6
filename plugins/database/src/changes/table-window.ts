import type { LiveTable } from '../catalog/catalog.ts';
import type { Database } from '../database.ts';
import type { Result } from '../engines/session.ts';
import { diffRows, type RowChange } from './rows.ts';

/**
 * Watches a table in bounded memory: whole when it is small, else the rows with the highest keys.
 * The lowest key is fixed at the first look, so that no row seems to come or go by sliding past it.
 */
export class TableWindow {
  private constructor(
    readonly table: LiveTable,
    /** How many rows it began with, when that was not all of them. */
    readonly partial: number | undefined,
    private readonly look: () => Promise<Result>,
    private readonly first: Result,
  ) {}

  static async open(database: Database, table: LiveTable, size: number): Promise<TableWindow> {
    const key = table.key.map(({ name }) => database.quote(name));
    const order = key.length > 0 ? `ORDER BY ${key.map((name) => `${name} DESC`).join(', ')}` : '';
    const select = (condition: string, rows: number) =>
      database.read(`SELECT * FROM ${table.sql} ${condition} ${order} LIMIT ${rows + 1}`, { rows });

    let first = await select('', size);
    if (!first.isCut) return new TableWindow(table, undefined, () => select('', size * 3), first);
    if (key.length === 0) throw new Error(`it has over ${first.rows.length} rows and no primary key`);

    // Rows so wide that they filled the memory cap leave no room to grow, unless half of them go.
    if (first.rows.length < size) first = { ...first, rows: first.rows.slice(0, Math.ceil(first.rows.length / 2)) };
    const lowest = first.rows.at(-1) ?? [];
    const floor = table.key.map((column) => database.literal(lowest[first.columns.indexOf(column.name)] ?? '', column));
    const condition = `WHERE (${key.join(', ')}) >= (${floor.join(', ')})`;
    return new TableWindow(table, first.rows.length, () => select(condition, size * 3), first);
  }

  /** What changed since the first look, lowest key first. */
  async changes(): Promise<RowChange[]> {
    const now = await this.look();
    if (now.isCut) throw new Error(`it grew past the ${now.rows.length} rows that are compared`);
    const key = this.table.key.map(({ name }) => name);
    return diffRows(this.first, now, key).reverse();
  }
}
