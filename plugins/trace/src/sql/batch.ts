import type { Token } from './tokens.ts';

const RANGES = ['<', '>', '<=', '>='];

/** The values that choose many rows at once: the list of an eager load, or the bounds of a page. */
export function batchValues(tokens: Token[]): Set<Token> {
  const listed = new Set<Token>();
  const bounds: Token[] = [];
  let list: Token | undefined;
  let size: Token | undefined;
  for (const [index, token] of tokens.entries()) {
    const before = tokens[index - 1]?.key ?? '';
    if (list && (token.depth <= list.depth || token.key === 'select')) list = undefined;
    if (!list && token.key === '(' && ['in', 'any'].includes(before)) list = token;
    if (token.kind !== 'value') continue;
    if (list) listed.add(token);
    else if (['limit', 'first', 'next'].includes(before)) size = token;
    else if (before === 'offset' || RANGES.includes(before) || (size && tokens[index - 2] === size)) bounds.push(token);
  }
  return size && size.text !== '1' ? new Set([...listed, ...bounds]) : listed;
}
