import { MASK } from './names.ts';
import { namesASecret } from './values.ts';

const SHORTEST_IN_TEXT = 4;
const PLAIN_WORD = /^(\p{L}\p{Ll}{0,11}|\d{1,7})$/u;
/** Development passwords that are also what screens and logs are about. */
const EVERYDAY =
  /^(admin|administrator|root|user|test|testing|demo|guest|local|postgres|mysql|redis|example|welcome|true|false|null|none)$/i;
const COUNTING = /^(0?1234(5(6(7(8(90?)?)?)?)?)?|(\d)\7+)$/;

const isPlainWord = (value: string): boolean => PLAIN_WORD.test(value);

/** Whether masking this value in any text would garble the text, and so give the value away: `password`, `admin`, `1234`. */
export const isEverydayWord = (value: string): boolean =>
  value.length < SHORTEST_IN_TEXT ||
  COUNTING.test(value) ||
  (isPlainWord(value) && (EVERYDAY.test(value) || namesASecret(value)));

/** Values that are known to be secrets, whatever they look like. */
export class KnownSecrets {
  readonly #values = new Set<string>();
  #patterns?: { anywhere?: RegExp; alone?: RegExp };
  /** Another object after each new value: a key for those who keep what they masked. */
  edition = {};

  constructor(private readonly most = Number.POSITIVE_INFINITY) {}

  add(value: string): void {
    if (!value || this.#values.has(value)) return;
    this.#values.add(value);
    if (this.#values.size > this.most) this.#values.delete([...this.#values][0] as string);
    this.#patterns = undefined;
    this.edition = {};
  }

  has(value: string): boolean {
    return this.#values.has(value);
  }

  /** Masks the values that no code or name would hold by chance. */
  maskDistinct(text: string): string {
    const { anywhere } = this.#compiled();
    return anywhere ? text.replace(anywhere, MASK) : text;
  }

  /** For what a program or a page put out: a plain word is masked too, where it stands alone. */
  maskEchoes(text: string): string {
    const { alone } = this.#compiled();
    return alone ? this.maskDistinct(text).replace(alone, MASK) : this.maskDistinct(text);
  }

  #compiled(): { anywhere?: RegExp; alone?: RegExp } {
    if (this.#patterns) return this.#patterns;
    const values = [...this.#values].filter((value) => !isEverydayWord(value));
    const words = values.filter(isPlainWord);
    const spellings = values.filter((value) => !isPlainWord(value)).flatMap(spellingsOf);
    this.#patterns = {
      anywhere: spellings.length > 0 ? new RegExp(anyOf(spellings), 'g') : undefined,
      alone:
        words.length > 0
          ? new RegExp(`(?<![\\p{L}\\p{N}_/.-])(?:${anyOf(words)})(?![\\p{L}\\p{N}/-]|[_.]\\p{L})`, 'gu')
          : undefined,
    };
    return this.#patterns;
  }
}

function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const form = new URLSearchParams({ '': value }).toString().slice(1);
  return [value, json, json.replaceAll('/', '\\/'), encodeURIComponent(value.toWellFormed()), form];
}

const anyOf = (texts: string[]): string =>
  [...new Set(texts)]
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('|');
