// Whether a field shows what was asked for, allowing for the way that it formats values.
import type { Choice } from '../../page/protocol.ts';
import { fold, hasWords, squeeze } from '../../page/wording.ts';

const NUMBER = /^-?\d+(\.\d+)?$/;
const core = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

export function showsText(shown: string, wanted: string): boolean {
  if (squeeze(shown).toLowerCase() === squeeze(wanted).toLowerCase()) return true;
  // An empty mask still shows its punctuation.
  if (wanted === '') return core(shown) === '';
  if (NUMBER.test(wanted) && (showsNumber(shown, wanted, '.') || showsNumber(shown, wanted, ','))) return true;
  if (NUMBER.test(wanted) && (!/^\d+$/.test(wanted) || /^[-−]/.test(shown) || /[.,]\d{1,2}\D*$/.test(shown)))
    return false;
  if (core(shown) !== core(wanted) || core(wanted) === '') return false;
  // A mask adds punctuation, or swaps it between groups of digits. One that only drops characters has lost them.
  return (
    keepsInOrder(shown.toLowerCase(), wanted.toLowerCase().replace(/\s/g, '')) ||
    (!/\p{L}/u.test(wanted) && /\d\D+\d/.test(shown))
  );
}

/** "1.234,50 €" or "$1,234.50", if it can be read with this decimal mark. */
function reading(shown: string, mark: '.' | ','): string | undefined {
  const digits = shown.replace('−', '-').replace(/[^\d.,-]/g, '');
  const plain = mark === '.' ? digits : digits.replace(/[.,]/g, (one) => (one === ',' ? '.' : ','));
  const isNumber = /\d/.test(plain) && /^-?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?$/.test(plain);
  return isNumber ? trimZeros(plain.replaceAll(',', '')) : undefined;
}

export const showsNumber = (shown: string, wanted: string, mark: '.' | ','): boolean =>
  reading(shown, mark) === trimZeros(wanted);

/** Numbers are compared as text, which keeps long ones exact. */
const trimZeros = (number: string) =>
  number
    .replace(/(\.\d*?)0*$/, '$1')
    .replace(/\.$/, '')
    .replace(/^(-?)\./, (_, sign) => `${sign}0.`);

function keepsInOrder(text: string, characters: string): boolean {
  let at = 0;
  return [...characters].every((character) => {
    at = text.indexOf(character, at) + 1;
    return at > 0;
  });
}

/** An option may show more than the field does once it is chosen, or less. */
export const showsChoice = (shown: string, picked: string): boolean =>
  fold(shown) === fold(picked) || hasWords(shown, picked) || hasWords(picked, shown);

export function exactChoice(choices: Choice[], wanted: string): Choice | undefined {
  const tests = [
    ({ text }: Choice) => text === wanted,
    ({ text }: Choice) => fold(text) === fold(wanted),
    ({ title }: Choice) => fold(title) === fold(wanted),
  ];
  return tests
    .map((test) => choices.find((choice) => test(choice) && !choice.disabled) ?? choices.find(test))
    .find(Boolean);
}

export function onlyPartialChoice(choices: Choice[], wanted: string): Choice | undefined {
  const fitting = choices.filter(({ text, disabled }) => !disabled && hasWords(text, wanted));
  return new Set(fitting.map(({ text }) => text)).size === 1 ? fitting[0] : undefined;
}

/** An ISO date in the order that a placeholder such as `dd/mm/yyyy` asks for. */
export function inDateFormat(text: string, placeholder = ''): string {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? [];
  const format = /(yyyy|aaaa|mm|dd)(\W)(mm|dd)\2(yyyy|aaaa|mm|dd)/i.exec(placeholder)?.[0];
  if (!year || !month || !day || !format) return text;
  return format
    .replace(/yyyy|aaaa/i, year)
    .replace(/mm/i, month)
    .replace(/dd/i, day);
}
