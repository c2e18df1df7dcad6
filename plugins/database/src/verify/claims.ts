// What a save should have stored: the form's values, with the request as a second witness.

import { type FormField, MASK } from 'webscope/plugin';
import { fold, matchesAny } from '../names.ts';
import { isStamp } from './roles.ts';
import { isEmpty, isIndex, type SentValue, stepsOf } from './sent.ts';
import { holdsWithin, isTelling, textOf } from './values.ts';

export interface Claim {
  label: string;
  /**
   * `entered` and `given` (in a `request`) must be stored. The page itself `sent` values with no form, and not all of
   * those need be data. What was merely `there` helps to find the row, and must not be lost.
   */
  source: 'entered' | 'given' | 'sent' | 'there';
  kind: 'text' | 'richtext' | 'choice' | 'list' | 'toggle' | 'secret';
  value: unknown;
  /** For each item of a list, or else for the one value: all that may stand for it, such as an option's text and id. */
  spellings: unknown[][];
  /** Its name in the form or the request, with what it is nested in. Empty when only the label is known. */
  path: string[];
  /** The request could be read, and lacks it. */
  isUnsent?: boolean;
  /** A check made it up for an optional field. */
  isGuess?: boolean;
}

const CHOICES = ['select', 'autocomplete', 'radio'];
/** The page may rightly send these in another spelling than it shows. */
const FORMATTED = ['date', 'time', 'datetime-local', 'month', 'week', 'number', 'tel', 'slider'];
const NOT_DATA = /^_|csrf|xsrf|token$|nonce|confirm|^(id|operationName)$/i;

const isMasked = (value: unknown) => typeof value === 'string' && value.includes(MASK);

/** `body[0][value]` is the record's own `body`, in a form that wraps every field so. */
const unwrapped = (path: string[]) => (path[1] === '0' && path[2] === 'value' ? path.toSpliced(1, 2) : path);

export const nameOf = ({ path }: Pick<Claim, 'path'>): string =>
  unwrapped(path).findLast((step) => !isIndex(step)) ?? '';

/** It belongs to one of several lines, and so to a row of its own. */
export const isInLine = ({ path }: Claim): boolean => isIndex(unwrapped(path).at(-2));

export const mustBeStored = ({ source }: Claim): boolean => source !== 'there';

/** Whether a request holds the field's value: under its name, or anywhere if the value is a telling one. */
export function carries(sent: SentValue[], field: FormField): boolean {
  const shown = [field.value, field.ids ?? []].flat().filter((one) => !isEmpty(one) && one !== false);
  const named = witnessesOf(field, sent);
  return shown.some(
    (one) =>
      named.some(({ value }) => [value].flat().map(String).includes(String(one)) || (one === true && value)) ||
      (isTelling(one) && !isMasked(one) && sent.some(({ value }) => holdsWithin(textOf(value), String(one)))),
  );
}

export function claimsOfForm(fields: FormField[], sent: SentValue[]): Claim[] {
  // With no `fill` to go by, a person or a script may have typed any of them.
  const isByHand = !fields.some(({ isEntered }) => isEntered);
  const stored = joinDatesAndTimes(fields).filter(
    ({ kind, purpose }) => kind !== 'file' && !(kind === 'password' && purpose),
  );
  const claims = stored.map((field): Claim => {
    const witness = witnessOf(field, sent);
    const source = field.isEntered ? 'entered' : isByHand && carries(sent, field) ? 'sent' : 'there';
    const isTwin =
      field.purpose === 'confirmation' && fields.some((other) => !other.purpose && other.value === field.value);
    const isSearch = field.purpose === 'search' && !isEmpty(field.value) && !field.name?.includes('_');
    const isIdle = isTwin || isSearch || (field.purpose === 'confirmation' && field.value === true);
    const kind = kindOf(field, witness);
    return {
      label: field.label,
      source: isIdle ? 'there' : source,
      kind,
      value: field.value,
      spellings: spellingsOf(field, kind, witness?.value),
      path: field.name ? stepsOf(field.name) : (witness?.path ?? []),
      isUnsent:
        sent.some(({ path }) => path.length > 0) && isEmpty(witness?.value) && kind === 'text' && !carries(sent, field),
    };
  });
  // Two password fields are one password, typed twice.
  const passwords = claims.filter((claim, index) => stored[index]?.kind === 'password' && !isEmpty(claim.value));
  return claims.filter((claim) => !passwords.slice(1).includes(claim));
}

