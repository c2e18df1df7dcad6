// Values that a field is likely to accept, the likeliest first.
import type { Rule } from '../../../api/facts/index.ts';
import type { Wanted } from '../../actions/arguments.ts';
import { isRealOption } from '../../actions/fill/any-option.ts';
import { ANY_OPTION } from '../../actions/fill/entry.ts';
import { isIsoDate } from '../../page/months.ts';
import type { Field } from '../../page/protocol.ts';
import { type Meaning, means, meansOnly, mentions, wordsIn } from '../../page/vocabulary/index.ts';
import { newToken } from './token.ts';

/** What is known of a field beyond what it shows. */
export interface Demands {
  /** Its place among the form's fields. Later dates and numbers are greater, as "to" must be than "from". */
  place: number;
  /** What the form said when it refused. */
  complaint?: string;
  /** It did not hold what was typed, so it may be a picker's box or have a mask. */
  dropsWords?: boolean;
  rule?: Pick<Rule, 'type' | 'maxLength' | 'min' | 'max' | 'choices'>;
}

const DAY_MS = 86_400_000;
const dayIn = (days: number) => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);
/** Near today, since a list may show only this month. */
const days = (place: number) => [dayIn(place + 2), dayIn(place - 400), dayIn(place + 400)];
/** The same day whether it or the month comes first, and later for a later place. */
function inLocalOrder(place: number): string[] {
  const [both, year] = [String(Math.min(place + 1, 12)).padStart(2, '0'), new Date().getFullYear() + 1];
  return ['/', '.'].map((mark) => [both, both, year].join(mark));
}
const hour = (place: number) => `${String(Math.min(8 + place, 22)).padStart(2, '0')}:30`;

/** `text` is unique, in lower case and without spaces. */
const FORMATS = {
  // Some apps know only real top-level domains. That one is kept for documentation, and takes no mail.
  email: (text) => [`${text}@example.test`, `${text}@example.com`],
  url: (text) => [`https://example.test/${text}`],
  host: (text) => [`${text.replaceAll('_', '-')}.example.test`],
  // These ranges are kept for documentation.
  ip: () => [`192.0.2.${2 + Math.floor(Math.random() * 250)}`],
  mac: () => [`00:00:5e:00:53:${10 + Math.floor(Math.random() * 90)}`],
  // The numbers from 555-0100 to 555-0199 are kept for fiction.
  phone: () => ['', '+1'].map((start) => `${start}20255501${10 + Math.floor(Math.random() * 90)}`),
  colour: () => ['#336699', '336699'],
  postcode: () => ['12345', '1234'],
  json: (text) => [JSON.stringify({ sample: text })],
  reference: () => ['1', '2', '3'],
  birth: () => ['1990-03-14'],
  date: (_, place) => [...days(place).slice(0, 1), ...inLocalOrder(place), ...days(place).slice(1)],
  number: (_, place) => [place + 2, 1, 100, new Date().getFullYear(), 0].map(String),
} satisfies Partial<Record<Meaning, (text: string, place: number) => string[]>>;

type Format = keyof typeof FORMATS;

const OF_TYPE: Record<string, Format> = {
  ...{ email: 'email', url: 'url', tel: 'phone', color: 'colour', json: 'json', date: 'date' },
  ...{ number: 'number', integer: 'number', decimal: 'number', float: 'number' },
};

