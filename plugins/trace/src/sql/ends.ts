// A long statement is read by its two ends, since a wide select has its table and its condition last.
import { type Token, tokenize } from './tokens.ts';

const LONGEST_END = 10_000;
/** Where a probe left out the middle. */
const GAP = '\n…\n';

export function tokenizeEnds(
  sql: string,
  system: string,
  bound: (key: string) => string | undefined,
): { tokens: Token[]; isCut: boolean } {
  const isLong = sql.length > 2 * LONGEST_END;
  const [head = '', ...rest] = isLong ? [sql.slice(0, LONGEST_END), sql.slice(-LONGEST_END)] : sql.split(GAP);
  const tail = rest.at(-1);
  if (tail === undefined) return { tokens: tokenize(sql, system, bound), isCut: false };
  return { tokens: [...tokenize(`${head}…`, system, bound), ...lastClauses(tail, system)], isCut: true };
}

/** Without values: how many placeholders came before them is not known, nor perhaps their table. */
function lastClauses(tail: string, system: string): Token[] {
  const start = tail.search(/\s(from|where)\s/i);
  const tokens = start < 0 ? [] : tokenize(`${tail.slice(start)}\n;`, system, () => undefined);
  const end = tokens.pop();
  // The word was inside a quoted text, whose closing quote then opened one that never ends.
  if (end?.key !== ';') return [];
  return tokens.map((token) => ({
    ...token,
    depth: token.depth - end.depth,
    text: token.kind === 'value' ? undefined : token.text,
  }));
}
