import type { Column } from 'webscope/plugin';
import { type Annotation, readAnnotation } from '../resolve/annotations.ts';
import { attribute } from '../resolve/attributes.ts';
import { type Declared, declaredIn, inherited, isA, isDecorated, projectLineage } from '../resolve/classes.ts';
import { evaluateIn } from '../resolve/expressions.ts';
import type { Resolver } from '../resolve/resolver.ts';
import {
  argument,
  type Class,
  isAbsent,
  itemsOf,
  locationOf,
  type Made,
  scalarOf,
  shortName,
  textOf,
  textsOf,
  type Value,
} from '../resolve/values.ts';
import { type Entity, type Field, register, type Schema } from './entity.ts';
import { isColumnCall, type ReadColumn, readColumn } from './sqlalchemy-columns.ts';
import { addLink, type PendingLink } from './sqlalchemy-relations.ts';

const FLASK_MODEL = /^flask_sqlalchemy\b.*\.Model$/;
const DECLARATIVE = /^(flask_)?sqlalchemy\b.*\.(Model|DeclarativeBase\w*|declarative_base|generate_base)$/;
export const SQLMODEL = /^sqlmodel\b.*\.SQLModel$/;

export function addSqlAlchemyModels(resolver: Resolver, schema: Schema): void {
  const first = schema.entities.length;
  for (const call of resolver.made.filter((made) => isA(made, /^((flask_)?sqlalchemy|sqlmodel)\b.*\.Table$/))) {
    const table = textOf(call.args[0]);
    if (!table) schema.gaps.push({ ...locationOf(call), reason: "this table's name could not be resolved" });
    if (!table) continue;
    const entity = addEntity(schema, call, table, table);
    for (const column of call.args.filter(isColumnCall))
      addField(entity, undefined, readColumn('', column, undefined, locationOf(column)), column);
    addConstraints(entity, call.args);
  }
  const pending: PendingLink[] = [];
  for (const cls of resolver.classes.filter(isMapped)) readClass(cls, schema, pending);
  const entities = schema.entities.slice(first);
  const byTable = new Map(entities.filter(({ sharesTable }) => !sharesTable).map((entity) => [entity.table, entity]));
  const fields = entities.flatMap((entity) => [...entity.fields.values()]);
  for (const { column, call } of fields) {
    column.references ??= referenceByAttribute(call, fields);
    // A foreign key with no type of its own has that of its target.
    const { table = '', column: key = '' } = column.references ?? {};
    const target = column.type === 'other' ? byTable.get(table)?.fields.get(key)?.column : undefined;
    if (target) Object.assign(column, { type: target.type, declaredType: target.declaredType, length: target.length });
  }
  for (const link of pending) addLink(link, schema);
  schema.user ??= entities.find(
    ({ source }) => isA(source, /^flask_(login|security)\b.*UserMixin$/) && source?.kind === 'class',
  );
}

/** `ForeignKey(User.id)`, where a string is more usual. */
function referenceByAttribute(call: Made | undefined, fields: Field[]): Column['references'] {
  const key = call?.args.find((value): value is Made => value.kind === 'made' && shortName(value) === 'ForeignKey');
  const [only, another] = key ? new Set(fields.filter((field) => field.call && field.call === key.args[0])) : [];
  const onDelete = textOf(key?.kwargs.get('ondelete'))?.toLowerCase();
  return only && !another ? { table: only.table, column: only.column.name, onDelete } : undefined;
}

function isMapped(cls: Class): boolean {
  if (isA(cls, SQLMODEL)) return scalarOf(cls.keywords.get('table')) === true;
  const isRoot = cls.bases.some((base) => base.kind === 'library' && /DeclarativeBase/.test(base.name));
  const hasDeclarativeBase =
    isA(cls, DECLARATIVE) ||
    projectLineage(cls)
      .slice(1)
      .some(({ decorators }) => decorators.some((one) => shortName(one) === 'as_declarative'));
  return hasDeclarativeBase && !isRoot && scalarOf(cls.scope.own('__abstract__')) !== true;
}

