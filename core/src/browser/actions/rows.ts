import type { Page } from '../chrome/page.ts';
import type { Control, FoundRow, RowFit, RowsInView } from '../page/protocol.ts';
import { WAITS } from '../page/waits.ts';
import { click } from './target.ts';
import { quote } from './wording.ts';

export class ListTooLong extends Error {}

export interface RowSearch {
  fit?: RowFit;
  accepts?: (row: FoundRow) => boolean;
  mostTurns?: number;
  /** The lines that told the list's records apart before the sought one was made. */
  earlier?: string[];
  /** Wraps each press of a pager's control. */
  turning?: (turner: Control, press: () => Promise<void>) => Promise<void>;
  /** Runs on each page or screenful. */
  onView?: (view: RowsInView) => Promise<void> | void;
}

/** The matching rows that are in the document now. */
export async function rowsInView(page: Page, text: string, fit: RowFit, earlier?: string[]): Promise<RowsInView> {
  const frames = await page.askAll('rows', text, fit, earlier ?? null);
  return frames.find(({ rows }) => rows.length > 0) ?? frames.find(({ list }) => list) ?? frames[0];
}

/**
 * Scrolls and turns pages until some rows match, and leaves them in view. It gives none only when the whole list
 * was searched, and throws `ListTooLong` when that takes too long, or more than `mostTurns`.
 */
export async function findRows(page: Page, text: string, search: RowSearch = {}): Promise<FoundRow[]> {
  const { fit = 'words', accepts = () => true, mostTurns = Number.POSITIVE_INFINITY, earlier, onView } = search;
  const giveUpAt = performance.now() + WAITS.longestSearch;
  const digests = new Set<number>();
  const look = async () => {
    const view = await rowsInView(page, text, fit, earlier);
    if (!digests.has(view.digest)) await onView?.(view);
    digests.add(view.digest);
    if (performance.now() < giveUpAt) return { ...view, rows: view.rows.filter(accepts) };
    throw new ListTooLong(
      `${quote(text)} is not in the part of the list that was searched in ${WAITS.longestSearch / 1000} s. Filter the list first.`,
    );
  };
  let view = await sweep(page, look);
  let turns = 0;
  for (const turnerIn of waysThrough(view)) {
    const seen = new Set([view.digest]);
    for (let turner = turnerIn(view); turner && view.rows.length === 0; turner = turnerIn(view)) {
      if (++turns > mostTurns) throw new ListTooLong(`${quote(text)} is not within ${mostTurns} pages.`);
      const press = turnPage.bind(null, page, turner, async () => (await look()).digest !== view.digest);
      await (search.turning?.(turner, press) ?? press());
      view = await sweep(page, look);
      if (seen.has(view.digest) && (view.next || view.previous)) break;
      seen.add(view.digest);
    }
  }
  return view.rows;
}

/** Each way gives the control that leads to a part of the list not yet seen. */
function waysThrough(start: RowsInView): ((view: RowsInView) => Control | undefined)[] {
  if (start.previous) return [({ previous }) => previous, ({ next }) => next];
  if (start.next) return [({ next }) => next];
  const visited = new Set<number>();
  return [
    ({ numbers }) => {
      for (const { number, control } of numbers) if (!control) visited.add(number);
      const [lowest] = numbers.filter(({ number }) => !visited.has(number)).sort((a, b) => a.number - b.number);
      if (lowest) visited.add(lowest.number);
      else if (visited.size < Math.max(0, ...visited)) throw new ListTooLong('The pager leaves out some of its pages.');
      return lowest?.control;
    },
  ];
}

async function turnPage(page: Page, turner: Control, hasTurned: () => Promise<boolean>): Promise<void> {
  const since = performance.now();
  await click(page, { ...turner, row: undefined });
  await page.settle(since);
  await page.until(hasTurned, WAITS.pageTurn);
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
