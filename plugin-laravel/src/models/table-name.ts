import type { Evaluator } from '../evaluate/evaluator.ts';
import { propertyOf } from '../evaluate/members.ts';
import { Instance, Opaque, textOf, type Value } from '../evaluate/values.ts';
import type { PhpClass } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import { argument, attributesNamed, stringOf } from '../php/walk.ts';
import { plural, singular, snake } from '../php/words.ts';

export function tableOf(evaluator: Evaluator, model: PhpClass): string {
  const [computed] = evaluator.results(new Instance(model), 'getTable') ?? [];
  const stated = textOf(computed) ?? textOf(modelSetting(evaluator, model, 'table'));
  if (stated) return stated;
  const name = shortName(model.name);
  return snake(evaluator.codebase.foreignParent(model)?.endsWith('Pivot') ? singular(name) : plural(name));
}

/** A setting such as `$fillable`, from its property or from its attribute, `#[Fillable]`. */
export function modelSetting(evaluator: Evaluator, model: PhpClass, name: string): Value | undefined {
  const value = propertyOf(evaluator, new Instance(model), name);
  if (!(value instanceof Opaque)) return value;
  const attribute = evaluator.codebase.member(model, ({ attributes }) =>
    attributes.find((each) => shortName(each.name).toLowerCase() === name),
  );
  if (!attribute) return undefined;
  const { args, line } = attribute.declaration;
  const values = args.map((arg) => (arg.kind === 'named' ? arg.value : arg));
  const isList = name === 'fillable' || name === 'guarded';
  const declaration =
    isList || !values[0]
      ? { kind: 'array' as const, items: values.map((each) => ({ value: each, line })) }
      : name === 'table'
        ? argument(args, 0, 'name')
        : values[0];
  return declaration && evaluator.initial({ declaration, owner: attribute.owner }, model);
}

export function primaryKeyOf(evaluator: Evaluator, model: PhpClass | undefined): string {
  if (!model) return 'id';
  const [computed] = evaluator.results(new Instance(model), 'getKeyName') ?? [];
  const table = evaluator.codebase.member(model, (declared) => attributesNamed(declared, 'Table')[0])?.declaration;
  const stated = textOf(computed) ?? textOf(propertyOf(evaluator, new Instance(model), 'primaryKey'));
  return stated ?? stringOf(table && argument(table.args, 1, 'key')) ?? 'id';
}
