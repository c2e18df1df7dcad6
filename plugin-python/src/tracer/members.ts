import { addTo } from '../index-by.ts';
import { inputFields } from '../inputs/fields.ts';
import { inputKindOf } from '../inputs/input.ts';
import { metaModelOf } from '../inputs/model-forms.ts';
import { memoize } from '../memoize.ts';
import { attribute } from '../resolve/attributes.ts';
import { inherited, isDecorated, isProperty, libraryName, methodOf, projectLineage } from '../resolve/classes.ts';
import { type Class, type Func, shortName, type Value } from '../resolve/values.ts';
import { type Entity, fieldOf, type Schema } from '../schema/entity.ts';
import type { Statement } from '../syntax/nodes.ts';
import { conventionalAttribute, heldModelOf, managersOf } from './conventions.ts';
import {
  either,
  entityIn,
  FOREIGN,
  type Instance,
  isEither,
  isVague,
  oneOf,
  rowOf,
  rowsOf,
  type Shape,
  type Site,
  UNKNOWN_SHAPE,
} from './shapes.ts';
import type { Walk } from './walk.ts';

const OF_QUERIES =
  /^a?(get\w*|filter\w*|exclude|all|first|last|one\w*|count|exists|create\w*|update\w*|delete|save|add|remove|append|clear|set|items|values|order\w*|group\w*|join|options|limit|paginate|page|total|latest|\w+_related)$/;
const DEFAULT_MANAGERS = /^(objects|query|_default_manager|_base_manager)$/;

/** The shape of `owner.name`. `after` is the class that `super()` skips. */
export function memberOf(owner: Shape, name: string, site: Site, walk: Walk, after?: Class): Shape {
  const { tracer } = walk;
  const member: Shape = { kind: 'member', of: owner, name };
  // Which table's column it is may depend on a test that was not followed, so that stays a `maybe`.
  const isColumn = (one: Shape) => one.kind === 'row' && one.entity.fields.has(name) && !one.entity.links.has(name);
  if (isEither(owner) && !owner.options.some(isColumn)) {
    const members = owner.options.map((one) => memberOf(one, name, site, walk, after));
    return members.some(({ kind }) => kind === 'member' || kind === 'function') ? either(members) : oneOf(members);
  }
  if (owner.kind === 'unknown' || owner.kind === 'member') {
    walk.use(undefined, name, 'read', site);
    const entities = entitiesBehind(tracer.schema).get(name);
    if (entities && (owner.kind === 'unknown' || isUntyped(owner.of))) walk.trace.untyped.push({ site, entities });
    return member;
  }
  // What a form's choice gives is a row.
  if (owner.kind === 'input' && /^(form|serializer)$/.test(inputKindOf(owner.cls) ?? '')) {
    const link = metaModelOf(owner.cls, tracer.schema)?.links.get(owner.name);
    if (link?.target && !link.many) return memberOf(rowOf(link.target), name, site, walk);
    walk.use(undefined, name, 'read', site);
  } else if (owner.kind === 'value' && mayBeRow(owner.value)) walk.use(undefined, name, 'read', site);
  else walk.dismiss(name, site);
  switch (owner.kind) {
    case 'row':
      if (name === '__class__') return { kind: 'model', entity: owner.entity };
      return (
        rowMember(owner.entity, name, site, walk) ?? defined(owner, owner.entity.source, name, walk, after) ?? member
      );
    case 'model':
      return modelMember(owner, name, site, walk, after) ?? member;
    case 'rows': {
      const func = after ? undefined : managersOf(owner.entity).flatMap((manager) => methodOf(manager, name) ?? [])[0];
      if (name === 'model') return { kind: 'model', entity: owner.entity };
      // A formset is held as its rows.
      if (/^((extra_|deleted_)?forms|(new|deleted)_objects)$/.test(name)) return owner;
      if (func) return { kind: 'function', func, self: owner };
      // What only a row has shows that a result was taken for several, such as that of a library's query method.
      const { source, links } = owner.entity;
      const isOfRow = links.has(name) || (source?.kind === 'class' && methodOf(source, name));
      return isOfRow && !OF_QUERIES.test(name) ? memberOf(rowOf(owner.entity), name, site, walk) : member;
    }
    case 'instance':
      return instanceMember(owner, name, walk, after) ?? member;
    case 'column': {
      const through = name === 'through' ? owner.entity.links.get(owner.name)?.through : undefined;
      const entity = through ? tracer.schema.first.table.get(through) : undefined;
      return entity ? { kind: 'model', entity } : member;
    }
    case 'input':
      return name === 'data' ? owner : member;
    case 'value':
      if (owner.value.kind === 'class') return defined(owner, owner.value, name, walk, after) ?? member;
      return leftOn(owner.value, name, walk) ?? tracer.shapeOf(attribute(owner.value, name, tracer.resolver));
    default:
      return member;
  }
}

