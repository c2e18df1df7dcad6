import { typing } from '../../chrome/keys.ts';
import type { Page } from '../../chrome/page.ts';
import { isIsoDate, showsDate } from '../../page/months.ts';
import type { Field, Ref } from '../../page/protocol.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import { WAITS } from '../../page/waits.ts';
import { enterDay } from './calendar.ts';
import { pressClear } from './clear.ts';
import { inDateFormat, showsNumber, showsText } from './compare.ts';
import { type Check, type Enter, Refused } from './entry.ts';
import { pressEnter, typeText } from './keyboard.ts';
import { closePopup, openPopup } from './popup.ts';

type Way = 'quick' | 'whole' | 'keys' | 'enter';

/** The quick way first; then pasted, for a field that rewrites half a value; then key by key, as masks need; then with Enter. */
export const enterTyped: Enter = async (page, field, [given = ''], { again }) => {
  const isDecimal = /^-?\d+\.\d+$/.test(given) && ['text', 'tel', 'number'].includes(field.kind);
  if (isDecimal) return enterDecimal(page, field, given, again);
  const text = inDateFormat(given, field.placeholder);
  const check: Check = ({ kind, ref, value }) =>
    kind === 'password'
      ? page.on('holds', ref, text)
      : showsText(String(value), text) || (text === given && isIsoDate(text) && showsDate(String(value), text));
  if (again && text === '' && (await pressClear(page, field))) return check;
  const isHeld = await typeUntilHeld(page, field, text, check, again);
  if (!isHeld && again && isIsoDate(given) && (await openPopup(page, field, WAITS.popupForEnter)).calendar)
    return enterDay(page, field, given);
  await closePopup(page, field);
  return check;
};

async function typeUntilHeld(page: Page, field: Field, text: string, check: Check, again: boolean): Promise<boolean> {
  const isCut = text.length > Number(field.limits.maxlength ?? Number.POSITIVE_INFINITY);
  const ways: Way[] = again ? ['keys', 'enter'] : ['quick', 'whole', 'keys'];
  for (const way of ways) {
    await typeText(page, field, text, way === 'enter' ? 'keys' : way);
    if (
      way === 'enter' &&
      (await page.until(async () => (await page.on('choices', field.ref)).popup, WAITS.popupForEnter))
    )
      await pressEnter(page, field);
    await page.on('edit', field.ref, { do: 'blur' });
    if (again) await page.settle(performance.now());
    if (isCut || (await check(await page.on('field', field.ref)))) return true;
  }
  return false;
}

/** Finds out which decimal mark the field takes. A number is read back with the mark that it was typed with. */
async function enterDecimal(page: Page, field: Field, number: string, again: boolean): Promise<Check> {
  const holds =
    (mark: '.' | ','): Check =>
    ({ value }) =>
      showsNumber(String(value), number, mark);
  // A field that reads 1.125 as 1125 shows it just the same. With 1.1250 it gives itself away.
  const looksGrouped = /^-?[1-9]\d{0,2}\.\d{3}$/.test(number) && !field.isNativeNumber;
  const marks: ('.' | ',')[] = field.isNativeNumber ? ['.'] : field.decimalMark === ',' ? [',', '.'] : ['.', ','];
  for (const mark of marks) {
    const text = number.replace('.', mark);
    if (looksGrouped) {
      await typeText(page, field, `${text}0`);
      await page.on('edit', field.ref, { do: 'blur' });
      await page.settle(performance.now());
      if (!(await holds(mark)(await page.on('field', field.ref)))) continue;
    }
    // Some take either mark, and show their own.
    const check: Check = looksGrouped ? holds(mark) : async (now) => (await holds('.')(now)) || holds(',')(now);
    if (await typeUntilHeld(page, field, text, check, again)) return check;
  }
  return () => false;
}

/** A code, a character to a box. */
export const enterBoxes: Enter = async (page, field, [text = '']) => {
  const { choices: boxes } = await page.on('choices', field.ref);
  const code = text.length > boxes.length ? text.replace(/[\s-]/g, '') : text;
  if (code.length > boxes.length) throw new Refused(`it takes ${boxes.length} characters`);
  // Some move the later characters up when one is deleted.
  if (field.value !== '') for (const box of boxes.toReversed()) await emptyBox(page, box.ref);
  for (const [index, character] of [...code].entries()) {
    await page.on('edit', boxes[index]?.ref ?? field.ref, { do: 'focus' });
    await page.keys(typing(character));
  }
  return ({ ref }) => page.on('holds', ref, code);
};

async function emptyBox(page: Page, ref: Ref): Promise<void> {
  if (!(await page.on('holds', ref, ''))) await typeText(page, { ref }, '');
}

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
