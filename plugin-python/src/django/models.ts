import type { Location } from 'webscope/plugin';
import { declaredIn, inherited, isA, projectLineage } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import {
  type Class,
  itemsOf,
  locationOf,
  scalarOf,
  shortName,
  textOf,
  textsOf,
  type Value,
} from '../resolve/values.ts';
import { type ColumnType, integer } from '../schema/column-types.ts';
import { type Entity, fieldOf, primaryKeyOf, register, type Schema } from '../schema/entity.ts';
import { appOf, metaOption } from './apps.ts';
import { columnOf, fieldClassOf, isSet } from './fields.ts';
import { linkModels, type PendingLink } from './relations.ts';
import { declareFields, INHERITED_FIELDS, PACKAGES, shippedModels } from './shipped-models.ts';

const TAGS = /^taggit\b.*TaggableManager$/;
const MODEL =
  /^django\.(db\.models|contrib\.gis\.db\.models)\b.*\.Model$|^django\.contrib\.auth\..*(Abstract(Base)?User|PermissionsMixin)$/;

/** `abstract` and `proxy` are not inherited. */
function ownFlag(cls: Class, name: string): boolean {
  const meta = cls.scope.own('Meta');
  return meta?.kind === 'class' && scalarOf(meta.scope.own(name)) === true;
}

const hasKnownBase = (cls: Class): boolean => isA(cls, MODEL) || INHERITED_FIELDS.some(([bases]) => isA(cls, bases));

/** A class of Django's, or one on a library's abstract model that declares Django's fields. */
const isModel = (cls: Class): boolean =>
  hasKnownBase(cls) ||
  (isA(cls, /Model$|\.models\./) &&
    declaredIn(projectLineage(cls)).some(
      ({ value }) => value?.kind === 'made' && isA(value, /^django\.db\.models\..*(Field|ForeignKey)$/),
    ));

export function addDjangoModels(resolver: Resolver, schema: Schema): void {
  const pending: PendingLink[] = [];
  const entities: Entity[] = [];
  for (const cls of resolver.classes.filter((candidate) => isModel(candidate) && !ownFlag(candidate, 'abstract'))) {
    const parent = projectLineage(cls).flatMap((base) => schema.bySource.get(base) ?? [])[0];
    const name = resolver.fullName(cls);
    const entity =
      parent && ownFlag(cls, 'proxy')
        ? { ...parent, ...locationOf(cls), name, source: cls, sharesTable: true }
        : readModel(cls, name, parent, pending);
    if (!hasKnownBase(cls))
      schema.gaps.push({
        ...locationOf(cls),
        reason: `${cls.name} inherits from a library's model, whose fields are not known`,
      });
    entity.label = `${appOf(cls).label}.${cls.name}`.toLowerCase();
    entities.push(entity);
    schema.bySource.set(cls, entity);
  }
  const userLabel = textOf(resolver.setting('AUTH_USER_MODEL')) ?? 'auth.User';
  const installed = textsOf(resolver.setting('INSTALLED_APPS'));
  const byLabel = new Map(entities.map((entity) => [entity.label ?? '', entity]));
  for (const [name, [table, fields]] of Object.entries(shippedModels(userLabel))) {
    const [app = '', model] = name.split('.');
    const module = PACKAGES[app] ?? `django.contrib.${app}`;
    const isInstalled = installed.some((entry) => `${entry}.`.startsWith(`${module}.`));
    const isUser = name === userLabel && resolver.setting('INSTALLED_APPS') !== undefined;
    if (!isUser && (!isInstalled || name === 'auth.User')) continue;
    const entity: Entity = {
      ...{ file: `${module.replaceAll('.', '/')}/models.py`, line: 1, name: `${module}.models.${model}` },
      ...{ table, label: name.toLowerCase(), fields: new Map(), links: new Map(), indexes: [] },
    };
    addFields(entity, declareFields(fields, entity.file, 1), isInstalled ? pending : []);
    byLabel.set(name.toLowerCase(), entity);
    if (isInstalled) entities.push(entity);
  }
  schema.user = byLabel.get(userLabel.toLowerCase());
  for (const entity of entities) register(schema, entity);
  linkModels(pending, byLabel, schema);
}

