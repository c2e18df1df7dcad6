// Dates that are clicked, where they cannot be typed.

import { type Page, Unreachable } from '../../chrome/page.ts';
import { isIsoDate, monthIn, showsDate } from '../../page/months.ts';
import type { Calendar, Field } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { click } from '../target.ts';
import { type Check, type Enter, Refused } from './entry.ts';
import { typeText } from './keyboard.ts';
import { closePopup, openPopup } from './popup.ts';
import { awaitDebounces } from './timing.ts';

/** Twenty years, a month at a time. */
const MOST_TURNS = 240;

/** A read-only field may still open a calendar. */
export const enterLocked: Enter = async (page, field, [text = '']) => {
  const open = () =>
    openPopup(page, field, WAITS.reopen).catch((error) =>
      error instanceof Unreachable ? undefined : Promise.reject(error),
    );
  if (!isIsoDate(text) || !(await open())?.calendar) throw new Refused('it is locked');
  return enterDay(page, field, text);
};

/** Picks a day in the field's open calendar. */
export async function enterDay(page: Page, field: Field, date: string): Promise<Check> {
  const check: Check = ({ value }) => showsDate(String(value), date);
  try {
    if (!isIsoDate(date)) throw new Refused('it takes a date as YYYY-MM-DD');
    const { days } = await turnTo(page, field, date);
    const day = days[Number(date.slice(8)) - 1];
    if (!day || day.disabled) throw new Refused(`its calendar does not offer ${date}`);
    await click(page, { ref: day.ref, name: day.text });
    await page.settle(performance.now());
    // If the click took out the day that was chosen, `fill` sees that and tries again.
    const { calendar } = await page.on('choices', field.ref);
    if (calendar?.done) await click(page, { ref: calendar.done, name: 'OK' });
  } finally {
    await closePopup(page, field);
  }
  return check;
}

async function turnTo(page: Page, field: Field, date: string): Promise<Calendar> {
  const wanted = monthIn(date) ?? 0;
  const readUnless = (before?: number) =>
    page.until(async () => {
      const { calendar } = await page.on('choices', field.ref);
      return calendar?.month !== undefined && calendar.month !== before && { ...calendar, month: calendar.month };
    });
  let calendar = await readUnless();
  if (!calendar) throw new Refused('its calendar does not say which month it shows');
  const year = date.slice(0, 4);
  if (calendar.year && Math.floor(calendar.month / 12) !== Number(year)) {
    if (calendar.year.isList) await page.on('edit', calendar.year.ref, { do: 'select', options: [year] });
    else await typeText(page, calendar.year, year);
    await awaitDebounces(page);
    calendar = (await readUnless(calendar.month)) ?? (await readUnless());
  }
  if (calendar?.monthList && calendar.month % 12 !== wanted % 12) {
    const { choices } = await page.on('choices', calendar.monthList);
    await page.on('edit', calendar.monthList, { do: 'select', options: [choices[wanted % 12]?.text ?? ''] });
    calendar = await readUnless(calendar.month);
  }
  for (let turns = 0; calendar && calendar.month !== wanted && turns < MOST_TURNS; turns++) {
    const distance = wanted - calendar.month;
    const arrows = calendar.arrows.filter(({ months }) => distance / months >= 1);
    const [arrow] = arrows.toSorted((a, b) => Math.abs(b.months) - Math.abs(a.months));
    if (!arrow) break;
    await click(page, { ref: arrow.ref, name: arrow.months > 0 ? 'next' : 'previous' });
    calendar = await readUnless(calendar.month);
  }
  // The month before may still be sliding out.
  await page.settle(performance.now());
  calendar &&= await readUnless();
  if (calendar?.month !== wanted) throw new Refused(`its calendar does not turn to ${date.slice(0, 7)}`);
  return calendar;
}
