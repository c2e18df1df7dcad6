import type { Location } from 'webscope/plugin';
import type { Evaluator, Value } from './evaluator.ts';
import type { CallExpr, Expr } from './expr.ts';

const OWN_ORIGIN = /^((document\.)?location\.origin|Astro\.(site|url|url\.origin)|import\.meta\.env\.SITE)$/;
const KEEPS_TEXT = /^(toString|trim)$/;
const DEEPEST = 12;

/** A string as far as it is known. A part known only at run time is a parameter: `{id}`. */
export interface Text {
  text: string;
  /** Where its last piece with a slash is written. */
  place?: Location;
  /** The environment variables that it takes at their defaults. */
  assumed: string[];
}

export function textOf(evaluator: Evaluator, written: Value, depth = 0): Text {
  const { expr, scope, assumed } = evaluator.evaluate(written);
  const inner = (part: Expr) => textOf(evaluator, { expr: part, scope }, depth + 1);
  const hole = plain(`{${nameOf(written.expr)}}`);
  let found = hole;
  if (expr.kind === 'literal' && (expr.value ?? undefined) !== undefined) {
    const text = String(expr.value);
    found = {
      text,
      place: expr.line > 0 && text.includes('/') ? { file: scope.module.file, line: expr.line } : undefined,
      assumed: [],
    };
  } else if (depth > DEEPEST) found = hole;
  else if (expr.kind === 'join') found = joined(expr.parts.map(inner));
  else if (expr.kind === 'call')
    found = resultOf(expr, inner, evaluator.externalName({ expr: expr.callee, scope })) ?? hole;
  else if (OWN_ORIGIN.test(evaluator.externalName({ expr, scope }) ?? '')) found = plain('');
  return assumed ? { ...found, assumed: [assumed, ...found.assumed] } : found;
}

/** The whole string, or nothing when any of it is unknown. */
export function exactText(evaluator: Evaluator, value: Value): string | undefined {
  const { expr } = evaluator.evaluate(value);
  if (expr.kind === 'literal') return typeof expr.value === 'string' ? expr.value : undefined;
  const { text } = textOf(evaluator, value);
  return text.includes('{') ? undefined : text;
}

const plain = (text: string): Text => ({ text, assumed: [] });

const joined = (parts: Text[]): Text => ({
  text: parts.map(({ text }) => text).join(''),
  place: parts.findLast(({ place }) => place)?.place,
  assumed: parts.flatMap(({ assumed }) => assumed),
});

function resultOf({ callee, args }: CallExpr, inner: (part: Expr) => Text, external?: string): Text | undefined {
  const [first, second] = args;
  if (external === 'Request' && first) return inner(first);
  if (external === 'URL' && first && second) {
    const [path, base] = [inner(first), inner(second)];
    const origin = /^https?:\/\/[^/]+/.exec(base.text)?.[0] ?? '';
    return path.text.startsWith('/') ? joined([{ ...base, text: origin }, path]) : undefined;
  }
  if (callee.kind !== 'member') return undefined;
  // Replacing a pattern by nothing is how code trims a base's slash; doubled slashes are folded later.
  const trimsSlash =
    callee.name === 'replace' && first?.kind === 'other' && second?.kind === 'literal' && second.value === '';
  return trimsSlash || KEEPS_TEXT.test(callee.name) ? inner(callee.of) : undefined;
}

function nameOf(expr: Expr): string {
  if (expr.kind === 'call' && expr.args[0]) return nameOf(expr.args[0]);
  return expr.kind === 'name' || expr.kind === 'member' ? expr.name.replace(/\W/g, '') : 'value';
}