function readModel(cls: Class, name: string, parent: Entity | undefined, pending: PendingLink[]): Entity {
  const location = locationOf(cls);
  const hasOwnMeta = !parent || cls.scope.own('Meta');
  const table = (hasOwnMeta && textOf(metaOption(cls, 'db_table'))) || `${appOf(cls).label}_${cls.name.toLowerCase()}`;
  const entity: Entity = { ...location, name, table, source: cls, fields: new Map(), links: new Map(), indexes: [] };
  const parentLineage = parent?.source?.kind === 'class' ? parent.source.lineage : [];
  const declared = declaredIn(projectLineage(cls).filter((base) => !parentLineage.includes(base)));
  const calls = declared.flatMap(({ value }) => (value?.kind === 'made' ? [value] : []));
  const compositeKey = calls.find((call) => shortName(call) === 'CompositePrimaryKey');

  if (parent && !calls.some((call) => isSet(call, 'parent_link'))) {
    const pointer = `${shortName(parent.source).toLowerCase()}_ptr`;
    const key = primaryKeyOf(parent)?.column;
    addKey(entity, pointer, 'OneToOneField', {
      ...(key ?? integer('')),
      name: `${pointer}_id`,
      references: { table: parent.table, column: key?.name ?? 'id' },
    });
  } else if (!parent && !compositeKey && !calls.some((call) => isSet(call, 'primary_key'))) {
    const { config } = appOf(cls);
    const kind =
      textOf((config && inherited(config, 'default_auto_field')) ?? cls.scope.resolver.setting('DEFAULT_AUTO_FIELD'))
        ?.split('.')
        .at(-1) ?? 'AutoField';
    addKey(entity, 'id', kind, integer(kind));
  }
  const ofBases = INHERITED_FIELDS.flatMap(([bases, fields]) =>
    !parent && isA(cls, bases) ? declareFields(fields, cls.file, cls.line) : [],
  );
  addFields(entity, [...ofBases.filter((one) => !declared.some((own) => own.name === one.name)), ...declared], pending);
  if (compositeKey) {
    const columns = compositeKey.args.map(
      (part) => entity.fields.get(textOf(part) ?? '')?.column.name ?? textOf(part) ?? '',
    );
    entity.indexes.unshift({ ...locationOf(compositeKey), columns, unique: true, primary: true });
  }
  if (parent) {
    for (const [field, value] of parent.fields) if (!entity.fields.has(field)) entity.fields.set(field, value);
    entity.parent = parent;
  }
  if (hasOwnMeta) addMetaIndexes(entity, cls);
  return entity;
}

function addFields(
  entity: Entity,
  declared: (Location & { name: string; value?: Value })[],
  pending: PendingLink[],
): void {
  for (const { name, value, file, line } of declared) {
    const kind = fieldClassOf(value);
    if (scalarOf(value) === null) entity.fields.delete(name);
    if (value?.kind === 'made' && isA(value, TAGS))
      pending.push({ entity, name, kind: 'TaggableManager', call: value, file, line });
    if (value?.kind === 'made' && shortName(value) === 'GenericRelation')
      pending.push({ entity, name, kind: 'GenericRelation', call: value, file, line });
    if (!kind || value?.kind !== 'made' || kind === 'GenericForeignKey') continue;
    const isLink = /ForeignKey|OneToOne|ManyToMany/.test(kind);
    if (isLink) pending.push({ entity, name, kind, call: value, file, line });
    if (kind.includes('ManyToMany')) continue;
    const column = columnOf(isLink ? `${name}_id` : name, kind, value, { file, line });
    entity.fields.set(name, { name, table: entity.table, column, kind, call: value });
    const primary = isSet(value, 'primary_key') || isSet(value, 'parent_link');
    const unique = primary || isSet(value, 'unique') || kind.includes('OneToOne');
    if (unique || isLink || isSet(value, 'db_index'))
      entity.indexes.push({ file, line, columns: [column.name], unique, primary: primary || undefined });
  }
}

/** The primary key that Django adds. */
function addKey(
  entity: Entity,
  name: string,
  kind: string,
  type: ColumnType & { name?: string; references?: { table: string; column: string } },
): void {
  const location = locationOf(entity);
  const column = { name, ...type, ...location, nullable: false };
  entity.fields.set(name, { name, table: entity.table, column, kind });
  entity.indexes.push({ ...location, columns: [column.name], unique: true, primary: true });
}

function addMetaIndexes(entity: Entity, cls: Class): void {
  const meta = inherited(cls, 'Meta');
  const add = (fields: Value | undefined, unique: boolean, location: Location) => {
    const columns = textsOf(fields).map((name) => fieldOf(entity, name.replace(/^-/, ''))?.column.name ?? name);
    if (columns.length > 0) entity.indexes.push({ ...locationOf(location), columns, unique });
  };
  const together = metaOption(cls, 'unique_together');
  for (const fields of [together, ...itemsOf(together)]) add(fields, true, meta?.kind === 'class' ? meta : cls);
  for (const index of ['indexes', 'constraints'].flatMap((option) => itemsOf(metaOption(cls, option)))) {
    if (index.kind === 'made') add(index.kwargs.get('fields'), shortName(index) === 'UniqueConstraint', index);
  }
}
