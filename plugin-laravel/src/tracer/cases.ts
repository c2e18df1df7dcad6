// Tagged unions, as in `['type' => $block->type, 'data' => $data]`, where `$data` was chosen by testing `$block->type`.
import type { ArrayLiteral, Node } from '../php/ast.ts';
import { stringOf } from '../php/walk.ts';
import { either } from './either.ts';
import type { Scope } from './scope.ts';
import { type Case, casesOf, type Data, exactText, mayHoldLinks, type Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';
import { visit } from './visit.ts';

type Comparison = Omit<Case, 'shape'>;

/** Equal for variables and properties that are written alike in one function. */
function subjectOf(node: Node, scope: Scope): string | undefined {
  if (node.kind === 'variable') return `${scope.file}:${scope.fn?.line} ${node.name}`;
  if (node.kind !== 'property' && node.kind !== 'index') return undefined;
  const key = node.kind === 'property' ? node.name : stringOf(node.index);
  const owner = key && subjectOf(node.object, scope);
  return owner ? `${owner}.${key}` : undefined;
}

/** The comparisons with a text of which one holds when the test does; none for any other test. */
export function comparisonsIn(tracer: Tracer, test: Node, scope: Scope): Comparison[] {
  if (test.kind !== 'binary') return [];
  const { operator, left, right } = test;
  if (operator === '||') {
    const sides = [left, right].map((side) => comparisonsIn(tracer, side, scope));
    return sides.some(({ length }) => length === 0) ? [] : sides.flat();
  }
  if (operator !== '==' && operator !== '===') return [];
  const isFixed = ({ kind }: Node) => kind === 'literal' || kind === 'classConstant';
  const [tested, fixed] = isFixed(left) ? [right, left] : [left, right];
  const value = isFixed(fixed) ? exactText(visit(tracer, fixed, scope)) : undefined;
  const subject = value && subjectOf(tested, scope);
  return value && subject ? [{ subject, value }] : [];
}

/** The shape as it is when a branch gives it. */
export function under(comparisons: Comparison[], shape: Shape): Shape {
  if (comparisons.length === 0 || !mayHoldLinks(shape)) return shape;
  return { ...shape, cases: comparisons.map((comparison) => ({ ...comparison, shape })) };
}

/** Merges what two branches give. What a test of another kind brings in may replace any case, so then none is kept. */
export function eitherSide(comparisons: Comparison[], first: Shape, second: Shape): Shape {
  const merged = either(first, second);
  if (comparisons.length > 0 || !mayHoldLinks(merged) || !merged.cases) return merged;
  const isEmpty = (side: Shape) => side?.kind === 'data' && side.entries.size === 0;
  const overrides = (side: Shape) => mayHoldLinks(side) && !side.cases && !isEmpty(side);
  return overrides(first) || overrides(second) ? { ...merged, cases: undefined } : merged;
}

/** Notes on each entry what it holds for each value of the entry beside it that was tested. */
export function addVariants(data: Data, { items }: ArrayLiteral, scope: Scope): void {
  for (const entry of data.entries.values()) {
    for (const { subject, value, shape } of casesOf(entry.shape)) {
      const field = stringOf(items.find((item) => subjectOf(item.value, scope) === subject)?.key);
      if (field) entry.variants = [...(entry.variants ?? []), { field, value, shape }];
    }
  }
}
