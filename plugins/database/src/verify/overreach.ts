// Finds what a write did to records that it was not about.
import { count } from 'webscope/plugin';
import type { LiveColumn, LiveTable } from '../catalog/catalog.ts';
import { showKey } from '../changes/lookup.ts';
import { changedColumns } from '../changes/rows.ts';
import type { TableRow } from '../changes/watch.ts';
import { showSome } from '../show/cells.ts';
import type { App } from './app.ts';
import { defect, doubt, type Finding } from './finding.ts';
import { pointsAt } from './related.ts';
import {
  changedData,
  followsOthers,
  holdsAccounts,
  isOrder,
  isStamp,
  isTrail,
  losesSoleFlag,
  movedBy,
  SMALL_STEP,
} from './roles.ts';
import { truthOf } from './values.ts';

export interface Reach {
  /** The rows of the record, or of the records, that the write was about. */
  own: TableRow[];
  /** Other rows that it rightly wrote. */
  meant?: TableRow[];
  /** The columns that took an entered value. They are data, whatever their names. */
  entered?: LiveColumn[];
}

export interface Harm {
  row: TableRow;
  columns: LiveColumn[];
  /** A sound app may do this too. */
  isOpen: boolean;
}

/** The other records of the table, and their child rows, that changed or went. */
export function findHarm(app: App, changed: TableRow[], { own, meant = [], entered = [] }: Reach): Harm[] {
  const family = [...withDescendants(app, own, changed), ...meant];
  const isOfKind = (table: LiveTable) => own.some((one) => one.table === table || sharesKeys(app, one.table, table));
  const isMember = (row: TableRow) =>
    family.some((one) => one === row || (sharesKeys(app, one.table, row.table) && keyOf(one) === keyOf(row)));
  const relatives = othersChildren(app, changed, family, isOfKind);
  for (const row of othersParents(app, changed, family, isOfKind))
    if (!relatives.has(row)) relatives.set(row, 'perhaps');
  const step = Math.max(SMALL_STEP, changed.filter(({ before, after }) => !before || !after).length);

  const tookOwnValue = ({ after }: TableRow, { name }: LiveColumn) =>
    own.some((one) => one.after?.get(name) === after?.get(name));
  const madeRoom = (row: TableRow, column: LiveColumn) =>
    isOrder(column) && movedBy(row, column, 1) && !tookOwnValue(row, column);
  const isExplained = (row: TableRow, column: LiveColumn) => {
    const { name } = column;
    if (losesSoleFlag(row, column) && own.some((one) => truthOf(one.after?.get(name)))) return true;
    if (isStamp(name)) return true;
    // A list may be numbered anew, but not with one number for all.
    const isLevelled = isOrder(column) && tookOwnValue(row, column) && !movedBy(row, column, 1);
    return !entered.includes(column) && !isLevelled && followsOthers(row, column, step);
  };

  return changed.flatMap((row) => {
    if (!row.before || !(isOfKind(row.table) || relatives.has(row)) || isMember(row)) return [];
    const names = changedColumns(row);
    const columns = row.table.columns.filter((column) => names.includes(column.name) && !isExplained(row, column));
    if (row.after && columns.length === 0) return [];
    const isShifted = row.after !== undefined && columns.every((column) => madeRoom(row, column));
    return { row, columns, isOpen: isShifted || relatives.get(row) === 'perhaps' };
  });
}

