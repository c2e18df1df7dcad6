import { Nesting } from 'webscope/plugin';

const [TAB, NEWLINE, FORM_FEED, SPACE, DOUBLE_QUOTE, HASH, QUOTE, DOT, BACKSLASH] = [9, 10, 12, 32, 34, 35, 39, 46, 92];
const TAB_WIDTH = 8;
/** Added for each column that a tab skips, since Python does not take a tab for eight spaces in one block. */
const SKIPPED_COLUMN = 2 ** -24;

const spellings = (words: string) => new Map(words.split(' ').map((word) => [word, word]));
const KEYWORDS = spellings(
  'False None True and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield',
);
const LONG_SYMBOLS = spellings('** // << >> <= >= == != <> -> := += -= *= /= %= @= &= |= ^= **= //= <<= >>=');
const STRING_PREFIX = /^(?:u|r?[bft]?|[bft]r)$/i;
const NUMBER = /0x[\da-f_]+|0[ob][\d_]+|(?:\d[\d_]*\.?|\.)(?:\d[\d_]*)?(?:e[+-]?\d[\d_]*)?j?/iy;
// U+FFFD is a letter of a file whose `coding` line names another encoding.
const UNICODE_NAME = /^[\p{XID_Start}_\ufffd][\p{XID_Continue}\ufffd]*$/u;

const [LETTER, DIGIT, OPENER, CLOSER, SYMBOL_TAIL] = [1, 2, 4, 8, 16];
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const index = [/[a-z_]/i, /\d/, /[([{]/, /[)\]}]/, /[*/<=>]/].findIndex((set) => set.test(String.fromCharCode(code)));
  return index < 0 ? 0 : 2 ** index;
});
const classOf = (code: number): number => (code < 128 ? (CLASSES[code] as number) : LETTER);

/** Thrown at a syntax error. It is made once, since a file may have one on every line. */
export const FAULT = new SyntaxError('invalid Python');

/** A cursor that holds one token of a Python file at a time. */
export class Tokens {
  readonly text: string;
  readonly nesting: Nesting;
  /** A keyword or symbol as it is spelled, or `name`, `number`, `quote` (a string's opening), `newline` or `end`. */
  kind = 'newline';
  /** A name, a number's digits or a string's prefix. */
  word = '';
  start = 0;
  end = 0;
  line = 1;
  /** The logical line: its indentation (-1 at the end of the file), its offset and its first line. */
  indent = 0;
  lineStart = 0;
  firstLine = 1;
  openBrackets = 0;
  /** The `openBrackets` of an f-string's field, where `:=` starts a format. */
  fieldBrackets = -1;
  errorLine: number | undefined = undefined;
  furthestFault = 0;

  constructor(file: string, text: string) {
    // With this ending, no scan has to look out for the end of the text.
    this.text = `${text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text}\n\n\0`;
    this.nesting = new Nesting(file);
    this.next();
  }

  next(): void {
    const { text } = this;
    let at = this.kind === 'newline' ? this.startLine() : this.end;
    let code = text.charCodeAt(at);
    for (; ; code = text.charCodeAt(++at)) {
      if (code === SPACE || code === TAB || code === FORM_FEED) continue;
      if (code === HASH) at = text.indexOf('\n', at) - 1;
      else if (code === NEWLINE && this.openBrackets > 0) this.line++;
      else if (code === BACKSLASH && text.charCodeAt(at + 1) === NEWLINE) {
        at++;
        this.line++;
      } else break;
    }
    this.start = at;
    this.end = at + 1;
    const type = classOf(code);
    if (type === LETTER) this.scanWord();
    else if (code === NEWLINE) this.kind = 'newline';
    else if (code === QUOTE || code === DOUBLE_QUOTE) this.openString('');
    else if (type === DIGIT || (code === DOT && classOf(text.charCodeAt(at + 1)) === DIGIT)) this.scanNumber();
    else if (at === text.length - 1) this.kind = 'end';
    else this.scanSymbol(type);
  }