const EXAMPLES: [placeholder: RegExp, Format][] = [
  [/^https?:\/\//, 'url'],
  [/^\S+@\S+$/, 'email'],
  [/yyyy|aaaa|jjjj/i, 'date'],
];

const formatsIn = (text = '') => (Object.keys(FORMATS) as Format[]).filter((format) => mentions(text, format));

/** "Email subject" is a name and no address, until the form says otherwise. */
function formatsOf(field: Field, { complaint, dropsWords, rule }: Demands): Format[] {
  const { kind, label, name = '', placeholder = '', isForDigits } = field;
  const byExample = EXAMPLES.find(([shape]) => shape.test(placeholder))?.[1];
  const byLabel =
    mentions(label, 'name', 'prose') || mentions(`${label} ${name}`, 'slug') ? [] : formatsIn(`${label} ${name}`);
  if (meansOnly(label, 'day') || /_(at|on)\]?$/.test(name)) byLabel.push('date');
  if (isForDigits && !mentions(label, 'name')) byLabel.push('number');
  const byKind = kind === 'date' && byLabel.includes('birth') ? 'birth' : OF_TYPE[kind];
  const told: Format[] = dropsWords && !complaint ? ['date', 'number'] : formatsIn(complaint?.replace(label, ''));
  const formats: (Format | undefined)[] = [byKind, ...told, OF_TYPE[rule?.type ?? ''], byExample, ...byLabel];
  return [...new Set(formats)].filter((format) => format !== undefined);
}

export const isChoice = ({ kind, entry, options }: Field): boolean =>
  options !== undefined || (['popup', 'searchable'].includes(entry) && kind !== 'date');
export const isToggle = ({ kind }: Field): boolean => kind === 'checkbox' || kind === 'switch';
/** A record that becomes the default takes that from a real one. */
export const isSoleFlag = (field: Field): boolean => isToggle(field) && speaksOfSole(field);

/** As "Default address", "Use as default" and `is_default` do. */
const speaksOfSole = ({ label, name = '' }: Field) =>
  means(label, 'sole') || [label, name].some((text) => meansOnly(wordsIn(text).at(-1) ?? '', 'sole'));
export const isProse = ({ kind }: Field): boolean => kind === 'textarea' || kind === 'richtext';

/** Any text will do, as far as the field says. */
export const takesAnyText = (field: Field): boolean =>
  (field.kind === 'text' || isProse(field)) &&
  !isChoice(field) &&
  !field.limits.pattern &&
  formatsOf(field, { place: 0 }).length === 0;

/** By its label, or by what was said against its value, it is for a number or a date. */
export const wantsNoText = (field: Field, demands: Omit<Demands, 'place'> = {}): boolean =>
  !mentions(demands.complaint ?? '', 'letter') &&
  formatsOf(field, { ...demands, place: 0 }).some((format) => ['number', 'date', 'birth', 'phone'].includes(format));

