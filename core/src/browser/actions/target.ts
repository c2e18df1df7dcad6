import { nearest } from '../../api/nearest.ts';
import { debug } from '../chrome/debug.ts';
import { type Page, Unreachable } from '../chrome/page.ts';
import { Stale } from '../chrome/transport.ts';
import { matchRef } from '../grid/ref-target.ts';
import type { Control, Match, Point, Query } from '../page/protocol.ts';
import { WAITS } from '../page/waits.ts';
import { listOf, quote } from './wording.ts';

export interface Search extends Partial<Omit<Query, 'target'>> {
  /** How long to wait for it to appear; the settling time by default. */
  patienceMs?: number;
}

export class NotFound extends Error {}
export class Ambiguous extends Error {}

/** The one thing that a target names, waiting for it if need be. A miss lists what is there. */
export async function locate(
  page: Page,
  target: string,
  { among = 'anything', within, patienceMs }: Search = {},
): Promise<Match> {
  const byRef = within ? undefined : await matchRef(page, target, among);
  if (byRef) return chosen(byRef, target, 'it has that ref');
  const [, stem, position] = /^(.*)#(\d+)$/s.exec(target) ?? [];
  const started = performance.now();
  const hasWaited = (ms: number) => performance.now() - started >= Math.min(ms, patienceMs ?? page.limits.settleMs);
  let known: string[] = [];
  let byPosition = false;
  let problem: string | undefined;
  const look = async () => {
    // "Order #2" and "#2" may be names in themselves.
    const whole = stem && target.startsWith('css=') ? undefined : await page.find({ target, among, within });
    byPosition = stem !== undefined && !whole?.matches.some(stem ? isNamedSo : isNamedJustSo);
    const found = byPosition || !whole ? await page.find({ target: (stem ?? '').trim(), among, within }) : whole;
    if (stem === '' && !byPosition) await refuseIfAlsoPosition(page, target, { among, within });
    const match = found.matches[byPosition ? Number(position) - 1 : 0];
    known = found.known;
    problem = !match && found.total > 0 ? `There are only ${found.total} of ${quote(stem || 'them')}.` : undefined;
    // What a dialog hides is named as such only if it is the one match, and the dialog stays.
    if (match?.behindDialog && (found.total > 1 || !hasWaited(WAITS.closingDialog))) return undefined;
    if (!byPosition && found.total > 1) throw new Ambiguous(ambiguity(target, found.matches, found.total));
    return match && (match.exact || hasWaited(WAITS.closerName)) ? match : undefined;
  };
  const match = await page.until(look, patienceMs);
  if (match) return chosen(match, target, byPosition ? 'it is at that position' : whyFits(match, target));
  const close = nearest(target, known);
  const offer = [...new Set([...close, ...known])];
  const kind = among === 'fields' ? 'field' : among === 'files' ? 'file input' : 'target';
  throw new NotFound(
    problem ??
      `No ${kind} ${quote(target)}. ${offer.length > 0 ? `On offer: ${listOf(offer, 20)}` : 'There is none here.'}`,
  );
}

const isNamedSo = ({ exact, role }: Match) => exact || role !== 'text';
const isNamedJustSo = ({ exact, role, behindDialog }: Match) => exact && role !== 'text' && !behindDialog;

/** Answers list a control that has no name by its position, so "#4" may stand for two things. */
async function refuseIfAlsoPosition(page: Page, target: string, query: Omit<Query, 'target'>): Promise<void> {
  const other = (await page.find({ ...query, target: '' })).matches[Number(target.slice(1)) - 1];
  if (other?.name !== '') return;
  throw new Ambiguous(
    `${quote(target)} is both a name and the position of a control that has none. Say ${quote(`${target}#1`)} for the name, or give the other's ${other.icon ? `icon, ${quote(other.icon)}` : 'ref from view'}.`,
  );
}

const whyFits = ({ exact }: Match, target: string) =>
  target.startsWith('css=') ? 'it fits the selector' : exact ? 'the name is the same' : 'no other name is closer';

function chosen(match: Match, target: string, reason: string): Match {
  debug(() => `${JSON.stringify(target)} is the ${match.role} ${JSON.stringify(nameOf(match))}: ${reason}`);
  return match;
}

function ambiguity(target: string, matches: Match[], total: number): string {
  const shown = matches
    .slice(0, 6)
    .map(
      ({ name, role, place }, index) => `#${index + 1} ${role} ${quote(name, 40)}${place ? ` in ${quote(place)}` : ''}`,
    );
  const remedy = matches.every(({ row }) => row) ? ', or use row [text, button]' : '';
  return `${quote(target)} fits ${total}: ${shown.join(', ')}${total > shown.length ? ', …' : ''}. Say ${quote(`${target}#1`)}${remedy}.`;
}

export const nameOf = ({ name, icon }: Pick<Control, 'name' | 'icon'>): string => name || icon || 'unnamed';

/**
 * A point that hits what `find` gives. A control that is covered or disabled gets a moment to become usable, and
 * one that is replaced meanwhile is found again.
 */
export async function reach<Found extends Pick<Control, 'ref' | 'name' | 'icon' | 'row'>>(
  page: Page,
  find: () => Promise<Found>,
  { patienceMs = WAITS.unreachable, evenDisabled = false } = {},
): Promise<{ control: Found; point: Point }> {
  let failure: Error = new Stale();
  const attempt = async () => {
    const control = await find();
    try {
      return { control, point: await page.aim(control, evenDisabled) };
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      failure = new Unreachable(`${quote(nameOf(control))} ${error.message}.`, error.reason);
      return undefined;
    }
  };
  const reached = await page.until(attempt, Math.min(patienceMs, page.limits.settleMs));
  if (!reached) throw failure;
  return reached;
}

/** Clicks an element that is already known. */
export async function click(page: Page, control: Pick<Control, 'ref' | 'name' | 'row'>): Promise<void> {
  await page.transport.pointer('click', (await reach(page, async () => control)).point);
}
