import type { Relation } from 'webscope/plugin';
import type { Evaluator } from '../evaluate/evaluator.ts';
import { argumentOf, Instance, type Invocation, Opaque, textOf } from '../evaluate/values.ts';
import type { Fn, Node, PhpClass } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import { isThis } from '../php/walk.ts';
import { plural, snake } from '../php/words.ts';
import { primaryKeyOf, tableOf } from './table-name.ts';

export const RELATION = /^(belongsTo(Many)?|has(One|Many)(Through)?|morph(One|Many|To|ToMany)|morphedByMany)$/;

export const isToMany = ({ kind }: Pick<Relation, 'kind'>): boolean => kind.includes('Many');

export function relationsOf(evaluator: Evaluator, model: PhpClass): Relation[] {
  const methods = new Map<string, Fn>();
  for (const { declaration } of evaluator.codebase.lineage(model)) {
    for (const [name, method] of declaration.methods) if (!methods.has(name)) methods.set(name, method);
  }
  const relations: Relation[] = [];
  for (const method of methods.values()) {
    if (!returnsOwnCall(method.body) || method.parameters.some((parameter) => !parameter.default)) continue;
    const result = evaluator.results(new Instance(model), method.name)?.at(-1);
    const [first, ...chained] = result instanceof Opaque ? result.calls : [];
    if (!first || !RELATION.test(first.name) || chained.some(({ name }) => RUNS_THE_QUERY.test(name))) continue;
    const kind = chained.some(({ name }) => name === 'one') ? first.name.replace('Many', 'One') : first.name;
    const { name, file, line } = method;
    relations.push({ name, kind, ...keysOf(evaluator, model, name, first), file, line });
  }
  return relations;
}

const RUNS_THE_QUERY =
  /^(get|first\w*|find\w*|count|sum|m(in|ax)|avg|exists|doesntExist|pluck|value|\w*[pP]aginate|create\w*|update\w*|delete|save\w*|sync\w*|attach|detach)$/;

/** Whether it ends by returning a chain of calls on `$this`, or a variable that may hold one. */
function returnsOwnCall(body: Node | undefined): boolean {
  const last = body?.kind === 'block' ? body.body.at(-1) : undefined;
  let node = last?.kind === 'return' ? last.value : undefined;
  if (node?.kind !== 'call') return node?.kind === 'variable' && !isThis(node);
  while (node?.kind === 'call') node = node.receiver;
  return node?.kind === 'variable';
}

function keysOf(evaluator: Evaluator, owner: PhpClass, name: string, call: Invocation): Partial<Relation> {
  const text = (position: number, parameter: string) => textOf(argumentOf(call, position, parameter));
  if (call.name === 'morphTo') return { foreignKey: text(2, 'id') ?? `${text(0, 'name') ?? snake(name)}_id` };
  const model = text(0, 'related')?.replace(/^\\/, '');
  const ownKey = `${snake(shortName(owner.name))}_${primaryKeyOf(evaluator, owner)}`;
  const tableNamed = (given: string | undefined) => {
    const pivot = given?.includes('\\') ? evaluator.codebase.find(given) : undefined;
    return pivot ? tableOf(evaluator, pivot) : given;
  };
  switch (call.name) {
    case 'belongsTo': {
      const key = primaryKeyOf(evaluator, model ? evaluator.codebase.find(model) : undefined);
      return { model, foreignKey: text(1, 'foreignKey') ?? `${snake(name)}_${key}` };
    }
    case 'hasOne':
    case 'hasMany':
      return { model, foreignKey: text(1, 'foreignKey') ?? ownKey };
    case 'morphOne':
    case 'morphMany':
      return { model, foreignKey: text(3, 'id') ?? `${text(1, 'name')}_id` };
    case 'belongsToMany': {
      const conventional =
        model &&
        [owner.name, model]
          .map((each) => snake(shortName(each)))
          .sort()
          .join('_');
      return {
        model,
        through: tableNamed(text(1, 'table')) ?? conventional,
        foreignKey: text(2, 'foreignPivotKey') ?? ownKey,
      };
    }
    case 'morphToMany':
    case 'morphedByMany':
      return { model, through: tableNamed(text(2, 'table')) ?? plural(text(1, 'name') ?? '') };
    default:
      return { model, through: tableNamed(text(1, 'through')) };
  }
}
