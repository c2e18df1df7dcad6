import type { Driver } from '../actions/driver.ts';
import { showsText } from '../actions/fill/compare.ts';
import { NotFound } from '../actions/target.ts';
import { quote, showValue } from '../actions/wording.ts';
import type { Field, FieldValue } from '../page/protocol.ts';
import { mentions } from '../page/vocabulary/index.ts';
import { WAITS } from '../page/waits.ts';
import { fold, includes, squeeze } from '../page/wording.ts';
import { type Entered, fieldNamed } from './form.ts';
import { TOKEN } from './invent/token.ts';

export const isComparable = ({ kind, label }: Field): boolean =>
  kind !== 'password' && kind !== 'file' && !mentions(label, 'changeNote');

export interface Comparison {
  /** The entered values that the form does not show, each in words. */
  lost: string[];
  /** The labels of those among them that came back empty or quite different, and not just cut short. */
  replaced: string[];
  /** The labels of those that it could show. A form for editing may lack a field that the first one had. */
  compared: string[];
}

export async function compareWithForm(driver: Driver, entered: Entered): Promise<Comparison> {
  const shown = new Map<string, FieldValue>();
  const absent = new Map<string, Error>();
  const compare = async ([label, before]: [string, Field], fields: Field[]) => {
    const field = absent.has(label)
      ? undefined
      : await fieldFor(driver, label, before, fields).catch((error) => {
          if (!(error instanceof NotFound)) throw error;
          absent.set(label, error);
          return undefined;
        });
    // A record's page may print the value, and have an empty field of that name for something new, such as a comment.
    if (!field || (field.value === '' && (await isPrinted(driver, before)))) return [];
    const { value } = field;
    shown.set(field.label === before.label ? label : field.label, value);
    return isKept(value, before) ? [] : [`${label} is ${showValue(value, 60)}, not ${showValue(before.value, 60)}`];
  };
  const comparable = Object.entries(entered).filter(([, field]) => isComparable(field));
  let lost: string[] = [];
  await driver.page.until(async () => {
    const { fields } = await driver.page.snapshot(0);
    lost = (await Promise.all(comparable.map((one) => compare(one, fields)))).flat();
    return lost.length === 0;
  }, WAITS.formValues);
  const [firstMiss] = absent.values();
  if (firstMiss && absent.size === comparable.length) throw firstMiss;
  for (const [label, field] of comparable)
    for (const { hooks } of driver.wrappings) {
      if (isKept(shown.get(label) ?? '', field)) hooks?.onShown?.(field.label);
      else if (shown.has(label)) hooks?.onLost?.(field.label);
    }
  if (lost.length === 0)
    for (const [field, value] of shown) driver.proved({ action: 'expect', args: [{ field, value }] });
  const isReplaced = ([label, field]: [string, Field]) => {
    const now = shown.get(label);
    return now !== undefined && !isKept(now, field) && (now === '' || !String(field.value).startsWith(String(now)));
  };
  const replaced = comparable.filter(isReplaced).map(([label]) => label);
  return { lost, replaced, compared: comparable.flatMap(([label]) => (absent.has(label) ? [] : label)) };
}

/** Under its label; or under another, when that field has the same `name` or holds the same words. */
async function fieldFor(
  driver: Driver,
  label: string,
  { name, value, kind, label: shownAs }: Field,
  fields: Field[],
): Promise<Field> {
  const [named, namesake] = fields.filter((field) => fold(field.label) === fold(label));
  if (named?.label === shownAs && !namesake) return named;
  const isTelling = /\p{L}{3}/u.test(String(value));
  const renamed = fields.filter((field) => (name && field.name === name) || (isTelling && field.value === value));
  const [only, second] = fields.some((field) => field.label === shownAs) ? [] : renamed;
  if (only && !second) return only;
  const near = await fieldNamed(driver, label);
  // The box "Super admin" is not the text "Admin".
  if (near.label !== shownAs && near.kind !== kind) throw new NotFound(`No field ${quote(label)}.`);
  return near;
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
  isTidied(String(shown), String(value)) ||
  (kind !== 'number' && isSamePhone(String(shown), String(value))) ||
  (entry === 'typed' && kind !== 'number' && /\p{L}/u.test(String(value)) && showsText(String(shown), String(value)));

/** An invented text has become a slug, or an invented address has lost its scheme. */
const isTidied = (shown: string, entered: string) =>
  TOKEN.test(entered) &&
  [entered.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-'), entered.replace(/^https:\/\//, '')].includes(shown);

/** With other punctuation, or with its country's code. */
function isSamePhone(shown: string, entered: string): boolean {
  const [now, before] = [shown, entered].map((text) => text.replace(/\D/g, '').replace(/^0+/, ''));
  if (!now || !before || ![shown, entered].every((text) => /^\+?[\d ()-]{9,}$/.test(text))) return false;
  return shown.startsWith('+') ? now.endsWith(before) : shown.replace(/\D/g, '') === entered.replace(/\D/g, '');
}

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
