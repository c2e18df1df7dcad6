import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import { defineAction } from '../actions/action.ts';
import { words } from '../actions/arguments.ts';
import { ListTooLong } from '../actions/rows.ts';
import { listOf, quote } from '../actions/wording.ts';
import type { Row } from '../page/protocol.ts';
import { refuseLoginPage, startClock } from './findings.ts';
import { RecordList } from './list.ts';
import { testPrefixOf } from './marker.ts';

export const purge = defineAction({
  description: "Deletes the list's test rows",
  usage: '[prefix?]',
  details: 'A prefix narrows the rows, and must itself start with the test prefix.',
  writes: true,
  args: z.tuple([words.optional()]),
  async run(driver, [prefix = testPrefixOf(driver)]) {
    if (!prefix.startsWith(testPrefixOf(driver))) {
      throw new Error(
        `Nothing was done: the prefix must start with ${testPrefixOf(driver)}, so that only test rows get deleted.`,
      );
    }
    await refuseLoginPage(driver);
    const list = new RecordList(driver);
    const { removed, left, finished, onlySearched } = await removeEverywhere(list, prefix, startClock(driver));
    await list.restore();
    const lines = [
      `purge: removed ${count(removed, 'row')} with ${prefix}`,
      ...(left.length > 0 ? [`could not remove: ${listOf(left, 10, '; ')}`] : []),
      ...(onlySearched ? ['The list is too long to read, so only what its search box finds was removed.'] : []),
      ...(finished ? [] : ['Stopped for lack of time. Call purge again.']),
    ];
    return { text: lines.join('\n'), isError: left.length > 0 || !finished };
  },
});

/** The search box may not cover every column, so what it finds goes first, and then every page is read. */
async function removeEverywhere(list: RecordList, prefix: string, mustStop: () => boolean) {
  const searched = { ...(await removeRows(list, prefix, mustStop)), onlySearched: false };
  if (!searched.finished || !(await list.finder.stopSearching())) return searched;
  try {
    const rest = await removeRows(list, prefix, mustStop);
    return { ...rest, removed: searched.removed + rest.removed, onlySearched: false };
  } catch (error) {
    if (error instanceof ListTooLong) return { ...searched, onlySearched: true };
    throw error;
  }
}

/** Deletes each row that has a cell starting with `prefix`. `left` names those that stayed, and why. */
export async function removeRows(list: RecordList, prefix: string, mustStop = () => false) {
  const nameOf = ({ cells }: Row) => cells.find((cell) => cell.startsWith(prefix));
  const stuck = new Map<string, string>();
  const rowsThat = (accepts: (row: Row) => boolean) => list.rows(prefix, { fit: 'part', accepts, roughly: true });
  const look = () => rowsThat((row) => nameOf(row) !== undefined && !stuck.has(nameOf(row) ?? ''));
  let removed = 0;
  let rows = await look();
  for (let [row] = rows; row && !mustStop(); [row] = rows) {
    const name = nameOf(row) ?? '';
    const isNamesake = (other: Row) => nameOf(other) === name;
    try {
      const { told } = await list.remove(row, name);
      if ((await rowsThat(isNamesake)).length < rows.filter(isNamesake).length) removed++;
      else stuck.set(name, `${told}, but it is still there`);
    } catch (error) {
      stuck.set(name, messageOf(error));
      await list.recover();
    }
    rows = await look();
  }
  return { removed, left: [...stuck].map(([name, why]) => `${quote(name, 60)} (${why})`), finished: rows.length === 0 };
}
