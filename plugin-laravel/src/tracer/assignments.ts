import type { Assignment, Node } from '../php/ast.ts';
import { elementOf, withKey } from './data.ts';
import { either } from './either.ts';
import type { Scope } from './scope.ts';
import { exactText, FOREIGN, flagOf, listOf, type Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';
import { binary, memberName, mentionOf, visit } from './visit.ts';

export function assignment(tracer: Tracer, { operator, target, value }: Assignment, scope: Scope): Shape {
  let shape = visit(tracer, value, scope);
  if (operator !== '=') {
    const current = visit(tracer, target, scope);
    shape =
      operator === '.='
        ? tracer.framework.append(tracer, scope, current, shape)
        : binary(operator.slice(0, -1), current, shape);
  }
  assign(tracer, target, shape, scope);
  return shape;
}

export function assign(tracer: Tracer, target: Node, shape: Shape, scope: Scope): void {
  if (target.kind === 'variable') {
    const position = scope.hinted.indexOf(target.name);
    const hint = position < 0 ? undefined : scope.variables.get(target.name);
    if (position >= 0) scope.hinted.splice(position, 1);
    scope.variables.set(
      target.name,
      tracer.framework.types.refine(flagOf(shape) === undefined ? shape : FOREIGN, hint),
    );
  } else if (target.kind === 'property') {
    const object = visit(tracer, target.object, scope);
    const name = memberName(tracer, target, scope);
    tracer.framework.writeProperty(tracer, scope, object, name, shape, mentionOf(scope, target));
  } else if (target.kind === 'array') {
    for (const [index, { key, value }] of target.items.entries()) {
      const name = key ? exactText(visit(tracer, key, scope)) : index;
      assign(
        tracer,
        value,
        shape?.kind === 'data' && name !== undefined ? shape.entries.get(name)?.shape : undefined,
        scope,
      );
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
    if (key) tracer.framework.writeProperty(tracer, scope, array, key, isAttributes ? undefined : shape, at);
  } else if (key !== undefined) assign(tracer, target.object, withKey(array, key, shape, at), scope);
  else if (array?.kind !== 'input' && !(target.index && array?.kind === 'data' && array.entries.size > 0)) {
    assign(tracer, target.object, listOf(either(shape, array && elementOf(array))), scope);
  }
}
