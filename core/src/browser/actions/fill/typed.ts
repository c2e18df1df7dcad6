import { typing } from '../../chrome/keys.ts';
import type { Page } from '../../chrome/page.ts';
import type { Field } from '../../page/protocol.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import { WAITS } from '../../page/waits.ts';
import { pressClear } from './clear.ts';
import { inDateFormat, showsText } from './compare.ts';
import { type Check, type Enter, Refused } from './entry.ts';
import { closePopup } from './popup.ts';

const MOST_KEYSTROKES = 200;

/** Replaces a field's text. The last character is a real keystroke, for scripts that listen only for keys. */
export async function typeText(page: Page, { ref }: Pick<Field, 'ref'>, text: string, keyByKey = false): Promise<void> {
  await page.on('edit', ref, { do: 'focus' });
  const characters = [...text];
  if (keyByKey || text === '') await page.keys('Backspace');
  const keyed = characters
    .splice(keyByKey ? 0 : -1)
    .map((character) => (/[\n\r\t]/.test(character) || character.length > 1 ? character : typing(character)));
  if (characters.length > 0) await page.transport.insertText(characters.join(''));
  for (const key of keyed) await (typeof key === 'string' ? page.transport.insertText(key) : page.keys(key));
}

/** The quick way first; then key by key, as masks need; then with Enter, as some pickers do. */
export const enterTyped: Enter = async (page, field, [given = ''], again) => {
  const text = inDateFormat(given, field.placeholder);
  const check: Check = (now) =>
    now.kind === 'password' ? page.on('holds', now.ref, text) : showsText(String(now.value), text);
  const isCut = text.length > Number(field.limits.maxlength ?? Number.POSITIVE_INFINITY);
  if (again && text === '' && (await pressClear(page, field))) return check;
  const ways = again ? ['keys', 'enter'] : ['quick', 'keys'];
  for (const way of ways) {
    await typeText(page, field, text, way !== 'quick' && text.length <= MOST_KEYSTROKES);
    if (
      way === 'enter' &&
      (await page.until(async () => (await page.on('choices', field.ref)).popup, WAITS.popupForEnter))
    ) {
      await page.on('edit', field.ref, { do: 'holdSubmit' });
      await page.keys('Enter');
    }
    await page.on('edit', field.ref, { do: 'blur' });
    if (again) await page.settle(performance.now());
    if (isCut || (await check(await page.on('field', field.ref)))) break;
  }
  await closePopup(page, field);
  return check;
};

const SEGMENTS = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;

/** A date in separate parts, each of which takes its digits. */
export const enterSegments: Enter = async (page, field, [text = '']) => {
  const isTime = /^\d\d?:\d\d/.test(text);
  const parts = [...(isTime ? ['', '', ''] : []), ...text.split(/\D+/)];
  if (text !== '' && !isTime && !/^\d{4}-\d\d/.test(text)) throw new Refused('it takes a date as YYYY-MM-DD');
  const { choices: segments } = await page.on('choices', field.ref);
  const twelveHours = segments.some(({ text: name }) => /meridiem|am\/pm/i.test(name));
  const hour = Number(parts[3]);
  if (twelveHours && parts[3]) parts[3] = String(hour % 12 || 12).padStart(2, '0');
  const entered: number[] = [];
  for (const segment of segments) {
    const digits = parts[SEGMENTS.findIndex((part) => mentions(segment.text, part))];
    const keys = digits ?? (/meridiem|am\/pm/i.test(segment.text) && parts[3] ? (hour < 12 ? 'a' : 'p') : '');
    await page.on('edit', segment.ref, { do: 'focus' });
    await page.keys(...(text === '' ? ['Delete'] : [...keys].map(typing)));
    if (digits) entered.push(Number(digits));
  }
  await page.on('edit', field.ref, { do: 'blur' });
  return ({ value }) => (String(value).match(/\d+/g) ?? []).map(Number).join() === entered.join();
};
