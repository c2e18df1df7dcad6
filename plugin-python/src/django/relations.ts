import type { Column, Location } from 'webscope/plugin';
import { argument, constant, locationOf, type Made, shortName, textOf, type Value } from '../resolve/values.ts';
import { integer } from '../schema/column-types.ts';
import { type Entity, type Field, primaryKeyOf, register, type Schema } from '../schema/entity.ts';
import { metaOption } from './apps.ts';

/** A relation field, kept until every model is known. */
export interface PendingLink extends Location {
  entity: Entity;
  name: string;
  kind: string;
  call: Made;
}

const DJANGO_USER = /^(get_user_model|AUTH_USER_MODEL|User)$/;

/** The project's model, or Django's own, that a value stands for. */
export function entityOf(value: Value | undefined, schema: Schema): Entity | undefined {
  if (!value || value.kind === 'class' || schema.bySource.has(value)) return value && schema.bySource.get(value);
  if (DJANGO_USER.test(shortName(value))) return schema.user;
  if (value.kind === 'made' && shortName(value) === 'get_model')
    return schema.first.label.get(value.args.map(textOf).join('.').toLowerCase());
  return value.kind === 'library' ? schema.first.name.get(value.name) : undefined;
}

export function linkModels(pending: PendingLink[], byLabel: Map<string, Entity>, schema: Schema): void {
  function find(value: Value | undefined, { entity }: PendingLink): Entity | undefined {
    const label = textOf(value)?.toLowerCase();
    if (!label) return entityOf(value, schema);
    if (label === 'self') return entity;
    return byLabel.get(label.includes('.') ? label : `${entity.label?.split('.')[0]}.${label}`);
  }

  // A key that is itself a foreign key gets its type first.
  const isKey = ({ entity, name }: PendingLink) => Number(primaryKeyOf(entity)?.name === name);
  for (const link of pending.toSorted((a, b) => isKey(b) - isKey(a))) {
    const { entity, name, kind, call } = link;
    if (kind === 'TaggableManager') {
      const through = find(call.kwargs.get('through') ?? constant('taggit.TaggedItem'), link);
      const key = pending.find((one) => one.entity === through && one.name === 'tag');
      const target = find(key ? argument(key.call, 'to', 0) : constant('taggit.Tag'), key ?? link);
      entity.links.set(name, { ...locationOf(link), name, kind, target, through: through?.table, many: true });
      continue;
    }
    const to = argument(call, 'to', 0);
    const target = find(to, link);
    if (kind === 'GenericRelation') {
      if (target) entity.links.set(name, { ...locationOf(link), name, kind, target, many: true, cascades: true });
      continue;
    }
    if (!target && to?.kind === 'unknown')
      schema.gaps.push({ ...locationOf(link), reason: `the model behind ${name} could not be resolved` });
    const field = entity.fields.get(name);
    if (field) pointAt(field.column, target, call);
    const through = field
      ? undefined
      : call.kwargs.has('through')
        ? find(call.kwargs.get('through'), link)?.table
        : addLinkTable(link, target, schema);
    const shared = { ...locationOf(link), foreignKey: field?.column.name, through };
    entity.links.set(name, { ...shared, name, kind, target, many: !field });

    const [app = '', model = ''] = entity.label?.split('.') ?? [];
    const named = (option?: Value) => textOf(option)?.replaceAll('%(class)s', model).replaceAll('%(app_label)s', app);
    const byDefault = entity.source?.kind === 'class' ? metaOption(entity.source, 'default_related_name') : undefined;
    const related = named(call.kwargs.get('related_name') ?? byDefault);
    const many = !kind.includes('OneToOne');
    const reverse = related ?? model + (many ? '_set' : '');
    const queryName = named(call.kwargs.get('related_query_name')) ?? related ?? model;
    if (!reverse.endsWith('+'))
      target?.links.set(reverse, {
        ...shared,
        name: reverse,
        kind: `reverse ${kind}`,
        target: entity,
        many,
        queryName,
      });
  }
  for (const { parent, links } of schema.entities) {
    for (const [name, link] of parent?.links ?? []) if (!links.has(name)) links.set(name, link);
  }
}

function pointAt(column: Column, target: Entity | undefined, call?: Made): void {
  const key = target && (target.fields.get(textOf(call?.kwargs.get('to_field')) ?? '') ?? primaryKeyOf(target))?.column;
  const { type, declaredType, length, min, max } = key ?? integer('');
  const onDelete =
    call &&
    shortName(argument(call, 'on_delete', 1))
      .toLowerCase()
      .replace('_', ' ');
  Object.assign(column, { type, declaredType, length, min, max });
  if (target && key) column.references = { table: target.table, column: key.name, onDelete: onDelete || undefined };
}

/** The table that Django makes for a many-to-many field with no `through` model. */
function addLinkTable(link: PendingLink, target: Entity | undefined, schema: Schema): string {
  const { entity, name, call } = link;
  const location = locationOf(link);
  const table = textOf(call.kwargs.get('db_table')) ?? `${entity.table}_${name}`;
  const to = argument(call, 'to', 0);
  const [own = '', other = ''] = [entity.name, target?.name ?? textOf(to) ?? shortName(to)].map((dotted) =>
    dotted.split('.').at(-1)?.toLowerCase(),
  );
  const keys = own === other ? [`from_${own}_id`, `to_${other}_id`] : [`${own}_id`, `${other}_id`];
  const fields = ['id', ...keys].map((key, index): [string, Field] => {
    const column: Column = { ...location, ...integer(''), name: key, nullable: false };
    if (index > 0) pointAt(column, index === 1 ? entity : target);
    return [key, { name: key, table, column, kind: index > 0 ? 'ForeignKey' : 'AutoField' }];
  });
  const indexes = [
    { ...location, columns: ['id'], unique: true, primary: true },
    { ...location, columns: keys, unique: true },
  ];
  register(schema, {
    ...location,
    name: table,
    table,
    source: call,
    fields: new Map(fields),
    links: new Map(),
    indexes,
  });
  return table;
}
