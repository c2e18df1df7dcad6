// The values that `matrix` tries in a field.
import type { Rule } from '../../../api/facts/index.ts';
import type { Wanted } from '../../actions/arguments.ts';
import type { Field } from '../../page/protocol.ts';

export const CASES = ['empty', 'at limit', 'past limit', 'wrong type', 'duplicate'] as const;

export interface Probe {
  case: (typeof CASES)[number];
  value: Wanted;
  /** What the form's own rules promise; with none, only a crash is a fault. */
  expected?: 'saved' | 'refused';
  /** The server's rule, when that makes the promise instead. */
  rule?: Rule;
}

/** One more than the commonest width of a text column. */
const LONG_TEXT = 256;
const LONGEST_TRIED = 10_000;
const NO_EMAIL = 'not-an-email';
const WRONG: Partial<Record<Field['kind'], string>> = {
  number: 'abc',
  date: 'abc',
  email: NO_EMAIL,
  url: 'not a url',
};

export const isFreeText = ({ kind }: Field): boolean => ['text', 'email', 'url', 'tel'].includes(kind);

export function probesFor(field: Field, valid: Wanted, rule?: Rule): Probe[] {
  const { kind, required, locked, limits } = field;
  if (locked) return [];
  const canBeEmpty = required || !['checkbox', 'switch', 'radio', 'slider'].includes(kind);
  const probes: Probe[] = canBeEmpty ? [{ case: 'empty', value: '', expected: required ? 'refused' : undefined }] : [];
  const bound = (at: Wanted, past: Wanted, source?: Rule) =>
    probes.push(
      { case: 'at limit', value: at, expected: 'saved', rule: source },
      { case: 'past limit', value: past, expected: 'refused', rule: source },
    );
  const stretched = (length: number) => String(valid).padEnd(length, 'x');
  const isAddress = kind === 'text' && /^\S+@\S+\.\w+$/.test(String(valid));
  // Padding would break a format, and be refused for that.
  const mostOnServer = rule?.bounded || isAddress ? undefined : rule?.maxLength;
  if ((kind === 'text' || kind === 'textarea') && !limits.pattern) {
    if (limits.maxlength) bound(stretched(Number(limits.maxlength)), stretched(Number(limits.maxlength) + 1));
    else if (mostOnServer && mostOnServer <= LONGEST_TRIED)
      bound(stretched(mostOnServer), stretched(mostOnServer + 1), rule);
    else if (kind === 'text') probes.push({ case: 'past limit', value: stretched(LONG_TEXT) });
  }
  if (kind === 'number' && limits.min) bound(Number(limits.min), Number(limits.min) - 1);
  if (kind === 'number' && limits.max) bound(Number(limits.max), Number(limits.max) + 1);
  if (WRONG[kind]) probes.push({ case: 'wrong type', value: WRONG[kind], expected: 'refused' });
  if (isAddress) probes.push({ case: 'wrong type', value: NO_EMAIL });
  if (isFreeText(field)) probes.push({ case: 'duplicate', value: valid });
  return probes;
}

/** Another valid value of the same shape, so that only one field of a second record is a duplicate. */
export function variantOf(valid: Wanted, { kind }: Field): string {
  const text = String(valid);
  if (kind === 'email' || text.includes('@')) return text.replace('@', '2@');
  return text.replace(/[\da-z](?=[^\da-z]*$)/i, (last) =>
    /\d/.test(last) ? String((Number(last) + 1) % 10) : /x/i.test(last) ? 'y' : 'x',
  );
}
