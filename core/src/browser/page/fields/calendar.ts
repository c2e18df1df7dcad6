// A month of days to click on, in any markup.
import { isDisabled, isShown, styleOf } from '../looks.ts';
import { monthIn } from '../months.ts';
import type { Calendar, Choice } from '../protocol.ts';
import { refOf } from '../refs.ts';
import { controlNames, controlsIn, iconOf } from '../screen/controls.ts';
import { textOf } from '../text.ts';
import { all, contains, lineage, memo } from '../tree.ts';
import { means, mentions } from '../vocabulary/index.ts';

const SHORTEST_MONTH = 28;
const WEEK_NUMBER = 'th, [role=rowheader], [class*=week-number i], [class*=weeknumber i], [class*=cell-week]';

/** The days of the first whole month that it shows, without those of the months around. */
export const daysIn = memo((popup: Element): Element[] => {
  const numbers = all(':not(option, :has(*))', popup).filter(
    (leaf) => /^\s*\d\d?\s*$/.test(leaf.textContent ?? '') && isShown(leaf) && !leaf.closest(WEEK_NUMBER),
  );
  let days: Element[] = [];
  for (const leaf of numbers) {
    const number = Number(leaf.textContent);
    if (number === days.length + 1) days.push(leaf);
    else if (days.length >= SHORTEST_MONTH) break;
    else days = number === 1 ? [leaf] : [];
  }
  // A list of numbers runs down the page, and a month across it.
  const rows = new Set(days.map((day) => Math.round(day.getBoundingClientRect().top / 8)));
  return days.length >= SHORTEST_MONTH && days.length <= 31 && rows.size <= 12 ? days : [];
});

export function calendarIn(popup: Element): Calendar | undefined {
  const days = daysIn(popup);
  if (days.length === 0) return undefined;
  const controls = controlsIn(popup).filter((control) => !days.some((day) => contains(control, day)));
  const year = all('input, select', popup).find((box) => /^\d{4}$/.test((box as HTMLInputElement).value));
  const monthList = all('select', popup).find((list) => list !== year && (list as HTMLSelectElement).length === 12);
  const done = controls.find((control) => means(controlNames(control)[0] ?? '', 'ok', 'apply'));
  return {
    month: monthOf(popup, days),
    days: days.map(describeDay),
    arrows: controls.flatMap(describeArrow),
    year: year && { ref: refOf(year), isList: year.matches('select') },
    monthList: monthList && refOf(monthList),
    done: done && refOf(done),
  };
}

const cellsOf = (day: Element) => lineage(day).filter((part) => part.textContent?.trim() === day.textContent?.trim());

function describeDay(day: Element): Choice {
  const text = day.textContent?.trim() ?? '';
  const isOff = (part: Element) =>
    /(^|[\s_-])disabled(\s|$)/.test(part.getAttribute('class') ?? '') || styleOf(part).cursor === 'not-allowed';
  return { ref: refOf(day), text, title: text, selected: false, disabled: isDisabled(day) || cellsOf(day).some(isOff) };
}

/** By what a day says of itself, or else by the caption. */
function monthOf(popup: Element, days: Element[]): number | undefined {
  const stated = cellsOf(days[14] as Element).flatMap((part) =>
    ['data-date', 'data-day', 'data-value', 'title', 'aria-label'].flatMap((name) => part.getAttribute(name) ?? []),
  );
  const chosen = all('input, select', popup).map((box) =>
    box instanceof HTMLSelectElement ? box.selectedOptions[0]?.label : (box as HTMLInputElement).value,
  );
  const caption = [...chosen, textOf(popup, { most: 6 })].join(' ');
  return [...stated, caption].map((text) => monthIn(text, document.documentElement.lang)).find(Boolean);
}

function describeArrow(control: Element): Calendar['arrows'] {
  const face = [...controlNames(control), iconOf(control)].join(' ');
  const words = `${face} ${control.getAttribute('class') ?? ''}`;
  const way = [
    Number(mentions(words, 'nextPage')) - Number(mentions(words, 'previousPage')),
    Number(/[›»>→]|right/.test(face)) - Number(/[‹«<←]|left/.test(face)),
  ].find(Boolean);
  const months = mentions(words, 'year') || /super|double/i.test(words) ? 12 : 1;
  return way && !isDisabled(control) ? [{ ref: refOf(control), months: way * months }] : [];
}
