import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { messageOf } from '../../errors.ts';
import type { Row } from '../../page/protocol.ts';
import { defineAction } from '../action.ts';
import { words } from '../arguments.ts';
import { listOf, quote } from '../wording.ts';
import { RecordList } from './list.ts';
import { testPrefixOf } from './marker.ts';
import { refuseLoginPage, startClock } from './verdict.ts';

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
    const { removed, left, finished } = await removeRows(new RecordList(driver), prefix, startClock(driver));
    const lines = [
      `purge: removed ${count(removed, 'row')} with ${prefix}`,
      ...(left.length > 0 ? [`could not remove: ${listOf(left, 10, '; ')}`] : []),
      ...(finished ? [] : ['Stopped for lack of time. Call purge again.']),
    ];
    return { text: lines.join('\n'), isError: left.length > 0 || !finished };
  },
});

/** Deletes each row that has a cell starting with `prefix`. `left` names those that stayed, and why. */
export async function removeRows(list: RecordList, prefix: string, mustStop = () => false) {
  const nameOf = ({ cells }: Row) => cells.find((cell) => cell.startsWith(prefix));
  const stuck = new Map<string, string>();
  const look = () => list.rows(prefix, 'part', (row) => nameOf(row) !== undefined && !stuck.has(nameOf(row) ?? ''));
  let removed = 0;
  let rows = await look();
  for (let [row] = rows; row && !mustStop(); [row] = rows) {
    const name = nameOf(row) ?? '';
    const namesakes = (found: Row[]) => found.filter((other) => nameOf(other) === name).length;
    try {
      const { told } = await list.remove(row, name);
      if (namesakes(await list.rows(name)) < namesakes(rows)) removed++;
      else stuck.set(name, `${told}, but it is still there`);
    } catch (error) {
      stuck.set(name, messageOf(error));
      await list.reload();
    }
    rows = await look();
  }
  return { removed, left: [...stuck].map(([name, why]) => `${quote(name, 60)} (${why})`), finished: rows.length === 0 };
}
