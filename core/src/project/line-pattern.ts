import type { SearchOptions } from '../api/context.ts';

/** A search in JavaScript's dialect. */
export interface LinePattern {
  /** Agrees with ripgrep on a line of printable ASCII and tabs. */
  exact: RegExp;
  /** Matches whatever ripgrep does on any line, since it leaves open what is a letter or a word's edge. */
  loose: RegExp;
}

const ESCAPE = String.raw`\\[wds]|\\p\{L\}|\\x[2-6][\da-f]|\\[!-/:;=?@[-^\x60{-~]`;
const CLASS = String.raw`\[(?!\^\])\^?(?:a-z|A-Z|\d-\d|${ESCAPE}|(?!&&|~~)[^[\]\\-])+-?\]`;
/** What both dialects have. It leaves out such as `\<`, `[[:alpha:]]`, `[a&&b]`, `(?=a)` and `(?s)`. */
const TOKEN = new RegExp(
  String.raw`${CLASS}|${ESCAPE}|\\[bWDS]|\((?:\?:|(?!\?))|\{\d\d?(?:,\d?\d?)?\}|[^[\]{}(\\]`,
  'g',
);
const ESCAPES = new RegExp(ESCAPE, 'g');
const SETS: Record<string, string> = { '\\w': '\\w', '\\d': '\\d', '\\s': '\\t-\\r ', '\\p{L}': 'A-Za-z' };
const BEYOND_ASCII = String.raw`\x80-\u{10ffff}`;

const literal = (character: string): string => `\\x${character.charCodeAt(0).toString(16)}`;

/** `more` is what each set holds besides its ASCII characters. */
function translated(token: string, more: string): string {
  if (token === '.') return '[^]';
  if (/^\\[WDS]$/.test(token)) return translated(`[^${token.toLowerCase()}]`, more);
  if (token in SETS) return translated(`[${token}]`, more);
  return token.replace(ESCAPES, (escaped) => {
    if (escaped in SETS) return SETS[escaped] + (token.startsWith('[^') ? '' : more);
    return escaped.length === 2 ? literal(escaped.slice(1)) : escaped;
  });
}

/** Nothing for a pattern that the two might read differently, or that is faulty. */
export function linePattern(query: string, { regex, word, ignoreCase }: SearchOptions): LinePattern | undefined {
  if (!/^[ -~]+$/.test(query)) return undefined;
  const source = regex ? query.replace(/^\(\?i\)/, '') : query.replace(/./g, literal);
  const tokens: string[] = regex ? (source.match(TOKEN) ?? []) : [source];
  if (tokens.join('') !== source) return undefined;
  const flags = ignoreCase || (regex && source !== query) ? 'iu' : 'u';
  const compile = (parts: string[], more: string) =>
    new RegExp(parts.map((part) => translated(part, more)).join(''), flags);
  try {
    const exact = compile(tokens, '');
    const withoutEdges = tokens.filter((token) => token !== '\\b');
    return {
      exact: word ? new RegExp(`(?<!\\w)(?:${exact.source})(?!\\w)`, flags) : exact,
      loose: compile(withoutEdges, BEYOND_ASCII),
    };
  } catch {
    return undefined;
  }
}
