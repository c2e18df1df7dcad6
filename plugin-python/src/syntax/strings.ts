import { readBareItems } from './brackets.ts';
import type { Expression } from './nodes.ts';
import type { Tokens } from './tokens.ts';

const [NEWLINE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [10, 92, 123, 125];
const LETTERS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' };
const BYTE_ESCAPE = /\\([\n\\'"abfnrtv]|[0-7]{1,3}|x[\da-fA-F]{2})/g;
const ESCAPE = /\\([\n\\'"abfnrtv]|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/g;
const NAMED_ESCAPE = /\\N\{[\w -]*\}/y;

/** A `format` is what follows the colon of an f-string's field. */
type Mode = 'plain' | 'template' | 'format';

/** Strings that stand side by side. Those on several lines stay apart, so that each keeps its line. */
export function readStrings(tokens: Tokens): Expression {
  const first = readString(tokens);
  if (tokens.kind !== 'quote') return first;
  const parts = [first];
  while (tokens.kind === 'quote') parts.push(readString(tokens));
  const { line } = first;
  const literals = parts.filter((part) => part.kind === 'literal');
  if (literals.length < parts.length || parts.at(-1)?.line !== line) return { kind: 'template', parts, line };
  return { kind: 'literal', value: literals.map(({ value }) => value).join(''), line };
}

function readString(tokens: Tokens): Expression {
  const { text, end, line, word: prefix } = tokens;
  const mark = text[end - 1] as string;
  const quote = text[end] === mark && text[end + 1] === mark ? mark.repeat(3) : mark;
  tokens.end += quote.length - 1;
  const string: Expression =
    prefix !== '' && /[ft]/.test(prefix)
      ? { kind: 'template', parts: readParts(tokens, quote, prefix, 'template'), line }
      : { kind: 'literal', value: readText(tokens, quote, prefix, 'plain'), line };
  if (!text.startsWith(quote, tokens.end)) tokens.fail();
  tokens.end += quote.length;
  tokens.next();
  return string;
}

function readParts(tokens: Tokens, quote: string, prefix: string, mode: Mode): Expression[] {
  const parts: Expression[] = [];
  const before = tokens.nesting.enter();
  for (;;) {
    const { line } = tokens;
    const value = readText(tokens, quote, prefix, mode);
    if (value) parts.push({ kind: 'literal', value, line });
    if (tokens.text[tokens.end] !== '{') break;
    parts.push(readField(tokens, quote, prefix));
  }
  tokens.nesting.leave(before);
  return parts;
}

/** `{total}`. The text of `{total=}`, `{total!r}` or `{total:>8}` is not that of its value, so those are `other`. */
function readField(tokens: Tokens, quote: string, prefix: string): Expression {
  const { fieldBrackets, line } = tokens;
  const before = tokens.nesting.enter();
  tokens.fieldBrackets = ++tokens.openBrackets;
  tokens.end++;
  tokens.next();
  const value = readBareItems(tokens);
  const isLabelled = tokens.take('=');
  const isConverted = tokens.take('!') && tokens.name() !== 's';
  const hasFormat = tokens.kind === ':';
  const format = hasFormat ? readParts(tokens, quote, prefix, 'format') : [];
  if (hasFormat) tokens.next();
  if (tokens.kind !== '}') tokens.fail();
  tokens.fieldBrackets = fieldBrackets;
  tokens.nesting.leave(before);
  return isLabelled || isConverted || format.length > 0 ? { kind: 'other', parts: [value, ...format], line } : value;
}

/** From the cursor's end up to the closing quote, or to a brace that has a meaning. */
function readText(tokens: Tokens, quote: string, prefix: string, mode: Mode): string {
  const { text, end: start } = tokens;
  const mark = quote.charCodeAt(0);
  const last = text.length - 1;
  let hasEscapes = false;
  let at = start;
  for (; at < last; at++) {
    const code = text.charCodeAt(at);
    if (code === mark) {
      if (quote.length === 1 || text.startsWith(quote, at)) break;
    } else if (code === NEWLINE) {
      if (quote.length === 1) break;
      tokens.line++;
    } else if (code === BACKSLASH) {
      hasEscapes = !prefix.includes('r');
      NAMED_ESCAPE.lastIndex = at;
      if (hasEscapes && NAMED_ESCAPE.test(text)) at = NAMED_ESCAPE.lastIndex - 1;
      else if (text[at + 1] !== '{' && text[at + 1] !== '}' && text[++at] === '\n') tokens.line++;
    } else if ((code === OPEN_BRACE || code === CLOSE_BRACE) && mode !== 'plain') {
      if (mode === 'format' || text.charCodeAt(at + 1) !== code) break;
      at++;
    }
  }
  tokens.start = tokens.end = at;
  const written = text.slice(start, at);
  const value = mode === 'template' ? written.replace(/([{}])\1/g, '$1') : written;
  return hasEscapes ? value.replace(prefix.includes('b') ? BYTE_ESCAPE : ESCAPE, decodeEscape) : value;
}

function decodeEscape(_: string, code: string): string {
  if (/^\d/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
  return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (LETTERS[code] ?? code);
}
