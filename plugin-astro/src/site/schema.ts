import type { Location } from 'webscope/plugin';
import { type Evaluator, literalOf, scopeOf, type Value } from '../code/evaluator.ts';
import type { CallExpr } from '../code/expr.ts';

const DEEPEST = 30;

/** One call of a zod chain: `max(60)`. */
export interface Step {
  name: string;
  args: Value[];
}

export interface SchemaField extends Location {
  name: string;
  steps: Step[];
}

/** The fields of a zod object, through `extend`, `merge` and a function that returns it. Nothing when it is not one. */
export function fieldsOf(evaluator: Evaluator, schema: Value, depth = 0): SchemaField[] | undefined {
  const [first, ...later] = stepsOf(evaluator, schema);
  if (!first || !/^(object|strictObject|looseObject)$/.test(first.name) || depth > 4) return undefined;
  const shape = ({ args: [fields] }: Step) =>
    (fields ? evaluator.fields(fields).fields : []).map(({ value, ...field }) => ({
      ...field,
      steps: stepsOf(evaluator, value),
    }));

  let fields = shape(first);
  for (const step of later) {
    const isNamed = ({ name }: SchemaField) => shape(step).some((field) => field.name === name);
    if (step.name === 'extend') fields.push(...shape(step));
    else if (step.name === 'merge' && step.args[0])
      fields.push(...(fieldsOf(evaluator, step.args[0], depth + 1) ?? []));
    else if (step.name === 'pick' || step.name === 'omit')
      fields = fields.filter((field) => isNamed(field) === (step.name === 'pick'));
    else if (step.name === 'partial')
      fields = fields.map((field) => ({ ...field, steps: [...field.steps, { name: 'optional', args: [] }] }));
  }
  return [...new Map(fields.map((field) => [field.name, field])).values()];
}

/** `z.string().max(60)` is `string`, `max(60)`. */
function stepsOf(evaluator: Evaluator, written: Value, depth = 0): Step[] {
  const { expr, scope } = evaluator.evaluate(written);
  if (depth > DEEPEST) return [];
  if (expr.kind === 'function' && expr.result)
    return stepsOf(evaluator, { expr: expr.result, scope: scopeOf(expr.block, scope) }, depth + 1);
  if (expr.kind !== 'call') return [];
  const before = expr.callee.kind === 'member' ? stepsOf(evaluator, { expr: expr.callee.of, scope }, depth + 1) : [];
  return [...before, { name: calledName(expr), args: expr.args.map((arg) => ({ expr: arg, scope })) }];
}

export const calledName = ({ callee }: CallExpr): string =>
  callee.kind === 'member' || callee.kind === 'name' ? callee.name : '?';

/** A short form of the chain: `string max(60) optional`, `array(string) default`. */
export function describeSteps(evaluator: Evaluator, steps: Step[], depth = 0): string {
  const argument = (written: Value): string => {
    const value = evaluator.evaluate(written);
    if (value.expr.kind === 'literal') return JSON.stringify(literalOf(value)) ?? '';
    if (depth > 2) return '';
    if (value.expr.kind === 'list')
      return value.expr.items.map((expr) => argument({ expr, scope: value.scope })).join('|');
    if (value.expr.kind === 'object')
      return evaluator
        .fields(value)
        .fields.map(({ name }) => name)
        .join(', ');
    return value.expr.kind === 'call' ? describeSteps(evaluator, stepsOf(evaluator, value), depth + 1) : '';
  };
  const shown = steps.map(({ name, args: [first] }) => {
    const inside =
      first && /^(array|object|enum|literal|union|or|reference|min|max|length|default)$/.test(name)
        ? argument(first)
        : '';
    return inside ? `${name}(${inside})` : name;
  });
  return shown.join(' ') || 'unresolved';
}
