import { nameColumnsInSql } from '../framework/columns.ts';
import type { Assignment, Node } from '../php/ast.ts';
import { elementOf, withKey } from './data.ts';
import { either } from './either.ts';
import { writeProperty } from './properties.ts';
import type { Scope } from './scope.ts';
import { concatenate, exactText, listOf, type Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';
import { queryOf, refine } from './types.ts';
import { binary, mentionOf, visit } from './visit.ts';

const SELECT = /^\s*(select|with)\b.*\bfrom\s+\S/is;

export function assignment(tracer: Tracer, { operator, target, value }: Assignment, scope: Scope): Shape {
  let shape = visit(tracer, value, scope);
  if (operator !== '=') {
    const current = visit(tracer, target, scope);
    shape = operator === '.=' ? append(tracer, scope, current, shape) : binary(operator.slice(0, -1), current, shape);
  }
  assign(tracer, target, shape, scope);
  return shape;
}

/** A query's optional clauses multiply past what a text can hold, so each is read where it is written. */
function append(tracer: Tracer, scope: Scope, start: Shape, added: Shape): Shape {
  if (start?.kind !== 'text' || !start.at || !start.values.every((value) => SELECT.test(value)))
    return concatenate([start, added]);
  const place = { tracer, scope, at: start.at };
  const query = nameColumnsInSql(place, queryOf(tracer.knowledge, undefined), start);
  if (added?.kind === 'text') nameColumnsInSql(place, query, added);
  else scope.trace.runsUnknownSql = true;
  return start;
}

export function assign(tracer: Tracer, target: Node, shape: Shape, scope: Scope): void {
  if (target.kind === 'variable') {
    const position = scope.hinted.indexOf(target.name);
    const hint = position < 0 ? undefined : scope.variables.get(target.name);
    if (position >= 0) scope.hinted.splice(position, 1);
    scope.variables.set(target.name, refine(tracer.knowledge, shape, hint));
  } else if (target.kind === 'property') {
    const object = visit(tracer, target.object, scope);
    writeProperty(tracer, scope, object, target.name, shape, mentionOf(scope, target));
  } else if (target.kind === 'array') {
    for (const [index, { value }] of target.items.entries()) {
      assign(tracer, value, shape?.kind === 'data' ? shape.entries.get(index)?.shape : undefined, scope);
    }
  } else if (target.kind === 'index') assignElement(tracer, target, shape, scope);
}

function assignElement(tracer: Tracer, target: Node & { kind: 'index' }, shape: Shape, scope: Scope): void {
  const at = { file: scope.file, line: target.line };
  const key = exactText(visit(tracer, target.index, scope));
  const isAttributes = target.object.kind === 'property' && target.object.name === 'attributes';
  const array = visit(tracer, target.object, scope);
  if (array?.kind === 'instance') {
    // A mutator stores the value in its own way.
    if (key) writeProperty(tracer, scope, array, key, isAttributes ? undefined : shape, at);
  } else if (key !== undefined) assign(tracer, target.object, withKey(array, key, shape, at), scope);
  else if (array?.kind !== 'input' && !(target.index && array?.kind === 'data' && array.entries.size > 0)) {
    assign(tracer, target.object, listOf(either(shape, array && elementOf(array))), scope);
  }
}