function addEntity(schema: Schema, source: Class | Made, name: string, table: string): Entity {
  const entity: Entity = {
    ...locationOf(source),
    name,
    table,
    source,
    fields: new Map(),
    links: new Map(),
    indexes: [],
  };
  register(schema, entity);
  schema.bySource.set(source, entity);
  return entity;
}

function readClass(cls: Class, schema: Schema, pending: PendingLink[]): void {
  const { resolver } = cls.scope;
  const name = resolver.fullName(cls);
  const explicit = inherited(cls, '__table__');
  const core = explicit && schema.bySource.get(explicit);
  if (core) {
    Object.assign(addEntity(schema, cls, name, core.table), {
      fields: core.fields,
      indexes: core.indexes,
      sharesTable: true,
    });
    return;
  }
  const parent = projectLineage(cls).flatMap((base) => schema.bySource.get(base) ?? [])[0];
  const parentLineage = parent?.source?.kind === 'class' ? parent.source.lineage : [];
  const members = declaredIn(projectLineage(cls).filter((base) => !parentLineage.includes(base))).map((declared) => {
    const { value, statement, owner } = declared;
    const isComputed = value?.kind === 'function' && isDecorated(value, /^declared_attr$/);
    const hint = statement?.annotation && readAnnotation(statement.annotation, owner.scope);
    return { declared, hint, value: isComputed ? attribute(cls, declared.name, resolver) : value };
  });
  const columns = members.flatMap(({ declared, value, hint }) => {
    const read = readMember(cls, declared, value, hint);
    return read ? [{ name: declared.name, read, call: value?.kind === 'made' ? value : undefined }] : [];
  });
  const resolved = tableName(
    cls,
    parent,
    columns.some(({ read }) => read.primary),
  );
  if (!resolved && columns.length > 0)
    schema.gaps.push({ ...locationOf(cls), reason: `the name of ${cls.name}'s table could not be resolved` });
  // The name before a base class changed it still tells a reader which table is meant.
  const written = cls.scope.declarations.get('__tablename__')?.value;
  const table = resolved ?? (written?.kind === 'literal' ? String(written.value) : undefined);
  if (!table) return;
  const entity = addEntity(schema, cls, name, table);
  if (parent) Object.assign(entity, { parent, fields: new Map(parent.fields), sharesTable: table === parent.table });
  for (const { name: field, read, call } of columns) addField(entity, field, read, call);
  if (inherited(cls, '__table_args__')) addConstraints(entity, itemsOf(attribute(cls, '__table_args__', resolver)));
  for (const { declared, value, hint } of members) {
    if (value?.kind === 'made' && /^relationship$/i.test(shortName(value)))
      pending.push({ entity, declared, call: value, hint });
  }
}

function readMember(
  cls: Class,
  declared: Declared,
  value: Value | undefined,
  hint: Annotation | undefined,
): ReadColumn | undefined {
  const { name } = declared;
  const location = locationOf(declared);
  const isMappedHint = hint?.outer === 'Mapped';
  const inner =
    value?.kind === 'made'
      ? shortName(value) === 'deferred'
        ? value.args[0]
        : value.kwargs.get('sa_column')
      : undefined;
  const template = hint?.metadata.find(isColumnCall);
  const call = [value, inner].find(isColumnCall);
  if (call || (isMappedHint && !value)) {
    const merged = {
      args: [...(call?.args ?? []), ...(template?.args ?? [])],
      kwargs: new Map([...(template?.kwargs ?? []), ...(call?.kwargs ?? [])]),
    };
    const mapped = isMappedHint ? mappedType(cls, hint) : undefined;
    // It comes last, so a type that the column names itself wins.
    if (mapped) merged.args.push(mapped);
    return readColumn(name, merged, isMappedHint && shortName(call) !== 'Column' ? hint : undefined, location);
  }
  if (
    !hint ||
    !isA(cls, SQLMODEL) ||
    hint.outer === 'ClassVar' ||
    name.startsWith('_') ||
    shortName(value) === 'Relationship'
  )
    return undefined;
  const field = [value, ...hint.metadata].find(
    (one): one is Made => one?.kind === 'made' && shortName(one) === 'Field',
  );
  return readColumn(
    name,
    { args: [], kwargs: field?.kwargs ?? new Map(value ? [['default', value]] : []) },
    hint,
    location,
  );
}

