import type { Node, PhpClass, Property } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import type { Scope } from './scope.ts';
import { FOREIGN, type Shape, text } from './shapes.ts';
import type { Tracer } from './tracer.ts';
import { visit } from './visit.ts';

/** Made of literals, constants and enum cases alone, so that visiting it runs no code. */
export function isPlain(node: Node): boolean {
  switch (node.kind) {
    case 'array':
      return node.items.every(({ value }) => isPlain(value));
    case 'concat':
      return node.parts.every(isPlain);
    case 'spread':
      return isPlain(node.value);
    case 'property':
      return node.object.kind === 'classConstant';
    case 'classConstant':
      return node.name !== 'class';
    default:
      return node.kind === 'literal';
  }
}

/** Constants may be defined by each other, in a circle too. */
const visiting = new Set<Node>();

export function constantShape(tracer: Tracer, owner: Shape, name: string, scope: Scope): Shape {
  const className = owner?.kind === 'instance' ? owner.class : owner?.kind === 'class' ? owner.name : undefined;
  if (name === 'class') return owner?.kind === 'instance' ? { kind: 'class', name: owner.class } : owner;
  const { codebase } = tracer.knowledge;
  const declaring = declaringClass(codebase, codebase.find(className), name);
  const constant = declaring?.constants.get(name);
  if (!declaring || !constant || visiting.has(constant)) return FOREIGN;
  if (!isPlain(constant)) return constant.kind === 'array' ? undefined : FOREIGN;
  visiting.add(constant);
  try {
    const shape = visit(tracer, constant, { ...scope, file: declaring.file, self: declaring });
    if (shape?.kind !== 'text') return shape;
    return { ...shape, at: undefined, isCase: shape.isCase || declaring.kind === 'enum' };
  } finally {
    visiting.delete(constant);
  }
}

function declaringClass(codebase: Codebase, start: PhpClass | undefined, name: string): PhpClass | undefined {
  const reached = new Set(start ? codebase.lineage(start).map(({ declaration }) => declaration) : []);
  for (const declared of reached) {
    if (declared.constants.has(name)) return declared;
    // Interfaces are parsed only when no class has the constant.
    if (declared !== [...reached].at(-1)) continue;
    for (const base of [...reached].flatMap(({ parent, interfaces }) => [parent, ...interfaces])) {
      const found = codebase.find(base);
      if (found) reached.add(found);
    }
  }
  return undefined;
}

/** `$case->value` and `Column::note->name`; nothing for any other property. */
export function partOfCase({ object, name }: Property, shape: Shape): Shape {
  if (name === 'name' && object.kind === 'classConstant') return text(object.name);
  return name === 'value' && shape?.kind === 'text' && shape.isCase ? text(...shape.values) : undefined;
}
