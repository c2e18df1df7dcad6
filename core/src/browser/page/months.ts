// Dates as people read them. Node uses this file too, so it names no DOM type.
import { wordsIn } from './vocabulary/index.ts';

const LANGUAGES = ['en', 'es', 'de', 'fr', 'pt', 'it', 'nl'];
const namesByLanguage = new Map<string, string[][]>();

/** For each month, its names. */
function monthNames(language: string): string[][] {
  const names =
    namesByLanguage.get(language) ??
    Array.from({ length: 12 }, (_, month) =>
      (['long', 'short'] as const).flatMap((style) => {
        const name = new Date(2000, month, 15).toLocaleDateString(language, { month: style });
        return wordsIn(name).slice(0, 1);
      }),
    );
  namesByLanguage.set(language, names);
  return names;
}

/** The first month that the text names, from 1 to 12; else 0. */
function namedMonth(text: string, language = ''): number {
  const counted = /(\d\d?)\s*[月월]/.exec(text)?.[1];
  if (counted) return Number(counted);
  const own = /^[a-z]{2,3}\b/i.exec(language) ?? [];
  const tables = [...own, ...LANGUAGES].map(monthNames);
  // "mar" is also a Tuesday, so full names go first.
  for (const styles of [1, 2])
    for (const word of wordsIn(text))
      for (const table of tables) {
        const month = table.findIndex((names) => names.slice(0, styles).includes(word));
        if (month >= 0) return month + 1;
      }
  return 0;
}

/** The month of `2025-03-14` or "March 2025", counted from the year 0. */
export function monthIn(text: string, language?: string): number | undefined {
  const iso = /^(\d{4})-(\d\d)\b/.exec(text);
  const year = Number(iso?.[1] ?? /(?<!\d)\d{4}(?!\d)/.exec(text)?.[0]);
  const month = iso ? Number(iso[2]) : year && namedMonth(text, language);
  return year && month ? year * 12 + month - 1 : undefined;
}

export const isIsoDate = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text);

/** Whether "March 14th, 2025", "14.03.2025" or "3/14/25" is this ISO date. */
export function showsDate(shown: string, date: string): boolean {
  const [year = 0, month, day] = date.split('-').map(Number);
  const numbers = (shown.replace(/\d\d?:\d\d.*/, '').match(/\d+/g) ?? [])
    .map((digits) => digits.replace(/^0(?=\d$)/, ''))
    .join();
  const isNamed = namedMonth(shown) === month;
  const orders = [year, year % 100].flatMap((last) => [
    [last, month, day],
    [day, month, last],
    [month, day, last],
    ...(isNamed
      ? [
          [day, last],
          [last, day],
        ]
      : []),
  ]);
  return orders.some((order) => order.join() === numbers);
}
