import { runInNewContext } from 'node:vm';
import { BrowseError } from './errors.ts';

const PATIENCE_MS = 1000;

/** Which texts a caller's regular expression matches. One that backtracks without end is stopped. */
export function matchEach(pattern: string, texts: string[]): boolean[] {
  try {
    const input = { expression: new RegExp(pattern), texts };
    return runInNewContext('texts.map((text) => expression.test(text))', input, { timeout: PATIENCE_MS });
  } catch (error) {
    const why = error instanceof SyntaxError ? error.message : 'That regular expression takes too long to match';
    throw new BrowseError('INVALID_PARAM', `${why}.`);
  }
}

/** `*` in a pattern that is no regular expression stands for anything. */
export function asExpression(pattern: string): string {
  try {
    return new RegExp(pattern).source;
  } catch {
    return pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*');
  }
}
