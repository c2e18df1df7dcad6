import type { Branch, Node } from '../php/ast.ts';
import { comparisonsIn, eitherSide, under } from './cases.ts';
import { leaves, resultForNull } from './null-tests.ts';
import { type Scope, type Tested, Trace } from './scope.ts';
import { flagOf, type Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';
import { visit } from './visit.ts';

export function branch(tracer: Tracer, { test, testText, whenTrue, whenFalse }: Branch, scope: Scope): Shape {
  const { ifTrue, ifFalse } = visitTest(tracer, test, scope);
  const flag = flagIn(test, scope);
  if (flag !== undefined) {
    // The side that does not run still names columns.
    const aside = { trace: new Trace(scope.file, scope.fn, scope.trace.owner), results: [] };
    const self = scope.this && { ...scope.this, state: new Map(scope.this.state) };
    visit(tracer, flag ? whenFalse : whenTrue, { ...scope, ...aside, this: self, variables: new Map(scope.variables) });
    return visit(tracer, flag ? whenTrue : whenFalse, scope);
  }
  const outer = scope.tested;
  const comparisons = comparisonsIn(tracer, test, scope);
  const isStatement = testText !== undefined;
  const before = isStatement && (!whenFalse || comparisons.length > 0) ? new Map(scope.variables) : undefined;
  scope.tested = adding(outer, ifTrue);
  const narrowed = narrow(tracer, test, scope);
  const first = under(comparisons, visit(tracer, whenTrue, scope));
  if (narrowed) scope.variables.set(...narrowed);
  scope.tested = adding(outer, ifFalse);
  for (const [name, now] of before && comparisons.length > 0 ? scope.variables : [])
    if (now !== before?.get(name)) scope.variables.set(name, under(comparisons, now));
  const afterFirst = isStatement && whenFalse ? new Map(scope.variables) : before;
  const result = eitherSide(comparisons, first, visit(tracer, whenFalse, scope));
  scope.tested = adding(outer, leaves(whenTrue) ? ifFalse : leaves(whenFalse) ? ifTrue : []);
  for (const [name, earlier] of afterFirst ?? []) {
    const now = scope.variables.get(name);
    if (now !== earlier && earlier) scope.variables.set(name, eitherSide(comparisons, now, earlier));
  }
  return result;
}

const adding = (outer: Tested[], more: Tested[]): Tested[] => (more.length === 0 ? outer : outer.concat(more));

function flagIn(test: Node, scope: Scope): boolean | undefined {
  if (test.kind === 'variable') return flagOf(scope.variables.get(test.name));
  const inner = test.kind === 'not' ? flagIn(test.value, scope) : undefined;
  return inner === undefined ? undefined : !inner;
}

/** Visits a condition, and says which fields each of its sides has tested for null. */
function visitTest(tracer: Tracer, test: Node, scope: Scope): { ifTrue: Tested[]; ifFalse: Tested[] } {
  if (test.kind === 'not') {
    const { ifTrue, ifFalse } = visitTest(tracer, test.value, scope);
    return { ifTrue: ifFalse, ifFalse: ifTrue };
  }
  if (test.kind === 'binary' && (test.operator === '&&' || test.operator === '||')) {
    const sides = [test.left, test.right].map((side) => visitTest(tracer, side, scope));
    const [ifTrue, ifFalse] = [sides.flatMap((side) => side.ifTrue), sides.flatMap((side) => side.ifFalse)];
    // Of `$a || $b` being true, neither part is known to be.
    const unsure = (tested: Tested[]) => tested.map(({ path }) => ({ path, isSure: false }));
    return test.operator === '&&' ? { ifTrue, ifFalse: unsure(ifFalse) } : { ifTrue: unsure(ifTrue), ifFalse };
  }
  tracer.fieldsRead = [];
  visit(tracer, test, scope);
  const forNull = resultForNull(test);
  const tested = tracer.fieldsRead.map((path) => ({ path, isSure: forNull !== undefined }));
  return { ifTrue: forNull === true ? [] : tested, ifFalse: forNull === false ? [] : tested };
}

/** Applies `$x instanceof Y`, and gives what to restore afterwards. */
function narrow(tracer: Tracer, test: Node, scope: Scope): [string, Shape] | undefined {
  if (test.kind !== 'binary') return undefined;
  if (test.operator === '&&') return narrow(tracer, test.left, scope) ?? narrow(tracer, test.right, scope);
  const { operator, left, right } = test;
  if (operator !== 'instanceof' || left.kind !== 'variable' || right.kind !== 'class') return undefined;
  if (tracer.knowledge.codebase.find(right.name)?.kind !== 'class') return undefined;
  const before = scope.variables.get(left.name);
  scope.variables.set(
    left.name,
    tracer.framework.types.refine(before, tracer.framework.types.shapeOfType(right, scope.self)),
  );
  return [left.name, before];
}
