// What a name means, in any language that the vocabulary has. Node uses this file too, so it names no DOM type.
import type { Words } from '../../../api/words.ts';
import { ICONS, type Meaning, WORDS } from './words.ts';

export type { Meaning };

interface Term {
  written: string;
  /** Without case, accents and spaces. */
  key: string;
  isStem: boolean;
  /** A sign, or a word of a script that has no spaces. */
  isUnspaced: boolean;
}

type Fit = 'whole' | 'leading' | 'within';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]|^\P{L}+$/u;

const unaccented = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\ufe0f]/g, '')
    .toLowerCase();

/** `remove`, `post` for `removePost`, `remove_post` and `/remove/post`. */
export const wordsIn = (text: string): string[] =>
  unaccented(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).match(/[\p{L}\p{M}]+/gu) ?? [];

const keyOf = (text: string) => wordsIn(text).join('') || unaccented(text).trim();

const terms = new Map<Meaning, Term[]>();
let added: Words[] = [];

/** Sets the words of the manifest and the packs, which count as likelier than the built-in ones. */
export function useWords(lists: Words[]): void {
  if (JSON.stringify(lists) === JSON.stringify(added)) return;
  added = lists;
  terms.clear();
}

/** For the page, which has a vocabulary of its own. */
export const addedWords = (): Words[] => added;

function termsOf(meaning: Meaning): Term[] {
  const addedTo = (words: Words) => words[(meaning === 'destroy' ? 'delete' : meaning) as keyof Words] ?? [];
  const known =
    terms.get(meaning) ??
    [...added.flatMap(addedTo), ...WORDS[meaning].split(/,\s*/)].map((written) => ({
      written,
      key: keyOf(written),
      isStem: written.endsWith('*'),
      isUnspaced: UNSPACED.test(written),
    }));
  terms.set(meaning, known);
  return known;
}

/** 保存して閉じる saves and 取消删除 cancels, whatever they end with. */
const startsDecisively = (key: string) =>
  (['save', 'cancel', 'new', 'signUp', 'bulk'] as const)
    .flatMap(termsOf)
    .some((term) => term.isUnspaced && key.startsWith(term.key));

function fitIn(text: string): (term: Term) => Fit | undefined {
  const words = wordsIn(text);
  const whole = keyOf(text);
  const plain = unaccented(text).trim();
  // "Sign out" is also written signout, sign-out and signOut.
  const startsAt = (start: number, { key, isStem }: Term) => {
    let joined = '';
    for (let at = start; at < words.length && joined.length < key.length; at++) joined += words[at];
    return isStem ? joined.startsWith(key) : joined === key;
  };
  return (term) => {
    const { key, isUnspaced, written } = term;
    if (whole === key) return /\d/.test(text) ? 'leading' : 'whole';
    if (!isUnspaced) {
      const at = words.findIndex((_, start) => startsAt(start, term));
      return at < 0 ? undefined : at === 0 ? 'leading' : 'within';
    }
    if (!plain.includes(key)) return undefined;
    if (!/\p{L}/u.test(key)) return plain.startsWith(key) ? 'leading' : 'within';
    // Japanese puts the verb last. A single character is part of too many other words.
    const leads = whole.startsWith(key) || (whole.endsWith(key) && !startsDecisively(whole));
    return leads && written.length > 1 ? 'leading' : 'within';
  };
}

const fitsOf = (text: string, meanings: Meaning[]) => meanings.flatMap(termsOf).map(fitIn(text));

/** The name is such a word or starts with one: "Delete" and "Delete order", but not "Undo delete". */
export const means = (name: string, ...meanings: Meaning[]): boolean => likelihood(name, ...meanings) > 0;

/** As `means`, for a verb: German and Dutch put it last, as in "Kunde anlegen". */
export const commands = (name: string, ...meanings: Meaning[]): boolean =>
  means(name, ...meanings) ||
  (wordsIn(name).length < 4 && /en$/.test(name) && means(wordsIn(name).at(-1) ?? '', ...meanings));

/** The name is such a word and nothing else. */
export const meansOnly = (name: string, ...meanings: Meaning[]): boolean => fitsOf(name, meanings).includes('whole');

/** Such a word is anywhere in a text, an address or an identifier. */
export const mentions = (text: string, ...meanings: Meaning[]): boolean => fitsOf(text, meanings).some(Boolean);

/** For choosing among names that `means` accepts: more for an earlier meaning or word, and for the word alone. Else 0. */
export function likelihood(name: string, ...meanings: Meaning[]): number {
  const fits = fitsOf(name, meanings);
  const at = fits.findIndex((fit) => fit === 'whole' || fit === 'leading');
  return at < 0 ? 0 : fits.length - at + (fits[at] === 'whole' ? 0.5 : 0);
}

/** An icon of this name, such as `trash`, stands for one of the meanings. */
export const depicts = (icon: string | undefined, ...meanings: Meaning[]): boolean =>
  icon !== undefined && meanings.some((meaning) => ICONS[meaning]?.test(icon));

export const wordsFor = (...meanings: Meaning[]): string[] => meanings.flatMap(termsOf).map(({ written }) => written);
