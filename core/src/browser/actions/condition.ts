import type { Page } from '../chrome/page.ts';
import { clip, fold, hasWords, includes, startsWord } from '../page/wording.ts';
import type { Wanted } from './arguments.ts';
import { showsText } from './fill/compare.ts';
import { locate, NotFound } from './target.ts';
import { quote, showValue } from './wording.ts';

/** A notice that showed this recently counts as seen. */
const RECENT_EVENTS = 10;

/** What `wait` and `expect` look for. */
export interface Condition {
  text?: string;
  gone?: string | boolean;
  url?: string;
  field?: string;
  value?: Wanted;
  timeout?: number;
}

/** The first part that does not hold now, in words. */
export async function firstUnmet(
  page: Page,
  { text, gone, url, field, value }: Condition,
  address: () => string,
): Promise<string | undefined> {
  if (url && !isAt(page.url, url)) return `the address is ${address()}`;
  const [present, absent] = gone === true ? [undefined, text] : [text, gone];
  const shown = present || absent ? await page.text() : '';
  if (absent && has(shown, absent)) return `${quote(absent)} is still there`;
  if (present && ![shown, ...recentNotices(page)].some((whole) => shows(whole, present))) {
    return `${quote(present)} is not on the page, which starts ${quote(clip(shown, 120))}`;
  }
  return field ? unmetField(page, field, value) : undefined;
}

/** "5 items" is not in "25 items". */
const has = (whole: string, part: string) => (/^\d|\d$/.test(part) ? hasWords : includes)(whole, part);

/** "Unsaved" does not show "saved". A capital starts a word even where markup leaves no space before it. */
const shows = (whole: string, part: string) =>
  has(whole, part) && (startsWord(whole, part) || (/^\p{Lu}\p{Ll}/u.test(part) && whole.includes(part)));

/** `/login?next=/orders` is not at `/orders`, nor is `/orders/12` at `/orders/1`. */
function isAt(address: string, part: string): boolean {
  const isPath = part.includes('/') && !/[?=&]/.test(part);
  const [, ...after] = (isPath ? address.replace(/\?[^#]*/g, '') : address).split(part);
  return after.some((rest) => !(/\d$/.test(part) && /^\d/.test(rest)));
}

function recentNotices({ transport }: Page): string[] {
  const { journal } = transport;
  return journal
    .since(Math.max(journal.stepPosition, journal.position - RECENT_EVENTS))
    .flatMap((entry) => (entry.kind === 'notice' ? entry.text : []));
}

async function unmetField(page: Page, label: string, wanted: Condition['value']): Promise<string | undefined> {
  const match = await locate(page, label, { among: 'fields', patienceMs: 0 }).catch((error) =>
    error instanceof NotFound ? error : Promise.reject(error),
  );
  if (match instanceof NotFound) return match.message;
  if (wanted === undefined) return undefined;
  const { value, kind } = await page.on('field', match.ref);
  if (kind === 'password')
    return (await page.on('holds', match.ref, String(wanted))) ? undefined : `${label} holds something else`;
  const sorted = (list: unknown) => [list].flat().map(String).filter(Boolean).map(fold).sort().join();
  const holds =
    typeof value === 'string' && !Array.isArray(wanted)
      ? showsText(value, String(wanted))
      : sorted(value) === sorted(wanted);
  return holds ? undefined : `${label} is ${showValue(value)}, not ${JSON.stringify(wanted)}`;
}
