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
import { type ColumnType, integer, plain, varchar } from '../schema/column-types.ts';
import { type Entity, fieldOf, primaryKeyOf, type Schema } from '../schema/entity.ts';
import { appOf, metaOption } from './apps.ts';
import { columnOf, fieldClassOf, isSet } from './fields.ts';
import { linkModels, type PendingLink } from './relations.ts';

const MODEL =
  /^django\.(db\.models|contrib\.gis\.db\.models)\b.*\.Model$|^django\.contrib\.auth\..*(Abstract(Base)?User|PermissionsMixin)$/;
/** Columns that Django's abstract users bring, by the bases that have them. */
const USER_COLUMNS: [RegExp, Record<string, ColumnType>][] = [
  [/Abstract(Base)?User$/, { password: varchar(undefined, 128), last_login: plain('datetime') }],
  [/(AbstractUser|PermissionsMixin)$/, { is_superuser: plain('boolean') }],
  [
    /AbstractUser$/,
    {
      username: varchar(undefined, 150),
      first_name: varchar(undefined, 150),
      last_name: varchar(undefined, 150),
      email: varchar(undefined, 254),
      is_staff: plain('boolean'),
      is_active: plain('boolean'),
      date_joined: plain('datetime'),
    },
  ],
];

/** `abstract` and `proxy` are not inherited. */
function ownFlag(cls: Class, name: string): boolean {
  const meta = cls.scope.own('Meta');
  return meta?.kind === 'class' && scalarOf(meta.scope.own(name)) === true;
}

/** A class of Django's, or one on a library's abstract model that declares Django's fields. */
const isModel = (cls: Class): boolean =>
  isA(cls, MODEL) ||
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
    if (!isA(cls, MODEL))
      schema.gaps.push({
        ...locationOf(cls),
        reason: `${cls.name} inherits from a library's model, whose fields are not known`,
      });
    entity.label = `${appOf(cls).label}.${cls.name}`.toLowerCase();
    entities.push(entity);
    schema.bySource.set(cls, entity);
  }
  const byLabel = new Map(entities.map((entity) => [entity.label ?? '', entity]));
  if (resolver.setting('INSTALLED_APPS')) {
    const label = (textOf(resolver.setting('AUTH_USER_MODEL')) ?? 'auth.User').toLowerCase();
    schema.user = byLabel.get(label) ?? builtInUser();
    byLabel.set(label, schema.user);
  }
  schema.entities.push(...entities);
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

  if (parent && !calls.some((call) => isSet(call, 'parent_link'))) {
    const pointer = `${shortName(parent.source).toLowerCase()}_ptr`;
    const key = primaryKeyOf(parent)?.column;
    addColumn(
      entity,
      pointer,
      'OneToOneField',
      {
        ...(key ?? integer('')),
        name: `${pointer}_id`,
        references: { table: parent.table, column: key?.name ?? 'id' },
      },
      true,
    );
  } else if (!parent && !calls.some((call) => isSet(call, 'primary_key'))) {
    const { config } = appOf(cls);
    const kind =
      textOf((config && inherited(config, 'default_auto_field')) ?? cls.scope.resolver.setting('DEFAULT_AUTO_FIELD'))
        ?.split('.')
        .at(-1) ?? 'AutoField';
    addColumn(entity, 'id', kind, integer(kind), true);
  }
  if (!parent) addUserColumns(entity, (bases) => isA(cls, bases));

  for (const { name: field, value, file, line } of declared) {
    const kind = fieldClassOf(value);
    if (scalarOf(value) === null) entity.fields.delete(field);
    if (!kind || value?.kind !== 'made' || kind === 'GenericForeignKey') continue;
    const isLink = /ForeignKey|OneToOne|ManyToMany/.test(kind);
    if (isLink) pending.push({ entity, name: field, kind, call: value, file, line });
    if (kind.includes('ManyToMany')) continue;
    const column = columnOf(isLink ? `${field}_id` : field, kind, value, { file, line });
    entity.fields.set(field, { name: field, table, column, kind, call: value });
    const primary = isSet(value, 'primary_key') || isSet(value, 'parent_link');
    const unique = primary || isSet(value, 'unique') || kind.includes('OneToOne');
    if (unique || isLink || isSet(value, 'db_index'))
      entity.indexes.push({ file, line, columns: [column.name], unique, primary: primary || undefined });
  }
  if (parent) {
    for (const [field, value] of parent.fields) if (!entity.fields.has(field)) entity.fields.set(field, value);
    entity.parent = parent;
  }
  if (hasOwnMeta) addMetaIndexes(entity, cls);
  return entity;
}

function addColumn(
  entity: Entity,
  name: string,
  kind: string,
  type: ColumnType & { name?: string; references?: { table: string; column: string } },
  primary = false,
): void {
  const location: Location = locationOf(entity);
  const column = { name, ...type, ...location, nullable: name === 'last_login' };
  entity.fields.set(name, { name, table: entity.table, column, kind });
  if (primary || name === 'username')
    entity.indexes.push({ ...location, columns: [column.name], unique: true, primary: primary || undefined });
}

function addUserColumns(entity: Entity, hasBase: (bases: RegExp) => boolean): void {
  for (const [bases, columns] of USER_COLUMNS) {
    if (hasBase(bases))
      for (const [name, type] of Object.entries(columns)) addColumn(entity, name, type.declaredType, type);
  }
}

function builtInUser(): Entity {
  const user: Entity = {
    name: 'django.contrib.auth.models.User',
    table: 'auth_user',
    label: 'auth.user',
    file: '',
    line: 1,
    fields: new Map(),
    links: new Map(),
    indexes: [],
  };
  addColumn(user, 'id', 'AutoField', integer(''), true);
  addUserColumns(user, () => true);
  return user;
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
