// The values that `matrix` tries in a field.
import type { Field } from '../../page/protocol.ts';
import type { Wanted } from '../arguments.ts';

export const CASES = ['empty', 'at limit', 'past limit', 'wrong type', 'duplicate'] as const;

export interface Probe {
  case: (typeof CASES)[number];
  value: Wanted;
  /** What the form's own rules promise; with none, only a crash is a fault. */
  expected?: 'saved' | 'refused';
}

/** One more than the commonest width of a text column. */
const LONG_TEXT = 256;
const WRONG: Partial<Record<Field['kind'], string>> = {
  number: 'abc',
  date: 'abc',
  email: 'not-an-email',
  url: 'not a url',
};

export const isFreeText = ({ kind }: Field): boolean => ['text', 'email', 'url', 'tel'].includes(kind);

export function probesFor(field: Field, valid: Wanted): Probe[] {
  const { kind, required, locked, limits } = field;
  if (locked) return [];
  const canBeEmpty = required || !['checkbox', 'switch', 'radio', 'slider'].includes(kind);
  const probes: Probe[] = canBeEmpty ? [{ case: 'empty', value: '', expected: required ? 'refused' : undefined }] : [];
  const bound = (at: Wanted, past: Wanted) =>
    probes.push(
      { case: 'at limit', value: at, expected: 'saved' },
      { case: 'past limit', value: past, expected: 'refused' },
    );
  const stretched = (length: number) => String(valid).padEnd(length, 'x');
  if ((kind === 'text' || kind === 'textarea') && !limits.pattern) {
    if (limits.maxlength) bound(stretched(Number(limits.maxlength)), stretched(Number(limits.maxlength) + 1));
    else if (kind === 'text') probes.push({ case: 'past limit', value: stretched(LONG_TEXT) });
  }
  if (kind === 'number' && limits.min) bound(Number(limits.min), Number(limits.min) - 1);
  if (kind === 'number' && limits.max) bound(Number(limits.max), Number(limits.max) + 1);
  if (WRONG[kind]) probes.push({ case: 'wrong type', value: WRONG[kind], expected: 'refused' });
  if (isFreeText(field)) probes.push({ case: 'duplicate', value: valid });
  return probes;
}

/** Another valid value of the same shape, so that only one field of a second record is a duplicate. */
export function variantOf(valid: Wanted, { kind }: Field): string {
  const text = String(valid);
  if (kind === 'email') return text.replace('@', '2@');
  return text.replace(/[\da-z](?=[^\da-z]*$)/i, (last) =>
    /\d/.test(last) ? String((Number(last) + 1) % 10) : /x/i.test(last) ? 'y' : 'x',
  );
}
