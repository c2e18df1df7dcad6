import type { LiveColumn } from '../catalog/catalog.ts';
import { childrenOf, identityOf, rowsHolding } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import type { App } from './app.ts';
import { isTrail } from './roles.ts';

/** Whether `row` has or had a column that names `other`. */
export const pointsAt = ({ links }: App, row: TableRow, other: TableRow): boolean =>
  links.some(({ child, column, parent, parentColumn }) => {
    const key = child === row.table && parent === other.table && (other.before ?? other.after)?.get(parentColumn.name);
    return key && [row.before, row.after].some((cells) => cells?.get(column.name) === key);
  });

/** The rows that point at the record's and did not change. */
export async function unchangedChildren(app: App, own: TableRow, changed: TableRow[]): Promise<TableRow[]> {
  if (!own.before || !own.after) return [];
  const known = new Set(changed.flatMap(({ table, after }) => (after ? identityOf(table, after) : [])));
  const children: TableRow[] = [];
  for (const link of app.links) {
    const { child: table, parent } = link;
    if (parent !== own.table || table === parent || isTrail(table) || app.watch.lost.has(table)) continue;
    const { rows } = await childrenOf(app.database, link, [own.after]);
    for (const row of rows) if (!known.has(identityOf(table, row))) children.push({ table, before: row, after: row });
  }
  return children;
}

/** For each column that points at another table, the rows that it points at from these. A chosen option's text is there. */
export async function parentsOf(app: App, rows: TableRow[]): Promise<Map<LiveColumn, TableRow[]>> {
  const parents = new Map<LiveColumn, TableRow[]>();
  for (const { child, column, parent: table, parentColumn } of app.links) {
    const keys = rows.flatMap((row) => (row.table === child && row.after?.get(column.name)) || []);
    if (keys.length === 0 || app.watch.lost.has(table)) continue;
    const found = await rowsHolding(app.database, table, parentColumn, [...new Set(keys)]);
    parents.set(
      column,
      found.rows.map((row) => ({ table, before: row, after: row })),
    );
  }
  return parents;
}
