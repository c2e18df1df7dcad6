import type { Driver } from '../actions/driver.ts';
import { showsText } from '../actions/fill/compare.ts';
import { showValue } from '../actions/wording.ts';
import type { Field, FieldValue } from '../page/protocol.ts';
import { includes, squeeze } from '../page/wording.ts';

import { type Entered, fieldNamed } from './form.ts';

export const isComparable = ({ kind }: Field): boolean => kind !== 'password' && kind !== 'file';

/** The entered values that the open form does not show, each in words. */
export async function lostValues(driver: Driver, entered: Entered): Promise<string[]> {
  const shown = new Map<string, FieldValue>();
  const compare = async ([label, before]: [string, Field], patienceMs?: number) => {
    const { value } = await fieldNamed(driver, label, patienceMs);
    // A record's page may print the value, and have an empty field of that name for something new, such as a comment.
    if (value === '' && (await isPrinted(driver, before))) return [];
    shown.set(label, value);
    return isKept(value, before) ? [] : [`${label} is ${showValue(value, 60)}, not ${showValue(before.value, 60)}`];
  };
  const comparable = Object.entries(entered).filter(([, field]) => isComparable(field));
  const look = async () => (await Promise.all(comparable.map((entry) => compare(entry)))).flat();
  let lost: string[] = [];
  // A form may fill itself in a moment after it opens.
  await driver.page.until(async () => {
    lost = await look();
    return lost.length === 0;
  }, 500);
  for (const [label, field] of comparable)
    if (isKept(shown.get(label) ?? '', field)) for (const { hooks } of driver.wrappings) hooks?.onShown?.(field.label);
  if (lost.length === 0)
    for (const [field, value] of shown) driver.proved({ action: 'expect', args: [{ field, value }] });
  return lost;
}

async function isPrinted({ page }: Driver, { value, kind }: Field): Promise<boolean> {
  if (!['textarea', 'richtext'].includes(kind) || !/\p{L}{3}/u.test(String(value))) return false;
  const { dialog, tables } = await page.snapshot(0);
  const isBesideList = dialog !== undefined || tables.some(({ rowCount }) => rowCount > 0);
  return !isBesideList && includes(await page.text(), String(value));
}

/** An app may tidy words, as by lowering an address or adding a slash, so long as it loses none of them. */
const isKept = (shown: FieldValue, { value, kind, entry }: Field) =>
  isSame(shown, value, kind === 'number') ||
  (entry === 'typed' && kind !== 'number' && /\p{L}/u.test(String(value)) && showsText(String(shown), String(value)));

export function isSame(shown: FieldValue, expected: FieldValue, isNumeric: boolean): boolean {
  const plain = (value: FieldValue) =>
    [value]
      .flat()
      .map((part) => squeeze(String(part)))
      .sort()
      .join(', ');
  const [a, b] = [plain(shown), plain(expected)];
  // 12.5 may come back as 12.50; but 007 must not come back as 7.
  const mayBePadded = isNumeric || (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(b) && a.includes('.'));
  return a === b || (mayBePadded && a !== '' && b !== '' && Number(a) === Number(b));
}
