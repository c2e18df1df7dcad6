// What a table or a column is for, as far as its name tells.
import type { LiveColumn, LiveTable } from '../catalog/catalog.ts';
import { changedColumns } from '../changes/rows.ts';
import type { TableRow } from '../changes/watch.ts';
import { wordsOf } from '../names.ts';

const TRAIL =
  /(^|_)(logs?|audit(s|log)?|revisions?|histor\w+|cache|outbox|fts\d?)(_|$)|(log|index)_?entr(y|ies)|(change|activity)logs?/;
/** As the first word these name an app's own things, as in `event_tickets`. */
const TRAIL_AT_END =
  /(^|_)(version|activit(y|ie)|action|event|journal|session|job|queue|notification|search|index|snapshot)s?$/;
const STAMP =
  /^(date_)?(created|updated|modified|changed|edited|touched|inserted)(_(at|on|by|by_id|unix|date|time))?$|^last_(login|seen|activ|access|used|modif|updat|sign|visit|request)|^(lock_|row_|content_)?version$|^remember_token$|^[mc]time$/;
const ORDER_OR_COUNT =
  /(^|_)(position|pos|order|ordering|sort|sorting|rank|seq|sequence|lft|rgt|rght|depth|level|numchild|num|count|counter)(_|$)/;
const TREE = /^(lft|numchild|depth|parent_id)$/;

const plain = (name: string) => wordsOf(name).join('_');

/** It tells of records, as a log, a revision, a search index or a queue does. A value that is only there is not stored. */
export function isTrail({ appName, columns }: LiveTable): boolean {
  const names = columns.map(({ name }) => name);
  const onlyLinks = names.length > 1 && names.every((name) => /(^|_)id$/.test(name) || isStamp(name));
  const tellsOfChange = names.some((name) => name.startsWith('old_') && names.includes(`new${name.slice(3)}`));
  return TRAIL.test(plain(appName)) || (TRAIL_AT_END.test(plain(appName)) && !onlyLinks) || tellsOfChange;
}

/** When, by whom or how often a row was touched. The server sets it, whatever was sent. */
export const isStamp = (name: string): boolean => STAMP.test(plain(name));

/** A change to one row rightly moves these in others. */
export function followsOthers(table: LiveTable, { name, kind }: LiveColumn): boolean {
  if (/^(tree_id|(url_|tree_|materialized_)?path|ancestry)$/.test(name))
    return name === 'ancestry' || table.columns.some((column) => TREE.test(column.name));
  return kind === 'number' && !plain(name).endsWith('_id') && ORDER_OR_COUNT.test(plain(name));
}

/** The changed columns that say something about the record. */
export function changedData(row: TableRow): LiveColumn[] {
  const changed = changedColumns(row);
  return row.table.columns.filter(
    (column) => changed.includes(column.name) && !isStamp(column.name) && !followsOthers(row.table, column),
  );
}

/** A row of the app's own data came, went or changed in more than its stamps and counters. */
export const isSubstantial = (row: TableRow): boolean =>
  !isTrail(row.table) && (!row.before || !row.after || changedData(row).length > 0);