export function claimsOfRequest(sent: SentValue[], source: 'given' | 'sent', ignored: string[] = []): Claim[] {
  return sent.flatMap(({ path, value, isAside }): Claim[] => {
    const name = nameOf({ path });
    const isGraphql = name === 'query' && /^\s*mutation\b/.test(String(value));
    if (
      NOT_DATA.test(name) ||
      isStamp(name) ||
      isGraphql ||
      [name, path.join('-')].some((one) => matchesAny(one, ignored))
    )
      return [];
    const isList = Array.isArray(value) && value.length > 0;
    const kind = isMasked(value) ? 'secret' : isList ? 'list' : typeof value === 'boolean' ? 'toggle' : 'text';
    const spellings = isList ? value.map((item) => [item]) : [[value]];
    return [{ label: path.join('.'), source: isAside ? 'there' : source, kind, value, spellings, path }];
  });
}

function witnessesOf({ name, label }: FormField, sent: SentValue[]): SentValue[] {
  const steps = stepsOf(name ?? '').join('.');
  const exact = steps ? sent.filter(({ path }) => `.${path.join('.')}`.endsWith(`.${steps}`)) : [];
  const words = [label, `${label}id`, `${label}ids`, `${label.replace(/s$/, '')}ids`, `is${label}`].map(fold);
  return exact.length > 0 ? exact : sent.filter((one) => words.includes(fold(nameOf(one))));
}

/** Of several with its name, the last is the newest: a component sends its old state first, and then the updates. */
function witnessOf(field: FormField, sent: SentValue[]): SentValue | undefined {
  const shown = [field.value, ...(field.ids ?? [])];
  const isSame = ({ value }: SentValue) => shown.some((one) => String(one).trim() === String(value).trim());
  const named = witnessesOf(field, sent);
  const isDistinct = isTelling(field.value) || sent.filter(isSame).length === 1;
  const byValue =
    isDistinct && typeof field.value === 'string' && field.value !== '' ? sent.findLast(isSame) : undefined;
  return named.findLast(isSame) ?? (field.name ? named.at(-1) : undefined) ?? byValue ?? named.at(-1);
}

function kindOf({ kind, value }: FormField, witness?: SentValue): Claim['kind'] {
  if (isMasked(value) || kind === 'password') return 'secret';
  if (typeof value === 'boolean') return 'toggle';
  if (Array.isArray(value)) return value.length > 0 ? 'list' : 'choice';
  if (CHOICES.includes(kind)) return 'choice';
  return kind === 'richtext' || /^\s*<\w/.test(String(witness?.value)) ? 'richtext' : 'text';
}

function spellingsOf({ kind: widget, value, ids = [] }: FormField, kind: Claim['kind'], sent: unknown): unknown[][] {
  const given = [sent ?? []].flat().filter((one) => !isEmpty(one));
  if (kind === 'list') {
    const items = [value].flat();
    return items.map((item, index) => [
      item,
      ...[ids, given].flatMap((list) => (list.length === items.length ? [list[index]] : [])),
    ]);
  }
  if (kind === 'choice') {
    // An option may stand for two numbers at once, as `2-5` does for a kind and an id.
    const parts = ids.flatMap((id) => (/^\d+[-:|]\d+$/.test(id) ? id.split(/\D/, 1) : []));
    return [[value, ...ids, ...given, ...parts]];
  }
  const isReworded =
    kind === 'toggle' ? value === true : FORMATTED.includes(widget) || fold(String(sent)) === fold(String(value));
  const isStale = kind === 'toggle' && given.some((one) => /^(false|0)$/.test(String(one)));
  return [[value, ...(isReworded && !isStale && !isEmpty(value) ? given : [])]];
}

/** Some forms split one moment over two fields, named `starts_0` and `starts_1`. */
function joinDatesAndTimes(fields: FormField[]): FormField[] {
  const timeOf = ({ name }: FormField) =>
    fields.find(
      (other) =>
        name?.endsWith('_0') && other.name === name.replace(/0$/, '1') && /^\d\d?:\d\d/.test(String(other.value)),
    );
  const times = fields.map(timeOf);
  return fields.flatMap((field, index) => {
    const time = times[index];
    if (!time) return times.includes(field) ? [] : field;
    const isEntered = field.isEntered || time.isEntered;
    return { ...field, name: field.name?.slice(0, -2), kind: 'text', value: `${field.value} ${time.value}`, isEntered };
  });
}
