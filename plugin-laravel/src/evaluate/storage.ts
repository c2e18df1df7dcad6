import type { ArrayLiteral, Node } from '../php/ast.ts';
import type { Evaluator } from './evaluator.ts';
import type { Frame } from './frame.ts';
import { Instance, keyOf, PhpArray, UNKNOWN, type Value } from './values.ts';

export function buildArray(evaluator: Evaluator, { items }: ArrayLiteral, frame: Frame): PhpArray {
  const array = new PhpArray();
  for (const { key: keyNode, value, line } of items) {
    const key = keyNode && keyOf(evaluator.evaluate(keyNode, frame));
    if (value.kind === 'spread') array.merge(evaluator.evaluate(value.value, frame));
    else if (keyNode && key === undefined) array.incomplete = true;
    else array.set(key, { value: evaluator.evaluate(value, frame), at: { file: frame.file, line } });
  }
  return array;
}

export function assign(evaluator: Evaluator, target: Node, value: Value, frame: Frame): void {
  if (target.kind === 'variable') frame.variables.set(target.name, value);
  else if (target.kind === 'property') {
    const object = evaluator.evaluate(target.object, frame);
    if (object instanceof Instance) object.properties.set(target.name, value);
  } else if (target.kind === 'array') {
    for (const [index, { key, value: part }] of target.items.entries())
      assign(evaluator, part, elementOf(value, key ? evaluator.evaluate(key, frame) : index), frame);
  } else if (target.kind === 'index') {
    const current = evaluator.evaluate(target.object, frame);
    const array = new PhpArray(current instanceof PhpArray ? current : undefined);
    const key = target.index && keyOf(evaluator.evaluate(target.index, frame));
    if (target.index && key === undefined) array.incomplete = true;
    else {
      const otherwise = key !== undefined && evaluator.conditions.length > 0 ? array.entries.get(key) : undefined;
      array.set(key, { value, at: { file: frame.file, line: target.line }, otherwise });
    }
    assign(evaluator, target.object, array, frame);
  }
}

export function elementOf(array: Value, index: Value): Value {
  const key = keyOf(index);
  if (!(array instanceof PhpArray) || key === undefined) return UNKNOWN;
  return array.entries.has(key) || !array.incomplete ? (array.get(key) ?? null) : UNKNOWN;
}
