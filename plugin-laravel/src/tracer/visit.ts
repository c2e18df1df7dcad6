import type { ArrayLiteral, Call, Node, Property } from '../php/ast.ts';
import { childrenOf } from '../php/walk.ts';
import { assign, assignment } from './assignments.ts';
import { branch } from './branches.ts';
import { addVariants } from './cases.ts';
import type { Mention } from './column-log.ts';
import { constantShape, partOfCase } from './constants.ts';
import { elementOf, emptyData, mergeData, readKey } from './data.ts';
import { either } from './either.ts';
import type { Scope } from './scope.ts';
import { type Callback, concatenate, exactText, FOREIGN, type Shape } from './shapes.ts';
import type { Tracer } from './tracer.ts';

const NULL: Shape = { kind: 'null' };

/** Visits code in source order, every branch once, and says what an expression gives. */
export function visit(tracer: Tracer, node: Node | undefined, scope: Scope): Shape {
  if (!node) return undefined;
  const { file } = scope;
  switch (node.kind) {
    case 'literal':
      if (typeof node.value === 'string') return { kind: 'text', values: [node.value], at: { file, line: node.line } };
      return node.value === null ? NULL : FOREIGN;
    case 'variable': {
      const shape = node.name === 'this' ? scope.this : scope.variables.get(node.name);
      if (shape?.kind === 'input') tracer.fieldsRead.push(shape.path);
      return shape;
    }
    case 'class':
      return classShape(tracer, node.name, scope);
    case 'classConstant':
      return constantShape(tracer, visit(tracer, node.owner, scope), node.name, scope);
    case 'concat':
      return concatenate(node.parts.map((part) => visit(tracer, part, scope)));
    case 'array':
      return arrayShape(tracer, node, scope);
    case 'property': {
      const object = visit(tracer, node.object, scope);
      const part = partOfCase(node, object);
      if (part) tracer.log.dismiss(mentionOf(scope, node), node.name);
      const name = memberName(tracer, node, scope);
      return part ?? tracer.framework.readProperty(tracer, scope, object, name, mentionOf(scope, node));
    }
    case 'index':
      return readKey(
        tracer,
        scope,
        visit(tracer, node.object, scope),
        visit(tracer, node.index, scope),
        mentionOf(scope, node),
      );
    case 'call':
      return tracer.framework.call(tracer, node, scope);
    case 'new': {
      const created = visit(tracer, node.class, scope);
      const args = node.args.map((arg) => visit(tracer, arg, scope));
      const site = { tracer, scope, at: { file, line: node.line }, name: 'new', args, nodes: node.args };
      return created?.kind === 'class' ? tracer.framework.construct(site, created.name) : undefined;
    }
    case 'closure': {
      const callback: Callback = { kind: 'callback', fn: node.fn, scope };
      tracer.callbacks.push(callback);
      return callback;
    }
    case 'named':
    case 'spread':
      return visit(tracer, node.value, scope);
    case 'assign':
      return assignment(tracer, node, scope);
    case 'binary':
      return binary(node.operator, visit(tracer, node.left, scope), visit(tracer, node.right, scope));
    case 'branch':
      return branch(tracer, node, scope);
    case 'foreach': {
      const element = elementOf(visit(tracer, node.source, scope));
      if (node.key) assign(tracer, node.key, undefined, scope);
      assign(tracer, node.value, element, scope);
      return visit(tracer, node.body, scope);
    }
    case 'return':
      if (node.value) scope.results.push(visit(tracer, node.value, scope));
      return undefined;
    case 'hint':
      if (!scope.hinted.includes(node.variable)) scope.hinted.push(node.variable);
      scope.variables.set(
        node.variable,
        tracer.framework.types.refine(
          scope.variables.get(node.variable),
          tracer.framework.types.shapeOfType(node.type, scope.self),
        ),
      );
      return undefined;
    default:
      if (node.kind === 'try')
        for (const type of node.catches.flatMap(({ types }) => types)) scope.trace.caught.push(type);
      for (const child of childrenOf(node)) visit(tracer, child, scope);
      return node.kind === 'block' || node.kind === 'try' ? undefined : FOREIGN;
  }
}

export const mentionOf = ({ file }: Scope, node: { line: number }): Mention => ({ file, line: node.line, node });

/** The name of a property or a method, also where code computes it. */
export const memberName = (tracer: Tracer, { name, nameFrom }: Call | Property, scope: Scope): string =>
  exactText(visit(tracer, nameFrom, scope)) ?? name;

function classShape({ knowledge }: Tracer, written: string, scope: Scope): Shape {
  const relative = written === 'static' ? scope.static?.name : written === 'self' ? scope.self?.name : written;
  const name = written === 'parent' ? scope.self?.parent : relative;
  return name === undefined ? undefined : { kind: 'class', name: knowledge.codebase.find(name)?.name ?? name };
}

function arrayShape(tracer: Tracer, literal: ArrayLiteral, scope: Scope): Shape {
  let data = emptyData();
  for (const { key, value, line } of literal.items) {
    const name = key && exactText(visit(tracer, key, scope));
    const shape = visit(tracer, value, scope);
    if (value.kind === 'spread') data = mergeData(data, shape);
    else data.entries.set(name ?? data.entries.size, { shape, at: { file: scope.file, line } });
  }
  addVariants(data, literal, scope);
  return data;
}

export function binary(operator: string, left: Shape, right: Shape): Shape {
  const isFallback = operator === '??' || operator === '?:';
  // It is null only when the other field is too, which its own rule may forbid.
  if (isFallback && left?.kind === 'input' && right?.kind === 'input' && left.path !== right.path)
    return { ...left, defaulted: left.defaulted || right.defaulted || 'maybe' };
  if (isFallback) return either(left, right);
  const isArray = (shape: Shape) => shape?.kind === 'data';
  return operator === '+' && (isArray(left) || isArray(right)) ? mergeData(right, left) : FOREIGN;
}