/** The function that fetched the row is no callee, so its table counts here. */
function leftOn(holder: Value, name: string, { tracer, trace }: Walk): Shape | undefined {
  const shape = holder.kind === 'module' ? undefined : tracer.globals.get(holder, name);
  const entity = entityIn(shape);
  if (entity) trace.entities.add(entity);
  return shape;
}

const isUntyped = (shape: Shape): boolean =>
  shape.kind === 'unknown' || (shape.kind === 'member' && isUntyped(shape.of));

/** A proxy, or what a library hangs on the request or the app, as in `request.tenant`. */
export const mayBeRow = (value: Value): boolean =>
  /\bLocalProxy\b|\.current_user$|^(flask|quart)\.(request|current_app)\.(?!(form|args|files|headers|config|url\w*|user_agent)$)\w+$/.test(
    libraryName(value),
  );

/** Dictionaries, strings and files have these too. */
const COMMON_METHOD =
  /^(get|keys|items|values|update|copy|count|save|delete|add|remove|read|write|close|format|__\w+)$/;

/** By name: the model at the other end of each relation, and the model that has each method. */
const entitiesBehind = memoize(({ entities }: Schema): Map<string, Entity[]> => {
  const behind = new Map<string, Entity[]>();
  for (const entity of entities) {
    for (const [name, { target, many }] of entity.links)
      if (target?.source && many && !COMMON_METHOD.test(name)) addTo(behind, name, target);
    for (const { scope } of entity.source?.kind === 'class' ? projectLineage(entity.source) : []) {
      for (const [name, value] of scope.names)
        if (typeof value !== 'function' && value.kind === 'function' && !isProperty(value) && !COMMON_METHOD.test(name))
          addTo(behind, name, entity);
    }
  }
  return behind;
});

function rowMember(entity: Entity, name: string, site: Site, walk: Walk): Shape | undefined {
  const link = entity.links.get(name);
  walk.use(entity, name, 'read', site);
  if (link?.many && link.target) walk.trace.entities.add(link.target);
  if (link?.through) walk.trace.tables.add(link.through);
  if (link?.many && link.target) return { kind: 'rows', entity: link.target, link };
  if (link) return link.many ? undefined : rowOf(link.target);
  const field = fieldOf(entity, name);
  // A form that Django builds is held as its row.
  if (!field) return name === 'instance' && entity.label ? rowOf(entity) : undefined;
  return entity.label && /File|Image/.test(field.kind) ? { kind: 'foreign', fileOf: entity } : FOREIGN;
}

function modelMember(
  owner: Shape & { entity: Entity },
  name: string,
  site: Site,
  walk: Walk,
  after?: Class,
): Shape | undefined {
  const { entity } = owner;
  const { source } = entity;
  if (name === '__table__' || name === 'c' || (source?.kind === 'made' && name === 'columns')) return owner;
  const declared = source?.kind === 'class' ? inherited(source, name) : undefined;
  const link = entity.links.get(name);
  if (entity.fields.has(name) || link) {
    walk.use(entity, name, 'read', site);
    walk.trace.entities.add(entity);
    return { kind: 'column', entity, name };
  }
  if (
    DEFAULT_MANAGERS.test(name) ||
    (declared?.kind === 'made' && /Manager|as_manager|from_queryset/.test(shortName(declared)))
  ) {
    walk.trace.entities.add(entity);
    return rowsOf(entity);
  }
  return defined(owner, source, name, walk, after);
}

