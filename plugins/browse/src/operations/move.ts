import { linesBelow, previousStart, windowAt } from '../../../../core/src/entries/for-browse.ts';
import { load } from '../session/load.ts';
import type { Session } from '../session/session.ts';
import { deviceFrom } from '../settings.ts';
import type { PageResult } from '../shapes.ts';
import { retrying } from './retry.ts';
import type { Input } from './table.ts';

export async function navigate(session: Session, input: Input<'navigate'>): Promise<PageResult> {
  const device = input.device ? deviceFrom(input.device) : undefined;
  await session.options.policy.admit(input.url);
  const url = new URL(input.url).href;
  const isolate = await session.isolate();
  const page = await session.anyPage();
  if (device) await isolate.emulate(device);
  if (input.headers) session.unboundHeaders = { ...session.unboundHeaders, ...input.headers };
  session.bindHeaders(url);
  session.cols = input.cols ?? session.cols;
  const { status = 0, pending } = await retrying(session, input, () => load(isolate, page, url));
  session.notes.push(...(status >= 400 ? [`HTTP status ${status}.`] : []), ...pending.map(stillPending));
  session.firstLine = 0;
  return session.look();
}

export const stillPending = (what: string): string => `Not settled: ${what}.`;

export async function snapshot(session: Session): Promise<PageResult> {
  await session.page();
  return session.look();
}

/** Moves the view along a grid that is cut, and the page itself too, since it may load more as it scrolls. */
export async function scroll(session: Session, { direction, amount }: Input<'scroll'>): Promise<PageResult> {
  const page = await session.page();
  const { budget } = session.options;
  const since = performance.now();
  for (let screens = 0; screens < (direction === 'top' ? 1 : amount); screens++) {
    const grid = session.sight?.grid;
    const below = (first: number) => (grid ? linesBelow(grid, windowAt(grid, first, budget)) : 0);
    if (!grid || direction === 'top') session.firstLine = 0;
    else if (direction === 'up') session.firstLine = previousStart(grid, session.firstLine, budget);
    else if (below(session.firstLine) > 0) session.firstLine = windowAt(grid, session.firstLine, budget).end;
    const showsEnd = direction === 'down' && session.firstLine > 0 && below(session.firstLine) === 0;
    await page.ask('scroll', null, showsEnd ? 'bottom' : direction);
  }
  await page.settle(since);
  return session.look();
}
