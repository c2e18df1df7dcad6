import type { Driver } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { press } from '../actions/press.ts';
import type { Control } from '../page/protocol.ts';
import { fold, includes } from '../page/wording.ts';
import { buttonFor, buttonNamed, noButton } from './buttons.ts';

const MOST_QUESTIONS = 4;

/** Presses a control that removes `subject`, and says yes as often as the page asks. Gives every step's effect. */
export async function pressAndConfirm(
  driver: Driver,
  control: Control,
  subject: string,
  confirm?: string,
): Promise<Effect[]> {
  const { page } = driver;
  const effects: Effect[] = [];
  const [startUrl, { controls: atStart }] = [page.url, await page.snapshot(0)];
  const seen = new Set(atStart.map(({ ref }) => ref));
  let next: Control | string | undefined = control;
  while (next && effects.length <= MOST_QUESTIONS) {
    const { effect }: { effect: Effect } = await press(driver, next);
    effects.push(effect);
    next = effect.native ? 'OK' : await answerTo(effect);
  }
  return effects;

  async function answerTo({ opened, popup, loaded, url, requests }: Effect): Promise<Control | undefined> {
    const asksInPlace = opened.length + popup.length > 0;
    if (!asksInPlace && requests.some(({ isWrite }) => isWrite)) return undefined;
    // A page is a question only while it names the record: a list's own Delete button may mean other rows.
    if (!asksInPlace && !(await (loaded || url ? asksAbout(driver, subject) : stillShows(driver, subject))))
      return undefined;
    const { controls } = await page.snapshot(0);
    // A list that is drawn anew has new elements, and they delete other records.
    const mayBeRedrawn = (one: Control) =>
      controls.some((other) => other !== one && looksAlike(one, other)) ||
      (page.url === startUrl && atStart.some((other) => looksAlike(one, other)));
    const fresh = controls.filter(
      (one) => !seen.has(one.ref) && !isOfAnotherRow(one, subject) && (asksInPlace || !mayBeRedrawn(one)),
    );
    for (const { ref } of controls) seen.add(ref);
    const buttons = fresh.filter(({ role }) => role === 'button');
    const answer =
      (confirm && buttonNamed(confirm, fresh)) ||
      buttonFor('confirm', buttons) ||
      (asksInPlace ? buttonFor('confirm', fresh) : undefined);
    if (!answer && opened.length > 0) throw noButton('confirming', '"confirm"', fresh);
    return answer;
  }
}

const looksAlike = (one: Control, other: Control) => one.name === other.name && one.icon === other.icon;

/** A menu's item is a row of its own. */
const isOfAnotherRow = ({ row, name }: Control, subject: string) =>
  row !== undefined && fold(row) !== fold(name) && !includes(row, subject);

/** In its text, or as the value of a field. */
export async function stillShows({ page }: Driver, subject: string): Promise<boolean> {
  const { fields } = await page.snapshot(0);
  return includes(`${fields.map(({ value }) => value).join(' ')} ${await page.text()}`, subject);
}

async function asksAbout({ page }: Driver, subject: string): Promise<boolean> {
  const { rows } = await page.ask('rows', subject, 'words');
  const { tables } = await page.snapshot(0);
  const isList = rows.length > 0 && tables.some(({ columns }) => columns.length > 1);
  return !isList && includes(await page.text(), subject);
}
