// How well one cell answers to one claim, by its column's name and by its value.
import type { LiveColumn, LiveTable } from '../catalog/catalog.ts';
import type { TableRow } from '../changes/watch.ts';
import type { Cell } from '../engines/session.ts';
import { fold, namesTable, wordsOf } from '../names.ts';
import { type Claim, nameOf } from './claims.ts';
import { isEmpty } from './sent.ts';
import { holdsValue, isCut, itemsOf, textOf } from './values.ts';

export interface Slot {
  row: TableRow;
  column: LiveColumn;
  cell: Cell;
  /** The row is new, or this cell of it changed. */
  isNew: boolean;
}

const SHORTEST_TELLING_START = 4;
const FILLERS = ['is', 'has', 'id', 'at', 'on', 'the', 'a'];

export const slotsOf = (row: TableRow): Slot[] =>
  row.table.columns.map((column) => {
    const cell = row.after?.get(column.name) ?? null;
    return { row, column, cell, isNew: row.before?.get(column.name) !== cell };
  });

/** In the table `user`, `user_name` is the column `name`; and `owner` is `owner_id`. */
export function isColumnOf(name: string, table: LiveTable, column: LiveColumn): boolean {
  const [first = '', ...rest] = wordsOf(name);
  const isPrefixed = rest.length > 0 && namesTable(first, table.appName);
  const stands = (one: string) => [one, `${one}id`, `is${one}`].includes(fold(column.name));
  if (stands(fold(name))) return name !== '';
  // "Connection ID" is typed in, so it is no key that the database counts up.
  return (
    isPrefixed &&
    column.default !== 'auto' &&
    stands(rest.join('')) &&
    !table.columns.some((other) => fold(other.name) === fold(name))
  );
}

type Place = { row: Pick<TableRow, 'table'>; column: LiveColumn };

export const hasName = (claim: Claim, { row, column }: Place): boolean => isColumnOf(nameOf(claim), row.table, column);
export const hasLabel = (claim: Claim, { row, column }: Place): boolean => isColumnOf(claim.label, row.table, column);

/** `phone` and `phone_number`; `Due date` and `due_on`; `password2` and `password_hash`. */
export function hasLikeName(claim: Claim, { column }: Place): boolean {
  const telling = (name: string) => wordsOf(name.replace(/\d+$/, '')).filter((word) => !FILLERS.includes(word));
  const own = telling(column.name);
  return [nameOf(claim), claim.label].map(telling).some((words) => {
    const [fewer, more] = words.length <= own.length ? [words, own] : [own, words];
    return fewer.length > 0 && fewer.every((word) => more.includes(word));
  });
}

export function holds({ kind, spellings }: Claim, { cell, column }: Pick<Slot, 'cell' | 'column'>): boolean {
  if (kind === 'secret') return false;
  if (kind !== 'list') return spellings.flat().some((one) => holdsValue(cell, one, column));
  const items = itemsOf(cell ?? '');
  const isAmong = (one: unknown) => items.some((item) => holdsValue(item, one, { kind: 'other', type: '' }));
  return items.length === spellings.length && spellings.every((ways) => ways.some(isAmong));
}

export const holdsStart = ({ value, kind }: Claim, { cell, isNew, column }: Slot): boolean =>
  ['text', 'richtext'].includes(kind) &&
  isNew &&
  column.kind !== 'number' &&
  !isEmpty(value) &&
  (cell?.length ?? 0) >= SHORTEST_TELLING_START &&
  isCut(textOf(value), cell ?? '');
