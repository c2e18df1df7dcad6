import { posix } from 'node:path';
import { assumptionOf, constant, dict, library, list, scalarOf, UNKNOWN, type Value } from './values.ts';

const LONGEST_TEXT = 10_000;
const TYPES = new Set(['class', 'library', 'generic']);

/** Missing when the source does not decide it. */
export function truthOf(value: Value): boolean | undefined {
  switch (value.kind) {
    case 'constant':
      return Boolean(value.value);
    case 'list':
      return value.items.some(({ kind }) => kind === 'unknown') ? undefined : value.items.length > 0;
    case 'dict':
      return value.entries.size > 0 || (value.open ? undefined : false);
    case 'class':
    case 'function':
    case 'module':
      return true;
    default:
      return undefined;
  }
}

export function concatenate(parts: Value[], separator = ''): Value {
  const scalars = parts.map(scalarOf);
  if (scalars.includes(undefined)) return UNKNOWN;
  const text = scalars.map((scalar) => scalar ?? 'None').join(separator);
  return text.length > LONGEST_TEXT ? UNKNOWN : constant(text, assumptionOf(...parts));
}

/** Fills the holes that `pattern` finds. A hole's first group is its key or position, when it has one. */
export function interpolate(
  template: Value,
  pattern: RegExp,
  args: Value[],
  kwargs: ReadonlyMap<string, Value>,
): Value {
  let next = 0;
  const pieces = String(scalarOf(template)).split(pattern);
  const parts = pieces.map((piece, index) =>
    index % 2 === 0
      ? constant(piece, assumptionOf(template))
      : ((piece ? (kwargs.get(piece) ?? args[Number(piece)]) : args[next++]) ?? UNKNOWN),
  );
  return concatenate(parts);
}

export function joinPaths(parts: Value[]): Value {
  const texts = parts.map(scalarOf).filter((part) => typeof part === 'string');
  if (texts.length < parts.length) return UNKNOWN;
  const start = Math.max(
    0,
    texts.findLastIndex((text) => text.startsWith('/')),
  );
  return constant(posix.join(...texts.slice(start)), assumptionOf(...parts));
}

export function operate(operator: string, left: Value, right: Value): Value {
  if (operator === '+' && (left.kind === 'list' || right.kind === 'list')) {
    const items = [left, right].flatMap((side) => (side.kind === 'list' ? side.items : [side]));
    return items.length > LONGEST_TEXT ? UNKNOWN : list(items);
  }
  // Library sequences, such as `router.urls + static(…)`.
  if (operator === '+' && [left, right].every(({ kind }) => kind === 'member' || kind === 'made'))
    return list([left, right]);
  if (operator === '|' && left.kind === 'dict' && right.kind === 'dict')
    return dict([...left.entries, ...right.entries]);
  if (operator === '|' && (TYPES.has(left.kind) || TYPES.has(right.kind) || scalarOf(right) === null)) {
    return { kind: 'generic', base: library('typing.Union'), args: [left, right] };
  }
  if (operator === '%' && typeof scalarOf(left) === 'string') {
    const [args, kwargs] = [
      right.kind === 'list' ? right.items : [right],
      right.kind === 'dict' ? right.entries : new Map(),
    ];
    return interpolate(left, /%(?:\((\w+)\))?[sd]/, args, kwargs);
  }
  if (operator === '/' && typeof scalarOf(left) === 'string') return joinPaths([left, right]);
  if (operator === '+' && typeof scalarOf(left) === 'string') return concatenate([left, right]);
  const result = calculate(operator, left, right);
  return result === undefined ? UNKNOWN : constant(result, assumptionOf(left, right));
}

function calculate(operator: string, left: Value, right: Value): number | boolean | undefined {
  const [a, b] = [scalarOf(left), scalarOf(right)];
  const negated = operator === '!=' || operator.includes('not');
  if (operator.endsWith('in')) {
    const found = contains(right, left);
    return found === undefined ? undefined : found !== negated;
  }
  if (['==', '!=', 'is', 'is not'].includes(operator)) {
    if (a !== undefined && b !== undefined) return (a === b) !== negated;
    return b === null && truthOf(left) !== undefined ? negated : undefined;
  }
  if (typeof a !== 'number' || typeof b !== 'number') return undefined;
  return { '+': a + b, '-': a - b, '*': a * b, '**': a ** b, '<': a < b, '>': a > b, '<=': a <= b, '>=': a >= b }[
    operator
  ];
}

function contains(container: Value, item: Value): boolean | undefined {
  const [whole, part] = [scalarOf(container), scalarOf(item)];
  if (part === undefined) return undefined;
  if (typeof whole === 'string') return whole.includes(String(part));
  if (container.kind === 'dict') return container.entries.has(String(part)) || (container.open ? undefined : false);
  if (container.kind !== 'list') return undefined;
  const scalars = container.items.map(scalarOf);
  return scalars.includes(part) || (scalars.includes(undefined) ? undefined : false);
}