/** What the base class's `type_annotation_map` makes of a hint. */
function mappedType(cls: Class, { layers }: Annotation): Value | undefined {
  for (const { scope } of projectLineage(cls)) {
    const registry = scope.declarations.get('registry')?.value;
    const given =
      registry?.kind === 'call' ? registry.args.find(({ name }) => name === 'type_annotation_map') : undefined;
    const map = (scope.declarations.get('type_annotation_map') ?? given)?.value;
    if (map?.kind !== 'dict') continue;
    const entries = map.entries.map(({ key, value }) => ({ hint: key && evaluateIn(key, scope), value }));
    for (const layer of layers) {
      const isSame = (hint?: Value) =>
        hint === layer || (hint?.kind === 'library' && layer.kind === 'library' && hint.name === layer.name);
      const found = entries.find(({ hint }) => isSame(hint));
      if (found) return evaluateIn(found.value, scope);
    }
  }
  return undefined;
}

function tableName(cls: Class, parent: Entity | undefined, hasOwnKey: boolean): string | undefined {
  const declared = inherited(cls, '__tablename__');
  if (declared && (!parent || declared.kind === 'function' || cls.scope.own('__tablename__'))) {
    const name = attribute(cls, '__tablename__', cls.scope.resolver);
    return isAbsent(name) ? parent?.table : textOf(name);
  }
  if (isA(cls, SQLMODEL)) return cls.name.toLowerCase();
  // For type checkers, models often extend the `model_class` that `db.Model` is made from.
  const isOnModelClass = () =>
    cls.scope.resolver.made.some(({ kwargs }) => cls.lineage.some((base) => base === kwargs.get('model_class')));
  if (!(isA(cls, FLASK_MODEL) || isOnModelClass()) || (parent && !hasOwnKey)) return parent?.table;
  return cls.name
    .replace(/(?<=[a-z0-9])[A-Z]|(?!^)[A-Z](?=[a-z])/g, '_$&')
    .toLowerCase()
    .replace(/^_+/, '');
}

function addField(
  entity: Entity,
  attributeName: string | undefined,
  { column, primary, unique, indexed }: ReadColumn,
  call?: Made,
): void {
  const name = attributeName ?? column.name;
  entity.fields.set(name, { name, table: entity.table, column, kind: column.declaredType, call });
  const key = primary ? entity.indexes.find((index) => index.primary) : undefined;
  if (key) key.columns.push(column.name);
  else if (primary || unique || indexed)
    entity.indexes.push({
      ...locationOf(column),
      columns: [column.name],
      unique: primary || unique,
      primary: primary || undefined,
    });
}

function addConstraints(entity: Entity, values: Value[]): void {
  for (const call of values.filter((value) => value.kind === 'made')) {
    const kind = shortName(call);
    if (kind === 'ForeignKeyConstraint') addCompositeKey(entity, call);
    if (!['UniqueConstraint', 'PrimaryKeyConstraint', 'Index'].includes(kind)) continue;
    const columns = call.args.slice(kind === 'Index' ? 1 : 0).flatMap((column) => textOf(column) ?? []);
    for (const { column } of kind === 'PrimaryKeyConstraint' ? entity.fields.values() : [])
      if (columns.includes(column.name)) column.nullable = false;
    const unique = kind !== 'Index' || scalarOf(call.kwargs.get('unique')) === true;
    if (columns.length > 0)
      entity.indexes.push({
        ...locationOf(call),
        columns,
        unique,
        primary: kind === 'PrimaryKeyConstraint' || undefined,
      });
  }
}

function addCompositeKey({ fields }: Entity, call: Made): void {
  const [own = [], targets = []] = [argument(call, 'columns', 0), argument(call, 'refcolumns', 1)].map(textsOf);
  const onDelete = textOf(call.kwargs.get('ondelete'))?.toLowerCase();
  for (const { column } of fields.values()) {
    const [table, key] = targets[own.indexOf(column.name)]?.split('.').slice(-2) ?? [];
    if (table && key) column.references = { table, column: key, onDelete };
  }
}
