import { clip } from '../page/wording.ts';

export const quote = (text: string, most = 200): string => JSON.stringify(clip(text, most));

/** `a, b, c (+4 more)` */
export function listOf(items: string[], most = 12, separator = ', '): string {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} (+${items.length - most} more)` : shown;
}

/** As `listOf`, with quotes around a name that has a comma of its own. */
export const listOfNames = (names: string[], most?: number): string =>
  listOf(
    names.map((name) => (name.includes(', ') ? quote(name) : name)),
    most,
  );

/** Equal items once each, with their count. */
export function tally(items: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].map(([item, times]) => (times > 1 ? `${item} ×${times}` : item));
}

/** A line such as `buttons: Save, Cancel`, or none when there is nothing to list. */
export const labelled = (label: string, items: string[], most?: number, separator?: string): string[] =>
  items.length > 0 ? [`${label}: ${listOf(items, most, separator)}`] : [];

export const showValue = (value: string | boolean | string[], most = 200): string =>
  typeof value === 'string' ? quote(value, most) : JSON.stringify(value);
