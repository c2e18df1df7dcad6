// Opening, reading and closing the list behind a custom select or a menu.

import type { Page } from '../../chrome/page.ts';
import type { Choice, Choices, Field, Ref } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { click } from '../target.ts';

type Opener = Pick<Field, 'ref' | 'label'> & Partial<Pick<Field, 'entry'>>;

/** Gives no choices if none have shown within `patienceMs`. */
export async function openPopup(page: Page, opener: Opener, patienceMs: number): Promise<Choices> {
  const look = () => page.on('choices', opener.ref);
  const since = performance.now();
  const pressUnlessOpen = async () => (await look()).popup ?? click(page, { ref: opener.ref, name: opener.label });
  await pressUnlessOpen();
  const listed = async () => {
    await page.settleIfBusy(since);
    const found = await look();
    // A list with a search box of its own may stay empty until something is typed.
    const awaitsTyping = found.search !== undefined && performance.now() - since > WAITS.suggestions;
    return (found.choices.length > 0 || found.calendar !== undefined || awaitsTyping) && found;
  };
  const soon = await page.until(listed, Math.min(patienceMs, WAITS.reopen));
  if (soon) return soon;
  // On a busy page the list may be on its way, and would be left open over the next field.
  await page.settle(since);
  if (patienceMs <= WAITS.reopen) return look();
  // Some lists ignore a click that comes just after they closed.
  await pressUnlessOpen();
  return (await page.until(listed, patienceMs - WAITS.reopen)) ?? look();
}

export const openList = (page: Page, field: Field): Promise<Choices> =>
  openPopup(page, field, field.entry === 'searchable' ? WAITS.suggestions : page.limits.settleMs);

/** Where to type to narrow a field's open list. */
export const searchBoxOf = ({ entry, ref }: Field, { search }: Choices): Ref | undefined =>
  entry === 'searchable' ? ref : search;

/** Escape comes last where it can, since a list that lets it through would close the dialog behind. */
export async function closePopup(page: Page, { ref, entry }: Opener): Promise<void> {
  const closes = () => page.until(async () => !(await page.on('choices', ref)).popup, WAITS.closingPopup);
  const { popup, holdsFocus, calendar } = await page.on('choices', ref);
  if (!popup) return;
  const toggle = entry === 'popup' && !holdsFocus ? await page.aim({ ref }).catch(() => undefined) : undefined;
  if (toggle) {
    await page.transport.pointer('click', toggle);
    if (await closes()) return;
  }
  if (!holdsFocus) {
    await page.on('edit', ref, { do: 'blur' });
    if (await closes()) return;
    await page.on('edit', ref, { do: 'focus' }).catch(() => {});
  }
  await page.keys('Escape');
  if ((await closes()) || !calendar) return;
  // Some calendars ignore both, and go only when their field is left by the keyboard.
  await page.keys('Tab');
  await closes();
}

/** After a pick, a list that closes by itself is left to do so. */
export async function awaitClosing(page: Page, opener: Opener): Promise<void> {
  if (!(await page.until(async () => !(await page.on('choices', opener.ref)).popup, WAITS.closingPopup)))
    await closePopup(page, opener);
}

/** Scrolls through the open list until `pick` takes a choice. `seen` is every choice met on the way. */
export async function scanPopup(
  page: Page,
  { ref }: Pick<Opener, 'ref'>,
  pick: (inView: Choice[], seen: Choice[]) => Choice | undefined,
): Promise<{ picked?: Choice; seen: Choice[] }> {
  const seen = new Map<string, Choice>();
  const giveUpAt = performance.now() + WAITS.longestScan;
  for (let moves = 0; ; moves++) {
    const { popup, choices } = await page.on('choices', ref);
    if (moves === 1) seen.clear();
    for (const choice of choices) seen.set(choice.text, choice);
    const picked = pick(choices, [...seen.values()]);
    if (picked || !popup || performance.now() > giveUpAt) return { picked, seen: [...seen.values()] };
    const since = performance.now();
    const { moved } = await page.on('scroll', popup, moves === 0 ? 'top' : 'down');
    if (!moved && moves > 0) return { seen: [...seen.values()] };
    await page.settleIfBusy(since);
  }
}
