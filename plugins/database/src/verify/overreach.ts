import { count } from 'webscope/plugin';
import { isSoftDeleted, showKey } from '../changes/lookup.ts';
import { showSome } from '../show/cells.ts';
import type { App } from './app.ts';
import type { Finding } from './judge.ts';
import { readAddress, type Write } from './named-rows.ts';
import type { TableRow } from './watch.ts';

/** Rows that shared the fate of the one that a URL names, as they do when a statement lacks its WHERE. */
export function findOverreach(app: App, write: Write, changed: TableRow[]): Finding[] {
  const { table, key } = readAddress(app, write) ?? {};
  const keyName = table?.key.length === 1 ? table.key[0]?.name : undefined;
  // In a tree, a row rightly takes its descendants along.
  if (!table || !keyName || app.links.some(({ child, parent }) => child === table && parent === table)) return [];
  const rows = changed.filter((row) => row.table === table && row.before);
  const named = rows.find(({ before }) => before?.get(keyName) === key);
  if (!named) return [];

  const isGone = ({ after }: TableRow) => !after || isSoftDeleted(table, after, app.models);
  const wasChanged = ({ before, after }: TableRow, name: string) => before?.get(name) !== after?.get(name);
  // Only text: the others' positions, flags and times may follow from the change.
  const copies = (row: TableRow) =>
    table.columns.some(({ name, kind }) => {
      const value = named.after?.get(name);
      return (
        kind === 'text' && value && row.after?.get(name) === value && wasChanged(named, name) && wasChanged(row, name)
      );
    });
  const others = rows.filter((row) => row !== named && (isGone(named) ? isGone(row) : copies(row)));
  if (others.length === 0) return [];
  const keys = showSome(
    others.map(({ before }) => showKey(table, before ?? new Map())),
    3,
  );
  const verb = isGone(named) ? 'deleted' : 'overwrote';
  const text = `overreach: it also ${verb} ${count(others.length, 'other row')} of ${table.name}: ${keys}`;
  return [{ subject: `${verb} ${table.name}`, isDefect: true, text }];
}