/** A method, a property or a class attribute that the project wrote. */
function defined(self: Shape, cls: Entity['source'], name: string, walk: Walk, after?: Class): Shape | undefined {
  const { tracer } = walk;
  const value = cls?.kind === 'class' ? inherited(cls, name, after) : undefined;
  if (value?.kind !== 'function' || cls?.kind !== 'class') return value && tracer.shapeOf(value);
  const isOnClass = self.kind === 'value' || self.kind === 'model';
  const isOrdinary = !isDecorated(value, /^(staticmethod|classmethod)$/);
  if (isOrdinary && isOnClass) return { kind: 'function', func: value };
  const bound = isOrdinary ? self : tracer.selfFor(value, cls);
  if (!isProperty(value)) return { kind: 'function', func: value, self: bound };
  const trace = tracer.trace(value, bound);
  walk.trace.calls.add(trace);
  return trace.returns;
}

function instanceMember(owner: Instance, name: string, walk: Walk, after?: Class): Shape | undefined {
  const { tracer } = walk;
  const { cls, attributes } = owner;
  const conventional = conventionalAttribute(cls, name, tracer);
  if (conventional) return conventional;
  if (inputKindOf(cls)) {
    const field = inputFields(cls, tracer.schema).find((one) => one.attribute === name);
    if (field && !field.nested) return { kind: 'input', cls, name };
  }
  if (methodOf(cls, name)) return defined(owner, cls, name, walk, after);
  const setter = attributes.has(name) ? undefined : settersOf(cls).get(name);
  if (setter) tracer.trace(setter, owner);
  const holder = projectLineage(cls).find(({ scope }) => scope.declarations.get(name)?.annotation);
  const hint = holder?.scope.declarations.get(name)?.annotation;
  const shapes = [
    attributes.get(name),
    hint && tracer.shapeOfHint(hint, holder.scope),
    defined(owner, cls, name, walk, after),
  ].filter((shape) => shape !== undefined);
  // A generic repository often finds its model among its class's parameters.
  const held =
    /^_?(model|entity)(_?(class|cls|type))?$/i.test(name) &&
    !shapes.some(({ kind }) => kind === 'model') &&
    heldModelOf(cls, tracer);
  if (held) return { kind: 'model', entity: held };
  if (shapes.length === 0) return undefined;
  // `invoice = None` in a class body says nothing about what is stored there later.
  return (
    shapes.find((shape) => !isVague(shape) || isEither(shape)) ??
    (hint ? tracer.shapeOfHint(hint, holder.scope) : (attributes.get(name) ?? UNKNOWN_SHAPE))
  );
}

/** For each `self.name = …`, the first method that has one. */
const settersOf = memoize((cls: Class): Map<string, Func> => {
  const setters = new Map<string, Func>();
  const visit = (body: Statement[], func: Func): void => {
    for (const node of body) {
      if (node.kind === 'if') visit(node.otherwise, func);
      if (node.kind === 'if' || node.kind === 'try' || node.kind === 'for') visit(node.body, func);
      for (const target of node.kind === 'assign' ? node.targets : []) {
        const isOnSelf = target.kind === 'attribute' && target.object.kind === 'name' && target.object.name === 'self';
        if (isOnSelf && !setters.has(target.name)) setters.set(target.name, func);
      }
    }
  };
  for (const { scope } of projectLineage(cls)) {
    for (const value of scope.names.values())
      if (typeof value !== 'function' && value.kind === 'function') visit(value.node.body, value);
  }

  return setters;
});
