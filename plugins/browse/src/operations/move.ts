import {
  type Effect,
  type Exchange,
  goBack,
  linesBelow,
  listOf,
  NoEarlierPage,
  type Page,
  previousStart,
  step,
  windowAt,
  withScheme,
} from '../../../../core/src/entries/for-browse.ts';
import { BrowseError } from '../errors.ts';
import { load } from '../session/load.ts';
import type { Session } from '../session/session.ts';
import { gridInView } from '../session/sight.ts';
import { hasFailed, notesOn, stepperOn } from '../session/stepping.ts';
import { deviceFrom } from '../settings.ts';
import type { PageResult } from '../shapes.ts';
import { retrying } from './retry.ts';
import type { Input } from './table.ts';

const MOST_SCRIPTS = 3;

/**
 * A page that is only looked at writes for its own ends, such as statistics, so a move notes failures alone. The page's
 * own `reply` and what the policy blocked have notes of their own.
 */
async function noteMove(session: Session, page: Page, effect: Effect, reply?: Exchange): Promise<void> {
  const failed = effect.requests.filter((one) => one.isAppRequest && hasFailed(one) && one !== reply);
  const verdicts = await Promise.all(failed.map(({ url }) => session.options.policy.judge(url)));
  const allowed = failed.filter((_, at) => verdicts[at]?.allowed);
  session.notes.push(...(await notesOn(stepperOn(page), effect, (one) => allowed.includes(one))));
}

export async function navigate(session: Session, input: Input<'navigate'>): Promise<PageResult> {
  const device = input.device ? deviceFrom(input.device) : undefined;
  const address = withScheme(input.url);
  await session.options.policy.admit(address);
  const url = new URL(address).href;
  const isolate = await session.isolate();
  const page = await session.anyPage();
  if (device) await isolate.emulate(device);
  if (input.headers) session.unboundHeaders = { ...session.unboundHeaders, ...input.headers };
  session.bindHeaders(url);
  session.cols = input.cols ?? session.cols;
  const { effect, reply, refused } = await retrying(session, input, () => load(isolate, page, url));
  if (Number(reply?.status) >= 400) session.notes.push(`HTTP status ${reply?.status}.`);
  await noteMove(session, page, effect, reply);
  // A page whose script did not build may be blank, with nothing else to say why.
  if (refused.length > 0) session.notes.push(`Scripts that did not load: ${listOf(refused, MOST_SCRIPTS)}.`);
  session.firstLine = 0;
  session.book.restart();
  return session.look({ within: input.within, hasLedTo: () => true, isOpened: true });
}

/** One step back in the tab's history. A tab that a link opened has none, and closes. */
export async function back(session: Session): Promise<PageResult> {
  const page = await session.page();
  try {
    await noteMove(session, page, await goBack(stepperOn(page), (url) => session.options.policy.admit(url)));
  } catch (error) {
    if (!(error instanceof NoEarlierPage)) throw error;
    if (!(await (await session.isolate()).closeFront())) throw new BrowseError('NOT_ACTIONABLE', error.message);
  }
  return session.look({ hasLedTo: () => true });
}

export async function snapshot(session: Session, { within }: Input<'snapshot'>): Promise<PageResult> {
  await session.page();
  return session.look({ within: within ?? null });
}

/** Moves the view along a grid that is cut, and the page itself too, since it may load more as it scrolls. */
export async function scroll(session: Session, input: Input<'scroll'>): Promise<PageResult> {
  const page = await session.page();
  const effect = await step(stepperOn(page), { action: 'scroll', args: [] }, () => moveView(session, page, input));
  await noteMove(session, page, effect);
  return session.look();
}

async function moveView(session: Session, page: Page, { direction, amount }: Input<'scroll'>): Promise<void> {
  const { budget } = session.options;
  for (let screens = 0; screens < (direction === 'top' ? 1 : amount); screens++) {
    const grid = session.sight && gridInView(session.sight);
    const below = (first: number) => (grid ? linesBelow(grid, windowAt(grid, first, budget)) : 0);
    if (!grid || direction === 'top') session.firstLine = 0;
    else if (direction === 'up') session.firstLine = previousStart(grid, session.firstLine, budget);
    else if (below(session.firstLine) > 0) session.firstLine = windowAt(grid, session.firstLine, budget).end;
    const showsEnd = direction === 'down' && session.firstLine > 0 && below(session.firstLine) === 0;
    await page.ask('scroll', null, showsEnd ? 'bottom' : direction);
  }
}
