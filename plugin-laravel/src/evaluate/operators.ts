import {
  Assumed,
  derive,
  Opaque,
  PhpArray,
  phpString,
  plain,
  type Scalar,
  truthOf,
  UNKNOWN,
  type Value,
} from './values.ts';

const SCALAR_OPERATORS: Record<string, (left: Scalar, right: Scalar) => Scalar> = {
  '===': (left, right) => left === right,
  '!==': (left, right) => left !== right,
  '==': (left, right) => phpString(left) === phpString(right),
  '!=': (left, right) => phpString(left) !== phpString(right),
  '<': (left, right) => Number(left) < Number(right),
  '>': (left, right) => Number(left) > Number(right),
  '+': (left, right) => Number(left) + Number(right),
  '-': (left, right) => Number(left) - Number(right),
  '*': (left, right) => Number(left) * Number(right),
  '**': (left, right) => Number(left) ** Number(right),
  '.': (left, right) => phpString(left) + phpString(right),
};

export function applyOperator(operator: string, left: Value, right: Value): Value {
  if (operator === '&&' || operator === 'and') return logic(false, left, right);
  if (operator === '||' || operator === 'or') return logic(true, left, right);
  if (operator === '??' || operator === '?:') return fallback(operator, left, right);
  if (operator === '+' && (left instanceof PhpArray || right instanceof PhpArray)) return union(left, right);
  const apply = SCALAR_OPERATORS[operator];
  return apply ? derive([left, right], (a = null, b = null) => apply(a, b)) : UNKNOWN;
}

export function negate(value: Value): Value {
  const truth = truthOf(value instanceof Assumed ? value.value : value);
  if (truth === undefined) return UNKNOWN;
  return value instanceof Assumed ? new Assumed(!truth, value.setting) : !truth;
}

function logic(deciding: boolean, left: Value, right: Value): Value {
  const truths = [truthOf(left), truthOf(right)];
  if (truths.includes(deciding)) return deciding;
  return truths.includes(undefined) ? UNKNOWN : !deciding;
}

function fallback(operator: string, left: Value, right: Value): Value {
  if (left instanceof Opaque) return UNKNOWN;
  const known = plain(left) ?? null;
  if (operator === '??' ? known !== null : truthOf(known)) return left;
  return left instanceof Assumed ? derive([left, right], (_, value) => value) : right;
}

function union(left: Value, right: Value): PhpArray {
  const result = new PhpArray().merge(left);
  if (!(right instanceof PhpArray)) return result.merge(right);
  for (const [key, entry] of right.entries) if (!result.entries.has(key)) result.set(key, entry);
  result.incomplete ||= right.incomplete;
  return result;
}
