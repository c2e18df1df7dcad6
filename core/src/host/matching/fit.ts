import type { OnDoubt } from './constraint.ts';
import type { Parameter, Token } from './pattern.ts';
import { HOLE } from './target.ts';

/** Whether the tokens cover the whole text. No position is tried twice for a token, so nothing blows up. */
export function fits(tokens: Token[], text: string, separator: string, onDoubt?: OnDoubt): boolean {
  const known = new Map<number, boolean>();

  const fitsFrom = (index: number, start: number): boolean => {
    const token = tokens[index];
    if (token === undefined) return start === text.length;
    if (typeof token === 'string') return text.startsWith(token, start) && fitsFrom(index + 1, start + token.length);
    const key = index * (text.length + 1) + start;
    const result = known.get(key) ?? fitsParameter(token, index, start);
    known.set(key, result);
    return result;
  };

  const fitsParameter = (parameter: Parameter, index: number, start: number): boolean => {
    if (parameter.optional && fitsFrom(index + 1, start)) return true;
    if (!text.startsWith(parameter.lead, start)) return false;
    const first = start + parameter.lead.length;
    for (let end = first + 1; end <= text.length; end++) {
      if (!parameter.spans && text[end - 1] === separator) return false;
      if (fitsFrom(index + 1, end) && accepts(parameter, text.slice(first, end), onDoubt)) return true;
    }
    return false;
  };

  return fitsFrom(0, 0);
}

function accepts({ constraint }: Parameter, value: string, onDoubt?: OnDoubt): boolean {
  if (!constraint || value === HOLE) return true;
  if (!value.includes(HOLE)) return constraint(value, onDoubt);
  return ['1', 'a'].some((sample) => constraint(value.replaceAll(HOLE, sample), onDoubt));
}
