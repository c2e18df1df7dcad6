import type { Control } from '../../page/protocol.ts';
import { includes } from '../../page/wording.ts';
import type { Driver } from '../driver.ts';
import type { Effect } from '../effect.ts';
import { press } from '../press.ts';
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
  const seen = new Set((await page.snapshot(0)).controls.map(({ ref }) => ref));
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
    // A new page is a question only if it names the record: a list's own Delete button may mean other rows.
    if (!asksInPlace && (loaded || url) && !(await asksAbout(driver, subject))) return undefined;
    const fresh = (await page.snapshot(0)).controls.filter(({ ref }) => !seen.has(ref));
    for (const { ref } of fresh) seen.add(ref);
    const buttons = fresh.filter(({ role }) => role === 'button');
    const answer =
      (confirm && buttonNamed(confirm, fresh)) ||
      buttonFor('confirm', buttons) ||
      (asksInPlace ? buttonFor('confirm', fresh) : undefined);
    if (!answer && opened.length > 0) throw noButton('confirming', '"confirm"', fresh);
    return answer;
  }
}

async function asksAbout({ page }: Driver, subject: string): Promise<boolean> {
  const { rows } = await page.ask('rows', subject, 'words');
  const { tables } = await page.snapshot(0);
  const isList = rows.length > 0 && tables.some(({ columns }) => columns.length > 1);
  return !isList && includes(await page.text(), subject);
}
