import type { Page } from '../chrome/page.ts';
import type { Control, Row, RowFit, RowsInView } from '../page/protocol.ts';
import { click } from './target.ts';
import { quote } from './wording.ts';

const LONGEST_SEARCH_MS = 25_000;

export class ListTooLong extends Error {}

/** The matching rows that are in the document now. */
export async function rowsInView(page: Page, text: string, fit: RowFit): Promise<RowsInView> {
  const frames = await page.askAll('rows', text, fit);
  return frames.find(({ rows }) => rows.length > 0) ?? frames.find(({ list }) => list) ?? frames[0];
}

/**
 * Scrolls and turns pages until some rows match, and leaves them in view. It gives none only when the whole list
 * was searched, and throws `ListTooLong` when that takes too long, or more than `mostTurns`.
 */
export async function findRows(
  page: Page,
  text: string,
  fit: RowFit = 'words',
  accepts = (_row: Row) => true,
  mostTurns = Number.POSITIVE_INFINITY,
): Promise<Row[]> {
  const giveUpAt = performance.now() + LONGEST_SEARCH_MS;
  const look = async () => {
    const view = await rowsInView(page, text, fit);
    if (performance.now() < giveUpAt) return { ...view, rows: view.rows.filter(accepts) };
    throw new ListTooLong(
      `${quote(text)} is not in the part of the list that was searched in ${LONGEST_SEARCH_MS / 1000} s. Filter the list first.`,
    );
  };
  let view = await sweep(page, look);
  let turns = 0;
  const startedMidway = view.previous !== undefined;
  for (const direction of startedMidway ? (['previous', 'next'] as const) : (['next'] as const)) {
    const seen = new Set([view.digest]);
    for (let turner = view[direction]; turner && view.rows.length === 0; turner = view[direction]) {
      if (++turns > mostTurns) throw new ListTooLong(`${quote(text)} is not within ${mostTurns} pages.`);
      await turnPage(page, turner, async () => (await look()).digest !== view.digest);
      view = await sweep(page, look);
      if (seen.has(view.digest)) break;
      seen.add(view.digest);
    }
  }
  return view.rows;
}

async function turnPage(page: Page, turner: Control, hasTurned: () => Promise<boolean>): Promise<void> {
  const since = performance.now();
  await click(page, { ...turner, row: undefined });
  await page.settle(since);
  await page.until(hasTurned, 500);
}

/** A list that renders only what is in view is read a screenful at a time. */
async function sweep(page: Page, look: () => Promise<RowsInView>): Promise<RowsInView> {
  let view = await look();
  const move = async (direction: 'top' | 'bottom' | 'down') => {
    const since = performance.now();
    const { moved } = await (view.list ? page.on('scroll', view.list, direction) : page.ask('scroll', null, direction));
    if (moved) {
      await page.settleIfBusy(since);
      view = await look();
    }
    return moved;
  };
  const digests = new Set([view.digest]);
  for (const end of ['bottom', 'top'] as const) {
    if (view.rows.length > 0) return view;
    await move(end);
    digests.add(view.digest);
  }
  while (digests.size > 1 && view.rows.length === 0 && (await move('down')));
  return view;
}
