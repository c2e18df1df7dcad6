import type { Location, Relation } from 'webscope/plugin';
import { isToMany } from '../models/relations.ts';
import type { PhpClass } from '../php/ast.ts';
import { inMethodName } from '../php/words.ts';
import type { Mention } from '../tracer/column-log.ts';
import { isPlain } from '../tracer/constants.ts';
import { fieldOf } from '../tracer/data.ts';
import { askLibraries } from '../tracer/framework.ts';
import { asTested, type Scope } from '../tracer/scope.ts';
import { FOREIGN, type Instance, listOf, type Shape } from '../tracer/shapes.ts';
import { remember, type Tracer } from '../tracer/tracer.ts';
import { visit } from '../tracer/visit.ts';
import { writeColumn } from './columns.ts';
import type { Knowledge } from './knowledge.ts';
import { instanceOf, isRequest, isResource, refine, shapeOfType } from './types.ts';

export function readProperty(tracer: Tracer, scope: Scope, object: Shape, name: string, at: Location): Shape {
  const { knowledge, log } = tracer;
  if (!name) return undefined;
  switch (object?.kind) {
    case 'instance':
      return readOwnProperty(tracer, scope, object, name, at);
    case 'class': {
      const found = knowledge.codebase.find(object.name);
      return found && declaredProperty(tracer, scope, found, name);
    }
    case 'row':
      log.use(scope, at, object.tables, name, 'read');
      return undefined;
    case 'input':
      // What a browser sends has no properties, so this is a value that middleware put there.
      if (object.path && isArrow(at)) return readProperty(tracer, scope, undefined, name, at);
      log.dismiss(at, name);
      return fieldOf(object, name);
    case 'data':
      return object.entries.get(name)?.shape;
    case 'foreign':
    case 'text':
    case 'null':
      // A package's model, or a value that was merged with an unknown one.
      if (object.kind === 'foreign' && object.class && !object.class.includes('\\Models\\')) log.dismiss(at, name);
      else log.suspect(scope, at, name);
      return undefined;
    default:
      log.suspect(scope, at, name);
      if (!object) noteUntyped(tracer, scope, name, 'property', at);
      // `$invoices->each->delete()`
      return object?.kind === 'list' && /^(each|map|filter|reject|sum)$/.test(name) ? object.of : undefined;
  }
}

const isArrow = ({ node }: Mention): boolean => node !== undefined && 'kind' in node && node.kind === 'property';

/** Notes the models that a member of a value of unknown class would lead to, were that value a record. */
export function noteUntyped(
  { knowledge }: Tracer,
  scope: Scope,
  name: string,
  as: 'call' | 'property',
  at: Location,
): void {
  const models = knowledge.modelsBehind(name, as);
  if (models.length > 0) scope.trace.untyped.push({ file: at.file, line: at.line, models });
}

function readOwnProperty(tracer: Tracer, scope: Scope, object: Instance, name: string, at: Location): Shape {
  const { knowledge, log } = tracer;
  const found = knowledge.codebase.find(object.class);
  const isModel = knowledge.model(object.class) !== undefined;
  // Also where the model declares `$attributes`, for its defaults.
  if (isModel && (name === 'attributes' || name === 'original')) return object;
  if (object.state?.has(name) || (found && knowledge.codebase.property(found, name))) {
    log.dismiss(at, name);
    return object.state?.get(name) ?? (found && declaredProperty(tracer, scope, found, name));
  }
  if (found && isModel) return readAttribute(tracer, scope, object, found, name, at);
  const played = askLibraries(tracer, (library) =>
    library.read?.({ tracer, scope, at, name, args: [], nodes: [] }, object),
  );
  if (played) {
    log.dismiss(at, name);
    return played.result;
  }
  if (isRequest(knowledge, object.class)) {
    log.dismiss(at, name);
    tracer.fieldsRead.push(name);
    return { kind: 'input', path: name };
  }
  if (found && isResource(knowledge, found)) {
    const wrapped = object.wraps ?? shapeOfType(knowledge, found.documented.get(''), found);
    return name === 'resource' || name === 'collection' ? wrapped : readProperty(tracer, scope, wrapped, name, at);
  }
  if (found?.kind === 'class') log.dismiss(at, name);
  else log.suspect(scope, at, name);
  // A constructor may set a property that the class never declares.
  return found && (documentedProperty(tracer, found, name) ?? injected(tracer, found, name));
}

