import { isDeepStrictEqual } from 'node:util';
import type { LiveColumn } from '../catalog/catalog.ts';
import type { Cell } from '../engines/session.ts';
import { fold } from '../names.ts';
import { isEmpty, isTree, parseJson, valuesIn } from './sent.ts';
import { isSameTime, spanOf, zoneHours } from './times.ts';

const TRUTHS = new Map([
  ...['true', 't', '1', 'on', 'yes', 'y'].map((word) => [word, true] as const),
  ...['false', 'f', '0', 'off', 'no', 'n', ''].map((word) => [word, false] as const),
]);
const DECIMAL = /^([+-]?)0*(\d*)(?:\.(\d*))?$/;
/** A shorter value, such as 1 or "yes", turns up in unrelated columns by chance. */
const SHORTEST_TELLING = 4;

export type ColumnType = Pick<LiveColumn, 'kind' | 'type'>;

export const textOf = (value: unknown): string => (isTree(value) ? JSON.stringify(value) : String(value));
export const truthOf = (value: unknown): boolean | undefined => TRUTHS.get(String(value ?? '').toLowerCase());
export const isBlank = (cell: Cell | undefined): boolean => ['', '[]', '{}', 'null'].includes(cell ?? '');

export const bytesOf = (cell: string): Buffer | undefined =>
  /^\\x[\da-f]*$/.test(cell) ? Buffer.from(cell.slice(2), 'hex') : undefined;

/** Bytes as the text that they spell. */
export const readable = (cell: string): string => bytesOf(cell)?.toString() ?? cell;

/** A text without the quotes that make it JSON. */
export function unquoted(text: string): string {
  const parsed = parseJson(text);
  return typeof parsed === 'string' ? parsed : text;
}

export const isTelling = (value: unknown): boolean =>
  ['string', 'number'].includes(typeof value) &&
  String(value).trim().length >= SHORTEST_TELLING &&
  truthOf(value) === undefined;

/** Whether a cell holds the value, in whatever spelling its column's type gives it. */
export function holdsValue(cell: Cell, value: unknown, { kind, type }: ColumnType): boolean {
  if (isEmpty(value)) return isBlank(cell?.trim());
  if (cell === null) return value === false;
  const text = textOf(value);
  if (text.replaceAll('\r\n', '\n') === cell.replaceAll('\r\n', '\n')) return true;
  if (isTree(value) || kind === 'json') {
    return [value, parseJson(text)].some((one) => isDeepStrictEqual(one, parseJson(cell) ?? cell));
  }
  if (typeof value === 'boolean' || kind === 'boolean' || (kind === 'number' && /^[a-z]+$/i.test(text))) {
    return truthOf(text) !== undefined && truthOf(text) === truthOf(cell);
  }
  if (type.startsWith('interval')) return spanOf(text) === spanOf(cell);
  if (type === 'money') return isSameNumber(text, cell.replace(/[^\d.-]/g, ''));
  if (typeof value === 'number' || kind === 'number') return isSameNumber(text, cell) || zoneHours(text, cell) === 0;
  if (kind === 'time') return isSameTime(text, cell);
  if (/^[\da-f-]{36}$/i.test(text)) return fold(text) === fold(cell.replace(/^\\x/, ''));
  if (kind === 'binary') return cell === `\\x${Buffer.from(text).toString('hex')}`;
  return type.startsWith('char') && text === cell.trimEnd();
}

/** The items of a JSON list, of PostgreSQL's `{a,"b c"}`, or of a set such as `a,b`. */
export function itemsOf(cell: string): string[] {
  const parsed = parseJson(cell);
  if (Array.isArray(parsed)) return parsed.map(textOf);
  const items = cell.replace(/^\{(.*)\}$/s, '$1').match(/"(\\.|[^"\\])*"|[^,]+/gs) ?? [];
  return items.map((item) => (item.startsWith('"') ? item.slice(1, -1).replace(/\\(.)/gs, '$1') : item.trim()));
}

