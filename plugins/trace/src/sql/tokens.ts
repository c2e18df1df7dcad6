export interface Token {
  /** A `name` was quoted, and a `word` was not. A `value` is a literal or a placeholder. */
  kind: 'word' | 'name' | 'value' | 'sign';
  /** Without quotes. For a value, missing when the app did not report it. */
  text?: string;
  /** A word in lower case, or a sign. */
  key?: string;
  isSpaced: boolean;
  /** How many parentheses are open around it. */
  depth: number;
}

const tokenPattern = (string: string) =>
  new RegExp(
    [
      String.raw`(?<gap>\s+|--.*|/\*[^]*?(?:\*/|$))`,
      String.raw`(?<string>${string}|\$(?<tag>[a-z_]*)\$[^]*?(?:\$\k<tag>\$|$))`,
      '(?<name>"[^"]*"?|`[^`]*`?)',
      '(?<sign>::|[<>!]=|<>)',
      String.raw`(?<slot>\?|%s|\$\d+|:\w+|%\(\w+\)s)`,
      String.raw`(?<number>\d[\w.]*)`,
      String.raw`(?<word>[\p{L}_][\p{L}\d_$]*)`,
      '[^]',
    ].join('|'),
    'giu',
  );
const ESCAPED_STRING = String.raw`'(?:[^'\\]|\\[^]|'')*'?`;
const STANDARD = tokenPattern(`e${ESCAPED_STRING}|'(?:[^']|'')*'?`);
const MYSQL = tokenPattern(ESCAPED_STRING);

/** `bound` gives a placeholder's value, by its position from 0 or by its name. */
export function tokenize(sql: string, system: string, bound: (key: string) => string | undefined): Token[] {
  const tokens: Token[] = [];
  let isSpaced = false;
  let depth = 0;
  let position = 0;
  const keyOf = (slot: string) =>
    slot.startsWith('$') ? String(Number(slot.slice(1)) - 1) : (/[:(](\w+)/.exec(slot)?.[1] ?? String(position++));
  for (const { 0: all, groups = {} } of sql.matchAll(/mysql|maria/.test(system) ? MYSQL : STANDARD)) {
    const { gap, string, name, slot, number, word } = groups;
    if (all === ')') depth--;
    const place = { isSpaced, depth };
    if (all === '(') depth++;
    isSpaced = gap !== undefined;
    if (gap) continue;
    if (slot) tokens.push({ kind: 'value', text: bound(keyOf(slot)), ...place });
    else if (string || number) tokens.push({ kind: 'value', text: number ?? unquoted(all), ...place });
    else if (name) tokens.push({ kind: 'name', text: name.slice(1, -1), ...place });
    else tokens.push({ kind: word ? 'word' : 'sign', text: all, key: all.toLowerCase(), ...place });
  }
  return tokens;
}

const unquoted = (literal: string) =>
  literal.startsWith("'") ? literal.slice(1, -1).replaceAll("''", "'") : undefined;

export const isIdentifier = (token?: Token): boolean => token?.kind === 'name' || token?.kind === 'word';
