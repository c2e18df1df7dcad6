import type { Argument, Expression, ExpressionOf } from '../syntax/nodes.ts';
import { attribute } from './attributes.ts';
import { either } from './branches.ts';
import { call } from './calls.ts';
import { readVariable, testVariable } from './environment.ts';
import { type Frame, newFrame } from './frame.ts';
import { concatenate, operate, truthOf } from './operators.ts';
import type { Scope } from './scope.ts';
import { bind } from './statements.ts';
import {
  type Arguments,
  assume,
  assumptionOf,
  constant,
  dict,
  list,
  NO_KEYWORDS,
  numberOf,
  scalarOf,
  textOf,
  UNKNOWN,
  type Value,
} from './values.ts';

const MOST_LETTERS = 64;
const MOST_TURNS = 1000;

export const evaluateIn = (node: Expression, scope: Scope): Value => evaluate(node, newFrame(scope));

export function evaluate(node: Expression, frame: Frame): Value {
  const value = compute(node, frame);
  return value === UNKNOWN ? { kind: 'unknown', origin: { file: frame.scope.file, node } } : value;
}

function compute(node: Expression, frame: Frame): Value {
  const { scope } = frame;
  switch (node.kind) {
    case 'name':
      return scope.lookup(node.name);
    case 'literal':
      return constant(node.value);
    case 'template':
      return concatenate(node.parts.map((part) => evaluate(part, frame)));
    case 'attribute':
      return attribute(evaluate(node.object, frame), node.name, scope.resolver, frame);
    case 'call':
      return call(evaluate(node.callee, frame), evaluateArguments(node.args, frame), node.line, frame);
    case 'index':
      return subscript(node, frame);
    case 'list': {
      const items: Value[] = [];
      for (const item of node.items) {
        if (item.kind === 'spread') items.push(...iterate(item.value, frame));
        else items.push(evaluate(item, frame));
      }
      return list(items);
    }
    case 'dict':
      return buildDict(node, frame);
    case 'binary':
      return binary(node, frame);
    case 'unary': {
      const value = evaluate(node.value, frame);
      const [truth, number] = [truthOf(value), numberOf(value)];
      if (node.operator === 'not' && truth !== undefined) return constant(!truth, assumptionOf(value));
      return node.operator === '-' && number !== undefined ? constant(-number, assumptionOf(value)) : UNKNOWN;
    }
    case 'conditional': {
      const test = evaluate(node.test, frame);
      const truth = truthOf(test);
      if (truth === undefined) return either([evaluate(node.whenTrue, frame), evaluate(node.whenFalse, frame)]);
      return assume(evaluate(truth ? node.whenTrue : node.whenFalse, frame), assumptionOf(test));
    }
    case 'lambda':
      return {
        kind: 'function',
        name: 'lambda',
        node: node.definition,
        scope,
        decorators: [],
        file: scope.file,
        line: node.line,
      };
    case 'comprehension':
      return list(comprehend(node, 0, { ...frame, scope: scope.child() }));
    case 'walrus': {
      const value = evaluate(node.value, frame);
      scope.names.set(node.name, value);
      return value;
    }
    default:
      return UNKNOWN;
  }
}

export function evaluateArguments(nodes: Argument[], frame: Frame): Arguments {
  const args: Value[] = [];
  let kwargs: Map<string, Value> | undefined;
  for (const { name, value: node } of nodes) {
    if (name === '*') {
      args.push(...iterate(node, frame));
      continue;
    }
    const value = evaluate(node, frame);
    if (!name) {
      args.push(value);
      continue;
    }
    kwargs ??= new Map();
    if (name !== '**') kwargs.set(name, value);
    else if (value.kind === 'dict') for (const [key, entry] of value.entries) kwargs.set(key, entry);
  }
  // A list that grew has room for sixteen more.
  return { args: args.slice(), kwargs: kwargs ?? NO_KEYWORDS };
}

/** The items of a sequence. One that can't be read gives a single unknown item. */
export function iterate(node: Expression, frame: Frame): Value[] {
  const source = evaluate(node, frame);
  const unknown: Value = { kind: 'unknown', origin: { file: frame.scope.file, node } };
  if (source.kind === 'dict') return [...source.entries.keys()].map((key) => constant(key));
  const text = textOf(source);
  if (text !== undefined && text.length <= MOST_LETTERS && !assumptionOf(source))
    return [...text].map((letter) => constant(letter));
  // Library sequences such as `router.urls` stand for their items.
  if (source.kind !== 'list') return [source.kind === 'member' || source.kind === 'made' ? source : unknown];
  frame.budget.calls -= 1 + source.items.length / 10;
  return source.items.length > MOST_TURNS || frame.budget.calls < 0 ? [unknown] : [...source.items];
}

function comprehend(node: ExpressionOf<'comprehension'>, depth: number, frame: Frame): Value[] {
  const loop = node.loops[depth];
  if (loop) {
    return iterate(loop.source, frame).flatMap((item) => {
      bind(loop.target, item, frame);
      return comprehend(node, depth + 1, frame);
    });
  }
  return node.filters.some((filter) => truthOf(evaluate(filter, frame)) === false)
    ? []
    : [evaluate(node.element, frame)];
}

function buildDict(node: ExpressionOf<'dict'>, frame: Frame): Value {
  const result = dict();
  for (const entry of node.entries) {
    const key = entry.key && scalarOf(evaluate(entry.key, frame));
    const value = evaluate(entry.value, frame);
    if (key !== undefined) result.entries.set(String(key), value);
    else if (!entry.key && value.kind === 'dict') for (const pair of value.entries) result.entries.set(...pair);
    else result.open = true;
  }
  return result;
}

function binary({ operator, left, right }: ExpressionOf<'binary'>, frame: Frame): Value {
  const first = evaluate(left, frame);
  if (operator !== 'and' && operator !== 'or') {
    const second = evaluate(right, frame);
    return testVariable(operator, first, second, frame.scope.resolver) ?? operate(operator, first, second);
  }
  const truth = truthOf(first);
  if (truth === undefined) return UNKNOWN;
  return truth === (operator === 'or') ? first : assume(evaluate(right, frame), assumptionOf(first));
}

function subscript(node: ExpressionOf<'index'>, frame: Frame): Value {
  const base = evaluate(node.object, frame);
  const args = node.index.map((part) => evaluate(part, frame));
  const key = scalarOf(args[0]);
  switch (base.kind) {
    case 'dict':
      return assume((key !== undefined && base.entries.get(String(key))) || UNKNOWN, assumptionOf(args[0]));
    case 'list':
      return (typeof key === 'number' && base.items.at(key)) || UNKNOWN;
    case 'library':
      if (base.name === 'os.environ') return readVariable(textOf(args[0]), undefined, frame.scope.resolver);
      return { kind: 'generic', base, args };
    case 'class':
    case 'member':
      return { kind: 'generic', base, args };
    default:
      return UNKNOWN;
  }
}
