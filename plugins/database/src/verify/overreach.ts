import { count } from 'webscope/plugin';
import type { LiveColumn, LiveTable } from '../catalog/catalog.ts';
import { showKey } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import { showSome } from '../show/cells.ts';
import type { App } from './app.ts';
import { defect, type Finding } from './finding.ts';
import { changedData } from './roles.ts';
import { truthOf } from './values.ts';

/** Only one row may have such a flag, so setting it takes it from another. */
const EXCLUSIVE = /default|primary|current|main|latest/i;

/** The rows of the record's table that changed or went, though the write was not about them. */
export function harmedRows(app: App, own: TableRow[], changed: TableRow[]): TableRow[] {
  const family = withDescendants(app, own, changed);
  const isExplained = (row: TableRow, { name }: LiveColumn) =>
    EXCLUSIVE.test(name) &&
    truthOf(row.after?.get(name)) === false &&
    own.some(({ after }) => truthOf(after?.get(name)));
  return changed.filter(
    (row) =>
      row.before &&
      own.some(({ table }) => table === row.table || sharesKeys(app, table, row.table)) &&
      !family.some((member) => member === row || (member.table !== row.table && keyOf(member) === keyOf(row))) &&
      (!row.after || changedData(row).some((column) => !isExplained(row, column))),
  );
}

const keyOf = ({ table, before, after }: TableRow) => (before ?? after)?.get(table.key[0]?.name ?? '');

/** With inheritance, one record has a row in each of several tables, under one key. */
const sharesKeys = ({ links }: App, one: LiveTable, other: LiveTable): boolean =>
  links.some(
    ({ child, column, parent }) =>
      child.key.length === 1 &&
      child.key[0] === column &&
      [one, other].every((table) => table === child || table === parent),
  );

export function describeOverreach(harmed: TableRow[]): Finding[] {
  const tables = new Set(harmed.map(({ table }) => table));
  return [...tables].flatMap((table) =>
    describeHarm(
      table,
      harmed.filter((row) => row.table === table),
    ),
  );
}

function describeHarm(table: LiveTable, harmed: TableRow[]): Finding[] {
  return (['deleted', 'changed'] as const).flatMap((verb) => {
    const rows = harmed.filter(({ after }) => (verb === 'deleted') === !after);
    if (rows.length === 0) return [];
    const keys = showSome(
      rows
        .map(({ before }) => showKey(table, before ?? new Map()))
        .filter(Boolean)
        .sort((a, b) => a.localeCompare(b, 'en', { numeric: true })),
      3,
    );
    const columns = [...new Set(rows.flatMap(changedData).map(({ name }) => name))];
    const which = `${keys && `: ${keys}`}${columns.length > 0 ? ` (${showSome(columns, 4)})` : ''}`;
    return defect(
      `${verb} ${table.name}`,
      `overreach: it also ${verb} ${count(rows.length, 'other row')} of ${table.name}${which}`,
    );
  });
}

/** In a tree, a row that goes rightly takes its descendants along, or sets them free. */
function withDescendants({ links }: App, own: TableRow[], changed: TableRow[]): TableRow[] {
  const family = [...own];
  for (const elder of family) {
    const { table, before, after } = elder;
    if (!before || (after && !changedData(elder).some(({ name }) => /delet|trash/i.test(name)))) continue;
    const pointers = links.filter(({ child, parent }) => child === table && parent === table);
    const path = table.columns.some(({ name }) => name === 'depth') ? before.get('path') : undefined;
    const descends = (row: TableRow) =>
      (path && row.before?.get('path')?.startsWith(path)) ||
      pointers.some(({ column, parentColumn }) => row.before?.get(column.name) === before.get(parentColumn.name)) ||
      (before.has('parent_id') && row.before?.get('parent_id') === before.get('id'));
    family.push(...changed.filter((row) => row.table === table && !family.includes(row) && descends(row)));
  }
  return family;
}