/** What tidying turned the text into the cell, if one did. None of these loses a letter or a digit. */
export function tidying(text: string, cell: string, { name, kind }: LiveColumn): string | undefined {
  if (text.trim() === cell.trim()) return 'trimmed';
  if (kind === 'number') return numbersIn(text).some((one) => isSameNumber(one, cell)) ? 'unformatted' : undefined;
  const bare = (one: string) =>
    one
      .normalize()
      .toLowerCase()
      .replace(/\s+/g, ' ')
      .replace(/^(https?:)?[ /#]*|[ /]*$/g, '');
  const isPunctuationOnly = /slug|handle/i.test(name) || /^\+?[\d ()-]{7,}$/.test(text);
  const isCompleted = /[a-z]{3}/i.test(text) && /^\S+$/.test(cell) && cell.endsWith(`/${text}`);
  const digits = /^[\d ()-]{9,}$/.test(text) && text.replace(/^0|\D/g, '');
  if (digits && /^\+\d+$/.test(cell) && cell.endsWith(digits)) return 'given its country code';
  if (isCompleted) return 'made a whole path';
  return bare(text) === bare(cell) || (isPunctuationOnly && fold(text) === fold(cell)) ? 'normalised' : undefined;
}

/** "1.234,50 €" and "$1,234.50", read with either decimal mark. */
function numbersIn(text: string): string[] {
  const digits = /^\D{0,4}[\d.,'\s-]+\D{0,4}$/.test(text) ? text.replace(/[^\d.,-]/g, '') : '';
  const withComma = /^-?(\d{1,3}(\.\d{3})+|\d+),\d+$/.test(digits)
    ? [digits.replaceAll('.', '').replace(',', '.')]
    : [];
  return [digits.replace(/,(?=\d{3}\b)/g, ''), ...withComma];
}

/** Whether the text stands whole in a larger value: markup, a JSON document, or a longer text. */
export function holdsWithin(cell: string, text: string): boolean {
  const whole = readable(cell);
  const parsed = parseJson(whole);
  const texts = isTree(parsed) ? valuesIn(parsed).map(({ value }) => textOf(value)) : [whole];
  const withoutMarkup = texts.map((one) => fold(one.replace(/<[^<>]*>|&#?\w+;/g, '')));
  const isThere = (line: string) =>
    texts.some((one) => one.includes(line)) ||
    (fold(line) !== '' && withoutMarkup.some((one) => one.includes(fold(line))));
  return text.split(/[\r\n]+/).every((line) => isThere(line.trim()));
}

/** Digit by digit, since two large decimals may be the same double. */
function exactNumber(text: string): string | undefined {
  const match = /\d/.test(text) ? DECIMAL.exec(text) : null;
  if (!match) return undefined;
  const digits = `${match[2]}.${(match[3] ?? '').replace(/0+$/, '')}`;
  return match[1] === '-' && digits !== '.' ? `-${digits}` : digits;
}

function isSameNumber(entered: string, stored: string): boolean {
  if (/\de[+-]?\d/i.test(`${entered} ${stored}`)) return Number(entered) === Number(stored);
  return exactNumber(entered) !== undefined && exactNumber(entered) === exactNumber(stored);
}

export const decimalsOf = (text: string): number => exactNumber(text)?.split('.')[1]?.length ?? 0;

export function isRounded(entered: string, stored: string): boolean {
  if (exactNumber(entered) === undefined || exactNumber(stored) === undefined) return false;
  const written = stored.split('.')[1]?.length ?? 0;
  return decimalsOf(entered) > decimalsOf(stored) && Math.abs(Number(entered) - Number(stored)) < 10 ** -written;
}

/** Its start is there, perhaps with an ellipsis, or with the slash that a path is given. */
export function isCut(entered: string, stored: string): boolean {
  const start = stored.replace(/^\/|(\.\.\.|…)$/g, '').toLowerCase();
  const whole = entered.trim().replace(/^\//, '').replaceAll('\r\n', '\n').toLowerCase();
  return start !== '' && whole.startsWith(start.replaceAll('\r\n', '\n')) && whole.length > start.length;
}
