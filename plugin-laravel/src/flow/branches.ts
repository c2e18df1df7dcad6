import type { Branch, Node } from '../php/ast.ts';
import { comparisonsIn, eitherSide, under } from './cases.ts';
import type { Scope } from './scope.ts';
import type { Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';
import { refine, shapeOfType } from './types.ts';
import { visit } from './visit.ts';

export function branch(tracer: Tracer, { test, testText, whenTrue, whenFalse }: Branch, scope: Scope): Shape {
  tracer.fieldsRead = [];
  visit(tracer, test, scope);
  const outer = scope.tested;
  const comparisons = comparisonsIn(tracer, test, scope);
  const isStatement = testText !== undefined;
  const before = isStatement && (!whenFalse || comparisons.length > 0) ? new Map(scope.variables) : undefined;
  if (tracer.fieldsRead.length > 0) scope.tested = [...outer, ...tracer.fieldsRead];
  const narrowed = narrow(tracer, test, scope);
  const first = under(comparisons, visit(tracer, whenTrue, scope));
  if (narrowed) scope.variables.set(...narrowed);
  scope.tested = outer;
  for (const [name, now] of before && comparisons.length > 0 ? scope.variables : [])
    if (now !== before?.get(name)) scope.variables.set(name, under(comparisons, now));
  const afterFirst = isStatement && whenFalse ? new Map(scope.variables) : before;
  const result = eitherSide(comparisons, first, visit(tracer, whenFalse, scope));
  for (const [name, earlier] of afterFirst ?? []) {
    const now = scope.variables.get(name);
    if (now !== earlier && earlier) scope.variables.set(name, eitherSide(comparisons, now, earlier));
  }
  return result;
}

/** Applies `$x instanceof Y`, and gives what to restore afterwards. */
function narrow(tracer: Tracer, test: Node, scope: Scope): [string, Shape] | undefined {
  if (test.kind !== 'binary') return undefined;
  if (test.operator === '&&') return narrow(tracer, test.left, scope) ?? narrow(tracer, test.right, scope);
  const { operator, left, right } = test;
  if (operator !== 'instanceof' || left.kind !== 'variable' || right.kind !== 'class') return undefined;
  if (tracer.knowledge.codebase.find(right.name)?.kind !== 'class') return undefined;
  const before = scope.variables.get(left.name);
  scope.variables.set(left.name, refine(tracer.knowledge, before, shapeOfType(tracer.knowledge, right, scope.self)));
  return [left.name, before];
}