  take(kind: string): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  expect(kind: string): void {
    if (this.kind !== kind) this.fail();
    this.next();
  }

  name(): string {
    const { word } = this;
    this.expect('name');
    return word;
  }

  /** For an error after which the statement can still be read. */
  noteFault(line = this.line): void {
    this.errorLine ??= line;
  }

  fail(): never {
    this.furthestFault = Math.max(this.furthestFault, this.start);
    throw FAULT;
  }

  /** Reads on from an offset outside all brackets, as if a token of this kind ended there. */
  restartAfter(kind: string, end: number, line: number): void {
    this.kind = kind;
    this.end = end;
    this.line = line;
    this.openBrackets = 0;
    this.fieldBrackets = -1;
    this.next();
  }

  /** Passes blank lines and comments, and measures the indentation of the next line. */
  private startLine(): number {
    const { text } = this;
    let at = this.end;
    let indent = 0;
    // Of lines that backslashes join, the first with any indentation counts.
    let joined = 0;
    if (at > 0) this.line++;
    this.lineStart = at;
    this.firstLine = this.line;
    for (; ; at++) {
      const code = text.charCodeAt(at);
      if (code === SPACE) indent++;
      else if (code === NEWLINE) {
        indent = joined = 0;
        this.lineStart = at + 1;
        this.firstLine = ++this.line;
      } else if (code === HASH) at = text.indexOf('\n', at) - 1;
      else if (code === TAB) indent += 1 + (TAB_WIDTH - 1 - (Math.floor(indent) % TAB_WIDTH)) * (1 + SKIPPED_COLUMN);
      else if (code === FORM_FEED) indent = 0;
      else if (code === BACKSLASH && text.charCodeAt(at + 1) === NEWLINE) {
        joined ||= Math.floor(indent);
        at++;
        this.line++;
      } else break;
    }
    this.indent = at === text.length - 1 ? -1 : joined || indent;
    return at;
  }

  private scanWord(): void {
    const { text, start } = this;
    let end = start;
    let code = text.charCodeAt(end);
    let allBits = 0;
    for (; classOf(code) & (LETTER | DIGIT); code = text.charCodeAt(++end)) allBits |= code;
    const word = text.slice(start, end);
    this.end = end;
    if ((code === QUOTE || code === DOUBLE_QUOTE) && STRING_PREFIX.test(word)) {
      this.end++;
      this.openString(word.toLowerCase());
    } else if (allBits < 128) {
      this.kind = KEYWORDS.get(word) ?? 'name';
      this.word = word;
    } else {
      this.kind = UNICODE_NAME.test(word) ? 'name' : 'invalid';
      this.word = word.normalize('NFKC');
    }
  }

  private openString(prefix: string): void {
    this.kind = 'quote';
    this.word = prefix;
  }

  private scanNumber(): void {
    NUMBER.lastIndex = this.start;
    NUMBER.test(this.text);
    this.kind = 'number';
    this.end = NUMBER.lastIndex;
    this.word = this.text.slice(this.start, this.end);
  }

  private scanSymbol(type: number): void {
    const { text, start } = this;
    let kind = text[start] as string;
    if (type === OPENER) this.openBrackets++;
    else if (type === CLOSER) this.openBrackets--;
    else if (kind === '.' && text.charCodeAt(start + 1) === DOT && text.charCodeAt(start + 2) === DOT) kind = '...';
    else if (kind !== ':' || this.openBrackets !== this.fieldBrackets) {
      while (classOf(text.charCodeAt(start + kind.length)) === SYMBOL_TAIL) {
        const longer = LONG_SYMBOLS.get(text.slice(start, start + kind.length + 1));
        if (!longer) break;
        kind = longer;
      }
    }
    this.kind = kind;
    this.end = start + kind.length;
  }
}
