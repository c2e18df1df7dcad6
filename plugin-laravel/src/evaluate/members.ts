import type { Evaluator } from './evaluator.ts';
import type { Frame } from './frame.ts';
import { Instance, textOf, UNKNOWN, type Value } from './values.ts';

export function classOf(name: string, frame: Frame): Value {
  if (name === 'self') return frame.self?.name ?? UNKNOWN;
  if (name === 'static') return frame.static?.name ?? UNKNOWN;
  return name === 'parent' ? (frame.self?.parent ?? UNKNOWN) : name;
}

/** An enum's case stands for its value. */
export function classConstant(evaluator: Evaluator, owner: Value, name: string): Value {
  const className = owner instanceof Instance ? owner.of.name : textOf(owner);
  if (className === undefined) return UNKNOWN;
  if (name === 'class') return className;
  const { codebase } = evaluator;
  const found = codebase.find(className);
  for (const candidate of found ? [className, ...found.interfaces] : []) {
    const declaring = codebase.find(candidate);
    const constant = declaring && codebase.constant(declaring, name);
    if (constant) return evaluator.initial(constant, declaring);
  }
  return UNKNOWN;
}

/** A property that nothing was seen to set holds its initial value, else an object of its declared class. */
export function propertyOf(evaluator: Evaluator, object: Value, name: string): Value {
  if (object instanceof Instance && object.properties.has(name)) return object.properties.get(name) ?? null;
  const { codebase } = evaluator;
  const found = object instanceof Instance ? object.of : typeof object === 'string' && codebase.find(object);
  if (!found) return name === 'value' && textOf(object) !== undefined ? object : UNKNOWN;
  const property = codebase.property(found, name);
  // Laravel's route provider declares it, and most apps leave it unset.
  if (!property) return name === 'namespace' ? null : UNKNOWN;
  const { value, type } = property.declaration;
  if (value) return evaluator.initial({ declaration: value, owner: property.owner }, found);
  const injected = type && codebase.find(type.name);
  if (injected?.kind === 'class') return new Instance(injected);
  return name === 'namespace' ? null : UNKNOWN;
}
