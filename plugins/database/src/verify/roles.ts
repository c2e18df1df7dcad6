// What a table or a column is for, as far as its name and its changes tell.
import type { LiveColumn, LiveTable } from '../catalog/catalog.ts';
import { changedColumns } from '../changes/rows.ts';
import type { TableRow } from '../changes/watch.ts';
import { wordsOf } from '../names.ts';
import { movedToNow } from './times.ts';
import { truthOf } from './values.ts';

const TRAIL =
  /(^|_)(logs?|audit(s|log)?|revisions?|histor\w+|cache(tags)?|outbox|fts\d?)(_|$)|(log|index)_?entr(y|ies)|(change|activity)logs?/;
/** As the first word these name an app's own things, as in `event_tickets`. */
const TRAIL_AT_END =
  /(^|_)(version|activit(y|ie)|action|event|journal|session|job|queue|notification|search|index|snapshot)s?$/;
const STAMP =
  /^(date_)?(created|updated|modified|changed|edited|touched|inserted)(_(at|on|by|by_id|unix|date|time))?$|^last_(login|seen|activ|access|used|modif|updat|sign|visit|request)|^(lock_|row_|content_)?version$|^remember_token$|^[mc]time$|^tms$/;
const LAST_VISIT = /^last_(page|url|path|route|location|screen|ip|browser|user_agent)(_|$)/;
const ORDER =
  /^((sort|display|list|menu|nav|row|item|line)_)?((position|pos|ordering|sort|sorting|rank|seq|sequence)(_(no|num|number|index|key))?|order(_(column|index))?)$/;
const COUNTER = /^num_\w+$|^(\w+_)?(count|counter)$|^numchild$/;
const TREE = /^(lft|numchild|depth|parent_id)$/;
const PLACE_IN_TREE = /^(lft|rgt|rght|tree_id|(url_|tree_|materialized_)?path)$/;
const DEPTH = /^((tree|ancestry)_)?(depth|level)$/;
const SOLE_FLAG = /(^|_)(is)?(default|primary|current|main|latest)(_|$)/;
/** How far a count or a depth may move for one record's sake. */
export const SMALL_STEP = 2;

const plain = (name: string) => wordsOf(name).join('_');

/** As "Revision log message" does. */
export const namesTrail = (label: string): boolean => TRAIL.test(plain(label)) || /reason/i.test(label);

/** As `cache` and `cache_search` are. Any request may rewrite its rows. */
export const isCache = ({ appName }: LiveTable): boolean => wordsOf(appName).includes('cache');

/** It tells of records, as a log, a revision, a search index or a queue does. A value that is only there is not stored. */
export function isTrail({ appName, columns }: LiveTable): boolean {
  const names = columns.map(({ name }) => name);
  const onlyLinks = names.length > 1 && names.every((name) => /(^|_)id$/.test(name) || isStamp(name));
  const tellsOfChange = names.some((name) => name.startsWith('old_') && names.includes(`new${name.slice(3)}`));
  return TRAIL.test(plain(appName)) || (TRAIL_AT_END.test(plain(appName)) && !onlyLinks) || tellsOfChange;
}

/** When, by whom or how often a row was touched. The server sets it, whatever was sent. */
export const isStamp = (name: string): boolean => STAMP.test(plain(name));

export const holdsAccounts = ({ columns }: LiveTable): boolean =>
  columns.some(({ name }) => /passw|^pass$|^pwd$/i.test(name));

export const isOrder = ({ name, kind }: LiveColumn): boolean => kind === 'number' && ORDER.test(plain(name));

/** Only one row may have a flag such as `is_default`, so setting it takes it from another. */
export const losesSoleFlag = ({ before, after }: TableRow, { name }: LiveColumn): boolean =>
  SOLE_FLAG.test(plain(name)) && truthOf(before?.get(name)) === true && truthOf(after?.get(name)) === false;

export function movedBy({ before, after }: TableRow, { name }: LiveColumn, step: number): boolean {
  const distance = Math.abs(Number(after?.get(name) ?? Number.NaN) - Number(before?.get(name) ?? 0));
  return Number.isInteger(distance) && distance <= step;
}

/** A change to one row rightly moves these in others. `stock_count` may be data, so a count must also move like one. */
export function followsOthers(row: TableRow, column: LiveColumn, step = SMALL_STEP): boolean {
  const name = plain(column.name);
  const isInTree = row.table.columns.some((other) => other.name === 'ancestry' || TREE.test(plain(other.name)));
  if (isOrder(column) || name === 'ancestry' || (isInTree && PLACE_IN_TREE.test(name))) return true;
  // An account notes its last visit, under any name.
  const [was, is] = [row.before, row.after].map((cells) => cells?.get(column.name) ?? '');
  if (holdsAccounts(row.table) && (movedToNow(was ?? '', is ?? '') || LAST_VISIT.test(name))) return true;
  const counts = COUNTER.test(name) || (isInTree && DEPTH.test(name));
  return counts && column.kind === 'number' && movedBy(row, column, step);
}

/** The changed columns that say something about the record. */
export function changedData(row: TableRow): LiveColumn[] {
  const changed = changedColumns(row);
  return row.table.columns.filter(
    (column) => changed.includes(column.name) && !isStamp(column.name) && !followsOthers(row, column),
  );
}

/** A row of the app's own data came, went or changed in more than its stamps and counters. */
export const isSubstantial = (row: TableRow): boolean =>
  !isTrail(row.table) && (!row.before || !row.after || changedData(row).length > 0);
