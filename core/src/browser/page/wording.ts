// How names are compared. Node uses this file too, so it names no DOM type.

export const squeeze = (text: string): string => text.replace(/[\s\u200b\ufeff\p{Co}]+/gu, ' ').trim();

/** A label without its marks: `* Name:` is `Name`. */
export const bare = (text: string): string => squeeze(text).replace(/^\*\s*|[\s*:：]+$/g, '');

/** Equal for texts that differ only in case, accents, spacing or a label's marks. */
export const fold = (text: string): string => loosen(text).replaceAll(' ', '');

const loosen = (text: string): string =>
  bare(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

const SPACED_LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u;

/** Whether `part` occurs in `text` as whole words: "Save" is in "Save all", but not in "Unsaved" or "Saved". */
export function hasWords(text: string, part: string): boolean {
  const [whole, wanted] = [loosen(text), loosen(part)];
  if (!wanted) return false;
  const joins = (outer = '', inner = '') => SPACED_LETTER.test(outer) && SPACED_LETTER.test(inner);
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
    if (!joins(whole[at - 1], wanted[0]) && !joins(whole[at + wanted.length], wanted.at(-1))) return true;
  }
  return false;
}

/** Whether `part` occurs at the start of a word, however the two are spaced. */
export function startsWord(text: string, part: string): boolean {
  const [whole, wanted] = [loosen(text), fold(part)];
  const first = wanted[0] ?? '';
  for (let at = first ? whole.indexOf(first) : -1; at >= 0; at = whole.indexOf(first, at + 1)) {
    if (SPACED_LETTER.test(first) && SPACED_LETTER.test(whole[at - 1] ?? '')) continue;
    if (
      whole
        .slice(at, at + wanted.length * 2)
        .replaceAll(' ', '')
        .startsWith(wanted)
    )
      return true;
  }
  return !first;
}

export const includes = (text: string, part: string): boolean => fold(text).includes(fold(part));

/** Cuts between code points. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function digest(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}
