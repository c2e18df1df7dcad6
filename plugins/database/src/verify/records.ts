import type { LiveColumn } from '../catalog/catalog.ts';
import { identityOf } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import { isTrail } from './roles.ts';
import { readable } from './values.ts';

/** A record that a check made or deleted, followed from step to step. */
export interface OwnRecord {
  /** As it was last seen. Missing when it was never stored, or is gone. */
  row?: TableRow;
  columns: Map<string, LiveColumn>;
  /** What was added with it, under its key, in other tables. */
  parts?: TableRow[];
  /** The identities of all the rows that its saves added. */
  added?: Set<string>;
}

export const addedBy = (changed: TableRow[], record?: OwnRecord): Set<string> =>
  new Set([
    ...(record?.added ?? []),
    ...changed.flatMap(({ table, before, after }) => (!before && after ? identityOf(table, after) : [])),
  ]);

/** The changed rows that came with the record. They were nobody's before it, so it may change them or take them along. */
export const companionsAmong = (changed: TableRow[], record?: OwnRecord): TableRow[] =>
  changed.filter(({ table, before }) => before && record?.added?.has(identityOf(table, before)));

/** `terms (tid)` beside `term_texts (tid, language)`: one record, though no foreign key says so. */
export function partsAmong(changed: TableRow[], { table, before, after }: TableRow): TableRow[] | undefined {
  const [{ name = '' } = {}, further] = table.key;
  if (before || !further) return undefined;
  const hasItsKey = (row: TableRow) =>
    row.table.key.length === 1 && row.table.key[0]?.name === name && row.after?.get(name) === after?.get(name);
  return changed.filter((row) => !row.before && !isTrail(row.table) && hasItsKey(row));
}

/** Its row among the changed ones, or else as it still is. */
export function rowNow({ row }: OwnRecord, changed: TableRow[]): TableRow | undefined {
  if (!row?.after) return undefined;
  const { table, after } = row;
  const isSame = (other: TableRow) =>
    other.table === table && other.before && identityOf(table, other.before) === identityOf(table, after);
  return changed.find(isSame) ?? { table, before: after, after };
}

export function keysOf(record: OwnRecord | undefined): string[] | undefined {
  if (!record?.row) return record && [];
  const { table, after } = record.row;
  return table.key.length > 0 ? [table.key.map(({ name }) => after?.get(name)).join('/')] : undefined;
}

export const holdsMarker = ({ before, after }: TableRow, marker: string): boolean =>
  [...((before ?? after)?.values() ?? [])].some(
    (cell) => cell && [cell, readable(cell)].some((text) => text.toLowerCase().includes(marker.toLowerCase())),
  );
