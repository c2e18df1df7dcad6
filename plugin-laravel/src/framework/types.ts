import type { PhpClass, TypeName } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import type { Types } from '../tracer/framework.ts';
import { FOREIGN, type Instance, listOf, type Query, type Shape } from '../tracer/shapes.ts';
import type { Knowledge } from './knowledge.ts';

export const REQUEST = 'Illuminate\\Http\\Request';
export const RESPONSE = 'Illuminate\\Http\\Response';
const LIST = /^array$|(Collection|Paginator|Enumerable)$/;
const QUERY = /^Illuminate\\.*(Builder|Relations\\(?!\w*Pivot)\w+|JoinClause)$/;
const SAYS_NOTHING = /^(stdClass|Closure|Illuminate\\.*\\(Model|Authenticatable|User|\w*Pivot|Factory|View))$/;

export const typesOf = (knowledge: Knowledge): Types => ({
  shapeOfType: (type, own) => shapeOfType(knowledge, type, own),
  refine: (traced, declared) => refine(knowledge, traced, declared),
  withTypeArgument,
});

export const queryOf = (knowledge: Knowledge, model: string | undefined): Query => ({
  kind: 'query',
  model,
  tables: model ? knowledge.tablesOf(model) : [],
  joined: new Map(),
});

export function instanceOf(knowledge: Knowledge, name: string): Shape {
  const { target: bound = name, varies } = knowledge.container(name);
  if (bound === REQUEST || bound.endsWith('\\Http\\FormRequest')) return { kind: 'instance', class: REQUEST };
  const found = knowledge.codebase.find(bound);
  if (found && isBuilder(knowledge, found)) return queryOf(knowledge, knowledge.modelOfBuilder(found.name));
  if (found && varies) return { kind: 'instance', class: found.name, variesFor: name };
  if (found) return found.kind === 'enum' ? FOREIGN : { kind: 'instance', class: found.name };
  return SAYS_NOTHING.test(bound) || knowledge.codebase.autoloader.owns(bound)
    ? undefined
    : { kind: 'foreign', class: bound };
}

export function shapeOfType(knowledge: Knowledge, type: TypeName | undefined, own: PhpClass | undefined): Shape {
  if (!type) return undefined;
  const resolve = (name: string | undefined) => (name === 'self' || name === 'static' ? own?.name : name);
  const [name, of] = [resolve(type.name), resolve(type.of)];
  if (name === undefined) return undefined;
  if (name === 'scalar') return FOREIGN;
  if (QUERY.test(name)) return queryOf(knowledge, knowledge.model(of)?.name);
  if (!knowledge.model(name) && LIST.test(shortName(name))) {
    const element = of === undefined || of === 'array' ? undefined : instanceOf(knowledge, of);
    return element || name !== 'array' ? listOf(element) : undefined;
  }
  return instanceOf(knowledge, name);
}

/** What was traced, unless the declared type says more. */
export function refine(knowledge: Knowledge, traced: Shape, declared: Shape): Shape {
  if (!declared) return traced;
  if (!traced || (declared.kind !== 'foreign' && (traced.kind === 'null' || traced.kind === 'foreign')))
    return declared;
  if (declared.kind === 'list' && traced.kind === 'list') return listOf(refine(knowledge, traced.of, declared.of));
  if (declared.kind === 'list' && traced.kind === 'data' && traced.entries.size === 0) return declared;
  if (declared.kind === 'query' && traced.kind === 'query') return traced.tables.length > 0 ? traced : declared;
  if (declared.kind !== 'instance') return traced;
  return traced.kind === 'instance' && fits(knowledge, traced, declared.class) ? traced : declared;
}

function fits({ codebase }: Knowledge, instance: Instance, type: string): boolean {
  const found = codebase.find(instance.class);
  if (!found || type === REQUEST || codebase.find(type)?.kind === 'interface') return true;
  return codebase.lineage(found).some(({ declaration }) => declaration.name === type);
}

export function isRequest({ codebase }: Knowledge, className: string): boolean {
  const found = codebase.find(className);
  return className === REQUEST || (found !== undefined && /Request$/.test(codebase.foreignParent(found) ?? ''));
}

export function isResource({ codebase }: Knowledge, found: PhpClass | undefined): boolean {
  return found !== undefined && /\\(Json\w*Resource|ResourceCollection)$/.test(codebase.foreignParent(found) ?? '');
}

export const isBuilder = ({ codebase }: Knowledge, found: PhpClass): boolean =>
  codebase.foreignParent(found)?.endsWith('\\Eloquent\\Builder') ?? false;

/** A generic base class's `Model` and `Collection` are those of the heir that says `@extends Base<User>`. */
function withTypeArgument(
  type: TypeName | undefined,
  owner: PhpClass | undefined,
  heir: PhpClass | undefined,
): TypeName | undefined {
  const argument = owner === heir ? undefined : heir?.typeArgument;
  if (!type || !argument) return type;
  if (shortName(type.name) === 'Model') return { name: argument };
  return /(Collection|Paginator|Builder)$/.test(type.name) ? { name: type.name, of: type.of ?? argument } : type;
}
