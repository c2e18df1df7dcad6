import { withinTime } from '../../project/patience.ts';
import { toRegExp } from './dialect.ts';

/** Is told why a value was refused without proof. */
export type OnDoubt = (reason: string) => void;

export type Constraint = (value: string, onDoubt?: OnDoubt) => boolean;

const PATIENCE_MS = 250;
/** One character class, repeated, or a list of words: neither can backtrack, so neither needs watching. */
const HARMLESS = /^(?:\(\?a\))?(?:(?:\[[^\]]*\]|\\[dw]|\.)(?:[+*]|\{[\d,]+\})?|[\w|-]+)$/;

/** Hundreds of routes share a few patterns. */
const translated = new Map<string, RegExp | undefined>();

/** A project's regular expression as a test of a whole value; nothing when JavaScript cannot read it. */
export function compileConstraint(source: string): Constraint | undefined {
  if (!translated.has(source)) translated.set(source, toRegExp(source));
  const pattern = translated.get(source);
  if (!pattern) return undefined;
  if (HARMLESS.test(source)) return (value) => pattern.test(value);

  // After a timeout, values of that size are refused unseen, so a slow expression is paid for only a few times.
  let refusedLength = Number.POSITIVE_INFINITY;
  return (value, onDoubt) => {
    try {
      if (value.length < refusedLength) return withinTime(PATIENCE_MS, () => pattern.test(value));
    } catch {
      refusedLength = Math.min(value.length, Math.max(16, value.length / 2));
    }
    onDoubt?.(`the route pattern ${source} ran out of time, so its route may fit too`);
    return false;
  };
}