function readAttribute(
  tracer: Tracer,
  scope: Scope,
  record: Instance,
  model: PhpClass,
  name: string,
  at: Location,
): Shape {
  const { knowledge, log } = tracer;
  const { codebase } = knowledge;
  if (name === 'pivot') return { kind: 'row', tables: record.wraps?.kind === 'row' ? record.wraps.tables : [] };
  const tables = tablesOfRecord(knowledge, record);
  const relation = knowledge.relation(model.name, name);
  const isColumn = tables.some((table) => knowledge.columnsOf(table)?.has(name));
  if (relation && !isColumn) {
    log.dismiss(at, name);
    return relatedShape(tracer, scope, relation) ?? documentedProperty(tracer, model, name);
  }
  log.use(scope, at, tables, name, 'read');
  const getter = codebase.method(model, `get${inMethodName(name)}Attribute`);
  if (getter) return tracer.call(scope, getter, record, [undefined]);
  const attribute = codebase.method(model, inMethodName(name));
  if (attribute?.declaration.returns?.name.endsWith('\\Attribute')) return tracer.call(scope, attribute, record, []);
  return isColumn ? FOREIGN : documentedProperty(tracer, model, name);
}

function relatedShape({ knowledge }: Tracer, scope: Scope, relation: Relation): Shape {
  const related = relation.model ? instanceOf(knowledge, relation.model) : undefined;
  if (related?.kind !== 'instance') return undefined;
  scope.trace.models.push(related.class);
  if (relation.through) related.wraps = { kind: 'row', tables: [relation.through] };
  return isToMany(relation) ? listOf(related) : related;
}

function documentedProperty({ knowledge }: Tracer, owner: PhpClass, name: string): Shape {
  return shapeOfType(
    knowledge,
    knowledge.codebase.member(owner, ({ documented }) => documented.get(name))?.declaration,
    owner,
  );
}

function declaredProperty(tracer: Tracer, scope: Scope, found: PhpClass, name: string): Shape {
  const { knowledge } = tracer;
  const property = knowledge.codebase.property(found, name);
  if (!property) return undefined;
  const { declaration, owner } = property;
  const { type, value } = declaration;
  const isConstant = value && (isPlain(value) || value.kind === 'classConstant');
  const declaring = knowledge.codebase
    .lineage(found)
    .find((each) => each.declaration.properties.has(name))?.declaration;
  const initial = isConstant
    ? visit(tracer, value, { ...scope, file: (declaring ?? owner).file, self: owner })
    : undefined;
  const isEmpty = initial?.kind === 'null' || (initial?.kind === 'data' && initial.entries.size === 0);
  return refine(
    knowledge,
    isEmpty ? injected(tracer, found, name) : (initial ?? injected(tracer, found, name)),
    shapeOfType(knowledge, type, owner),
  );
}

/** What the constructor leaves in a property when the container calls it. */
function injected(tracer: Tracer, found: PhpClass, name: string): Shape {
  const method = tracer.knowledge.codebase.method(found, '__construct');
  return method && tracer.trace(method, { kind: 'instance', class: found.name }, []).state?.get(name);
}

export function writeProperty(
  tracer: Tracer,
  scope: Scope,
  object: Shape,
  name: string,
  value: Shape,
  at: Location,
): void {
  const { knowledge, log } = tracer;
  if (!name) return;
  if (object?.kind !== 'instance') {
    if (object?.kind === 'class' || (object?.kind === 'foreign' && object.class)) log.dismiss(at, name);
    else log.suspect(scope, at, name);
    return;
  }
  const found = knowledge.codebase.find(object.class);
  const property = found && knowledge.codebase.property(found, name);
  if (knowledge.model(object.class) && !property) {
    const tables = tablesOfRecord(knowledge, object);
    writeColumn({ tracer, scope, at }, { tables, model: object.class }, name, value);
    if (value?.kind !== 'input' || asTested(scope, value).defaulted)
      for (const table of tables)
        scope.trace.overwritten.push({ table, column: name, isDefault: value?.kind === 'input' });
    return;
  }
  log.dismiss(at, name);
  if (object === scope.this) remember(object, name, value, shapeOfType(knowledge, property?.declaration.type, found));
}

export const tablesOfRecord = (knowledge: Knowledge, record: Instance): string[] =>
  [record.class, ...(record.others ?? [])].flatMap((model) => knowledge.tablesOf(model));