/** What an optional field takes can be told well enough that the app should keep it. */
export function isUnderstood(field: Field): boolean {
  const { label, name, entry, placeholder = '' } = field;
  // A box called "x", "dd" or nothing is a part of something else: a size, a date, or an editor's search box.
  const isNamed = /\p{L}{3}|\p{sc=Han}|\p{Lu}{2}/u.test(label) || (/^#\d+$/.test(label) && name !== undefined);
  const isMoment =
    formatsOf(field, { place: 0 }).some((format) => format === 'date' || format === 'birth') ||
    (!isProse(field) && mentions(`${label} ${name}`, 'time'));
  const statesOrder = entry !== 'typed' || /^(?=.*mm).*(yy|aaaa|jjjj)/i.test(placeholder);
  // "Select an item…" takes no words of ours, though it can be typed in.
  return isNamed && !means(label, 'prompt') && (!isMoment || statesOrder);
}

export function valuesFor(field: Field, demands: Demands): Wanted[] {
  const { kind, options, value, placeholder = '' } = field;
  const { place, rule } = demands;
  if (isToggle(field)) return [!value];
  const others = options?.filter((one) => one !== value && /[\p{L}\p{N}]/u.test(one));
  const no = options?.find((one) => meansOnly(one, 'decline'));
  if (no && speaksOfSole(field)) return [no];
  if (isChoice(field)) return others?.sort((a, b) => Number(isRealOption(b)) - Number(isRealOption(a))) ?? [ANY_OPTION];
  if (kind === 'file' || kind === 'slider') return [];
  if (kind === 'time') return [hour(place)];
  if (kind === 'datetime-local') return days(place).map((day) => `${day}T${hour(place)}`);
  if (kind === 'month') return days(place).map((day) => day.slice(0, 7));
  if (kind === 'week') return [`${dayIn(0).slice(0, 4)}-W${20 + (place % 30)}`];
  const token = newToken();
  if (kind === 'password') return withinLimits([`Pw7!${token}-${newToken()}K4`, `Pw7${token}K4`], field, demands);
  const formats = formatsOf(field, demands);
  const formatted = formats.flatMap((format) => FORMATS[format](token, place));
  if (kind === 'number') return numbersFor(field, demands);
  if (kind === 'date' && field.entry !== 'typed') return formatted.filter(isIsoDate);
  if (OF_TYPE[kind]) return withinLimits(formatted, field, demands);
  // A placeholder may be an example. One that is an address may be somebody's.
  const example = /@|\/\/|\w\.\w/.test(placeholder) ? [] : [placeholder.replace(/^e\.?g\.?,? /i, '')];
  const plain = [isProse(field) ? `Test text ${token}` : `test${token}`, token.toUpperCase(), '12345', ...example];
  return withinLimits([...(rule?.choices ?? []), ...formatted, ...plain], field, demands);
}

/** Spellings of a record's marker, for a name that refuses capitals, underscores or digits. */
export function markersFor(field: Field, marker: string, demands: Demands): string[] {
  const lower = marker.toLowerCase();
  const formats = formatsOf(field, demands).filter((format) => ['email', 'url', 'host'].includes(format));
  const formatted = formats.flatMap((format) => FORMATS[format](lower, 0));
  const spellings = [marker, lower, ...['-', ''].map((join) => lower.replace(/[^a-z\d]+/g, join))];
  const plain = OF_TYPE[field.kind] ? [] : [...spellings, lower.replace(/[^a-z]/g, ''), `/${lower}`];
  const most = longestOf(field, demands);
  const padded = [...formatted, ...plain].map((text) => text.padEnd(Number(field.limits.minlength ?? 0), 'x'));
  return padded.filter((text) => text.length <= most && fitsPattern(text, field));
}

const numbersIn = (text = '') => (text.match(/\d+(\.\d+)?/g) ?? []).map(Number);

const longestOf = ({ limits }: Field, { rule }: Demands) =>
  Math.min(Number(limits.maxlength ?? Number.POSITIVE_INFINITY), rule?.maxLength ?? Number.POSITIVE_INFINITY);

/** A number in a complaint is a length, whether the least or the most. */
function withinLimits(texts: string[], field: Field, demands: Demands): string[] {
  const ofLength = (text: string, length: number) => text.slice(-length).padEnd(length, /^\d+$/.test(text) ? '1' : 'x');
  const lengths = numbersIn(demands.complaint).filter((length) => length > 0 && length <= 1000);
  const [least, most] = [Number(field.limits.minlength ?? 1), longestOf(field, demands)];
  const [first = ''] = texts;
  const asked = /[@/]/.test(first) ? [] : lengths.map((length) => ofLength(first, length));
  return [...asked, ...texts.filter(Boolean)]
    .map((text) => ofLength(text, Math.min(Math.max(text.length, least), most)))
    .filter((text) => fitsPattern(text, field));
}

function fitsPattern(text: string, { limits: { pattern } }: Field): boolean {
  try {
    return !pattern || new RegExp(`^(?:${pattern})$`, 'v').test(text);
  } catch {
    // A browser ignores a pattern that it cannot read, too.
    return true;
  }
}

function numbersFor({ limits }: Field, { place, complaint, rule }: Demands): number[] {
  const least = Number(limits.min ?? rule?.min ?? Number.NEGATIVE_INFINITY);
  const most = Number(limits.max ?? rule?.max ?? Number.POSITIVE_INFINITY);
  const [step, base] = [Number(limits.step) || 1, Number(limits.min ?? 0)];
  const asked = numbersIn(complaint).flatMap((number) => [number, number + 1, number - 1]);
  return [...asked, ...FORMATS.number('', place).map(Number), least + step, least, most]
    .map((number) => Number((base + Math.round((number - base) / step) * step).toPrecision(12)))
    .filter((number) => Number.isFinite(number) && number >= least && number <= most);
}