/** The changed rows that belong to another record of the kind, and that nothing ties to this one. */
function othersChildren(app: App, changed: TableRow[], family: TableRow[], isOfKind: (table: LiveTable) => boolean) {
  const children = new Map<TableRow, 'surely' | 'perhaps'>();
  const keys = new Set(family.filter(({ table }) => isOfKind(table)).map(keyOf));
  const linked = new Set(app.links.map(({ column }) => column));
  const gone = changed.filter(({ after }) => !after);
  for (const table of new Set(changed.map((row) => row.table))) {
    const links = app.links.filter(({ child, parent }) => child === table && isOfKind(parent));
    if (links.length === 0 || isOfKind(table) || isTrail(table)) continue;
    const causes = gone.filter((row) => row.table !== table);
    const holdsKey = ({ before, after }: TableRow, { name }: LiveColumn) =>
      [before, after].some((cells) => cells && keys.has(cells.get(name)));
    const isOurs = (row: TableRow) =>
      links.some(({ column, parent, parentColumn }) => parent.key[0] === parentColumn && holdsKey(row, column)) ||
      family.some((member) => pointsAt(app, row, member) || pointsAt(app, member, row));
    const rows = changed.filter((row) => row.table === table);
    // Whoever is signed in is another record of the accounts, and has tokens and settings that any request may touch.
    const mayBeActors = links.some(({ parent }) => holdsAccounts(parent)) && !rows.some(isOurs);
    const unknownPointers = table.columns.filter((column) => /.(_id|Id)$/.test(column.name) && !linked.has(column));
    for (const row of rows) {
      const hasOwner = links.some(({ column }) => (row.before?.get(column.name) ?? '0') !== '0');
      if (!hasOwner || isOurs(row) || causes.some((cause) => pointsAt(app, row, cause))) continue;
      children.set(row, mayBeActors || unknownPointers.some((column) => holdsKey(row, column)) ? 'perhaps' : 'surely');
    }
  }
  return children;
}

/** A new contact may touch its own team, and the account that made it, but no other team. */
function othersParents(app: App, changed: TableRow[], family: TableRow[], isOfKind: (table: LiveTable) => boolean) {
  const isParent = (table: LiveTable) => app.links.some(({ child, parent }) => parent === table && isOfKind(child));
  const written = [...family, ...changed.filter(({ before }) => !before)];
  return changed.filter(
    (row) =>
      row.before &&
      isParent(row.table) &&
      !isOfKind(row.table) &&
      !isTrail(row.table) &&
      !holdsAccounts(row.table) &&
      !written.some((one) => pointsAt(app, one, row) || pointsAt(app, row, one)),
  );
}

const keyOf = ({ table, before, after }: TableRow) => (before ?? after)?.get(table.key[0]?.name ?? '');

/** With inheritance, one record has a row in each of several tables, under one key. */
const sharesKeys = ({ links }: App, one: LiveTable, other: LiveTable): boolean =>
  one !== other &&
  links.some(
    ({ child, column, parent }) =>
      child.key.length === 1 &&
      child.key[0] === column &&
      [one, other].every((table) => table === child || table === parent),
  );

/** Nothing is a defect unless it is `certain` which record was meant. */
export function describeOverreach(harms: Harm[], isCertain = true): Finding[] {
  const tables = new Set(harms.map(({ row }) => row.table));
  return [...tables].flatMap((table) =>
    (['deleted', 'changed'] as const).flatMap((verb) => {
      const alike = harms.filter(({ row }) => row.table === table && (verb === 'deleted') === !row.after);
      if (alike.length === 0) return [];
      const subject = `${verb} ${table.name}`;
      const text = `overreach: it also ${verb} ${describeRows(table, alike)}`;
      const isDefect = isCertain && alike.some(({ isOpen }) => !isOpen);
      const finding = isDefect ? defect(subject, text) : doubt(subject, `${text}, unless all were meant`);
      return { ...finding, kind: 'overreach' as const };
    }),
  );
}

function describeRows(table: LiveTable, harms: Harm[]): string {
  const keys = showSome(
    harms
      .map(({ row }) => showKey(table, row.before ?? new Map()))
      .filter(Boolean)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true })),
    3,
  );
  const columns = [...new Set(harms.flatMap((harm) => harm.columns).map(({ name }) => name))];
  const which = `${keys && `: ${keys}`}${columns.length > 0 ? ` (${showSome(columns, 4)})` : ''}`;
  return `${count(harms.length, 'other row')} of ${table.name}${which}`;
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
