import { isSoftDeleted } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import type { App } from './app.ts';
import { changedData } from './roles.ts';
import { truthOf } from './values.ts';

const SET_WHEN_DELETED = /deleted|trashed|removed|discarded/i;
const SAYS_DELETED = /^(deleted|trashed|removed|discarded)$/i;
const MAY_MARK =
  /delet|trash|remov|discard|archiv|activ|status|state|enabled|disabled|visible|hidden|valid_(to|until)/i;

/** The row went, or was marked as deleted. */
export function isRemoved({ models }: App, row: TableRow): boolean {
  const { table, before, after } = row;
  if (!before || !after) return !after;
  if (isSoftDeleted(table, after, models) && !isSoftDeleted(table, before, models)) return true;
  const marks = (name: string) =>
    (SET_WHEN_DELETED.test(name) && truthOf(after.get(name)) !== false) || SAYS_DELETED.test(after.get(name) ?? '');
  return changedData(row).some(({ name }) => marks(name));
}

/** Where a delete is known to be meant, a new status counts as its mark too. */
export const isPutAway = (app: App, row: TableRow): boolean =>
  isRemoved(app, row) || (row.before !== undefined && changedData(row).some(({ name }) => MAY_MARK.test(name)));
