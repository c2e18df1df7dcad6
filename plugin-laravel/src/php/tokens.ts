import { sharedText } from './shared-text.ts';

export const IDENTIFIER = String.raw`[A-Za-z_\x80-\uffff][\w\x80-\uffff]*`;

const NAME = new RegExp(String.raw`\\?${IDENTIFIER}(?:\\${IDENTIFIER})*`, 'y');
const VARIABLE = new RegExp(String.raw`\$${IDENTIFIER}`, 'y');
const NUMBER = /0[xob][\da-f_]+|(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:e[+-]?\d+)?/iy;
const STRING = /'[^'\\]*(?:\\[\s\S][^'\\]*)*'/y;
const SYMBOL =
  /\?->|[-=|]>|::|#\[|\.\.\.|<<<|<=>|<>|[=!]==|\+\+|--|&&|\|\||(?:\?\?|\*\*|<<|>>|[-+*/.%&|^=!<>])=?|[\s\S]/y;
const ALONE = '(),;[]{}"';
const SPACE = /[ \t\n\r]*/y;
const COMMENT = /\/\*[\s\S]*?\*\/|(?:\/\/|#(?!\[)).*?(?=\?>|\n|$)/sy;
const MARKUP = /[\s\S]*?(?:<\?(?:php\b|=|(?=\s))|$)/iy;

/** PHP's tokens, one at a time. A fault is noted and not thrown, so that the sound parts of a file still count. */
export class Tokens {
  kind: 'name' | 'variable' | 'number' | 'string' | 'symbol' | 'end' = 'end';
  /** A symbol, or a name in lower case. Of a string that may hold variables, only the opening is a token. */
  token = '';
  start = 0;
  end = 0;
  previousEnd = 0;
  line = 1;
  /** The last comment before this token. */
  comment: string | undefined;
  errorLine: number | undefined;
  #lineEnd: number;

  constructor(readonly code: string) {
    this.#lineEnd = code.indexOf('\n');
    this.moveTo(this.endOf(MARKUP, 0));
  }

  /** It holds the whole file alive, so keep only what `takeText` gives. */
  get text(): string {
    return this.code.slice(this.start, this.end);
  }

  next(): void {
    this.moveTo(this.end);
  }

  takeText(): string {
    const text = sharedText(this.text);
    this.next();
    return text;
  }

  is(token: string): boolean {
    return this.token === token;
  }

  take(token: string): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: string): boolean {
    return this.take(token) || this.fail();
  }

  expectName(): string {
    if (this.kind === 'name') return this.takeText();
    this.fail();
    return '';
  }

  fail(): false {
    this.errorLine ??= this.line;
    return false;
  }

  /** Enters a list, and says whether it has an item. */
  opens(opening: string, closing: string): boolean {
    return this.expect(opening) && !this.take(closing);
  }

  /** After an item of a list: whether it has another. */
  continues(closing: string): boolean {
    if (this.take(',')) return !this.take(closing);
    this.expect(closing);
    return false;
  }

  /** Whether the code from the next token on matches a sticky pattern. */
  isFollowedBy(pattern: RegExp): boolean {
    let [from, to] = [-1, this.end];
    while (to > from) {
      from = this.endOf(SPACE, to);
      to = this.endOf(COMMENT, from);
    }
    return this.endOf(pattern, from) > from;
  }

  /** Where a sticky pattern ends; `from`, when it does not match there. */
  endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.code) ? pattern.lastIndex : from;
  }

  /** Only forward. */
  lineAt(index: number): number {
    for (; this.#lineEnd >= 0 && this.#lineEnd < index; this.line++)
      this.#lineEnd = this.code.indexOf('\n', this.#lineEnd + 1);
    return this.line;
  }

  /** Reads the first token from here on. */
  moveTo(index: number): void {
    const { code } = this;
    this.previousEnd = index;
    this.comment = undefined;
    let start = code.charCodeAt(index) <= 32 ? this.endOf(SPACE, index) : index;
    while (code[start] === '/' || code[start] === '#') {
      const end = this.endOf(COMMENT, start);
      if (end === start) break;
      this.comment = code.slice(start, end);
      start = this.endOf(SPACE, end);
    }
    this.start = start;
    this.lineAt(start);
    this.#read(code[start] ?? '');
  }

  #read(first: string): void {
    const { code, start } = this;
    if (first === '') this.#set('end', '', start);
    else if (ALONE.includes(first)) this.#set('symbol', first, start + 1);
    else if (first === '$' && this.#matches('variable', VARIABLE)) return;
    else if (first === "'" && this.#matches('string', STRING)) return;
    else if (first >= 'A' && this.#matches('name', NAME)) this.#readWord();
    else if (first === "'" || (first === '/' && code[start + 1] === '*')) this.#endUnclosed();
    else if (first === '?' && code[start + 1] === '>') this.#set('symbol', ';', this.endOf(MARKUP, start + 2));
    else if (first < '.' || first > '9' || !this.#matches('number', NUMBER)) {
      const end = this.endOf(SYMBOL, start);
      this.#set('symbol', code.slice(start, end), end);
    }
  }

  #readWord(): void {
    this.token = this.text.toLowerCase();
    // The prefix of a binary string changes nothing.
    if (this.token === 'b' && this.endOf(/['"]|<<</y, this.end) > this.end) this.next();
  }

  #matches(kind: Tokens['kind'], pattern: RegExp): boolean {
    this.#set(kind, '', this.endOf(pattern, this.start));
    return this.end > this.start;
  }

  #endUnclosed(): void {
    this.fail();
    this.#set('end', '', this.code.length);
  }

  #set(kind: Tokens['kind'], token: string, end: number): void {
    this.kind = kind;
    this.token = token;
    this.end = end;
  }
}
