import { isDeepStrictEqual } from 'node:util';
import type { LiveColumn } from '../catalog/catalog.ts';
import type { Cell } from '../engines/session.ts';
import { isTree } from './sent.ts';

const TRUTHS = new Map([
  ...['true', 't', '1', 'on', 'yes'].map((word) => [word, true] as const),
  ...['false', 'f', '0', 'off', 'no'].map((word) => [word, false] as const),
]);
const DECIMAL = /^([+-]?)0*(\d*)(?:\.(\d*))?$/;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;
const QUARTER_HOUR_MS = 900_000;

export const textOf = (sent: unknown): string => (isTree(sent) ? JSON.stringify(sent) : String(sent));

/** Whether a cell holds the sent value, in whatever spelling its column gives it. */
export function holdsValue(cell: Cell, sent: unknown, { kind, type }: Pick<LiveColumn, 'kind' | 'type'>): boolean {
  if (sent === null || cell === null) return sent === cell;
  const text = textOf(sent);
  if (text.replaceAll('\r\n', '\n') === cell.replaceAll('\r\n', '\n')) return true;
  if (isTree(sent) || kind === 'json') {
    return [JSON.parse(JSON.stringify(sent)), parseJson(text)].some((value) =>
      isDeepStrictEqual(value, parseJson(cell) ?? cell),
    );
  }
  if (typeof sent === 'boolean' || kind === 'boolean' || (kind === 'number' && text === 'on')) {
    const truth = TRUTHS.get(text.toLowerCase());
    return truth !== undefined && truth === TRUTHS.get(cell.toLowerCase());
  }
  if (typeof sent === 'number' || kind === 'number') return isSameNumber(text, cell);
  if (kind === 'time') return cell === `${text}:00` || timeShift(text, cell) === 0;
  if (type === 'uuid') return text.toLowerCase() === cell;
  return type.startsWith('char') && text === cell.trimEnd();
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Digit by digit, since two large decimals may be the same double. */
function exactNumber(text: string): string | undefined {
  const match = /\d/.test(text) ? DECIMAL.exec(text) : null;
  if (!match) return undefined;
  const digits = `${match[2]}.${(match[3] ?? '').replace(/0+$/, '')}`;
  return match[1] === '-' && digits !== '.' ? `-${digits}` : digits;
}

function isSameNumber(sent: string, stored: string): boolean {
  if (/\de[+-]?\d/i.test(`${sent} ${stored}`)) return Number(sent) === Number(stored);
  return exactNumber(sent) !== undefined && exactNumber(sent) === exactNumber(stored);
}

export const decimalsOf = (text: string): number => exactNumber(text)?.split('.')[1]?.length ?? 0;

export function isRounded(sent: string, stored: string): boolean {
  if (exactNumber(sent) === undefined || exactNumber(stored) === undefined) return false;
  const written = stored.split('.')[1]?.length ?? 0;
  return decimalsOf(sent) > decimalsOf(stored) && Math.abs(Number(sent) - Number(stored)) < 10 ** -written;
}

/** Its start is there, perhaps with an ellipsis. */
export function isCut(sent: string, stored: string): boolean {
  const start = stored.replace(/(\.\.\.|…)$/, '');
  return start !== '' && sent.trimStart().startsWith(start) && sent.trim().length > start.length;
}

/** How many milliseconds later the stored moment is, to the second. A moment with no zone counts as UTC. */
function timeShift(sent: string, stored: string): number {
  const moment = (text: string) => {
    const [, day, time = '00:00', seconds = ':00', zone = 'Z'] = MOMENT.exec(text) ?? [];
    const offset = zone === 'Z' ? zone : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
    return day ? Date.parse(`${day}T${time}${seconds}${offset}`) : Number.NaN;
  };
  return moment(stored) - moment(sent);
}

/** The hours between the two, when a time zone could account for them. */
export function zoneHours(sent: string, stored: string): number | undefined {
  const shift = timeShift(sent, stored);
  const hours = shift / (4 * QUARTER_HOUR_MS);
  return shift % QUARTER_HOUR_MS === 0 && Math.abs(hours) <= 14 ? hours : undefined;
}
