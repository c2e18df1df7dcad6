import type { Location } from 'webscope/plugin';
import { metaOption } from '../django/apps.ts';
import { isSet } from '../django/fields.ts';
import { isDjangoUser } from '../django/relations.ts';
import { type Class, scalarOf, textsOf, type Value } from '../resolve/values.ts';
import type { Entity, Field, Schema } from '../schema/entity.ts';
import { limitsOf } from './forms.ts';
import type { InputField } from './input.ts';

export const entityOf = (value: Value | undefined, schema: Schema): Entity | undefined =>
  value && (schema.bySource.get(value) ?? (isDjangoUser(value) ? schema.user : undefined));

/** The model of a `ModelForm`, a `ModelSerializer` or a `FilterSet`. */
export const metaModelOf = (cls: Class, schema: Schema): Entity | undefined =>
  entityOf(metaOption(cls, 'model'), schema);

/** The model's fields that `fields` and `exclude` options choose. */
export function chosenFields(entity: Entity, option: (name: string) => Value | undefined): Field[] {
  const listed = option('fields');
  const excluded = textsOf(option('exclude'));
  const names =
    listed?.kind === 'list'
      ? listed.items.flatMap((item) => textsOf(item.kind === 'list' ? item : { kind: 'list', items: [item] }))
      : [...entity.fields.keys()];
  return names.flatMap((name) => (excluded.includes(name) ? [] : (entity.fields.get(name) ?? [])));
}

export function isEditable({ call, kind, name }: Field, option: (name: string) => Value | undefined): boolean {
  const extra = option('extra_kwargs');
  const own = extra?.kind === 'dict' ? extra.entries.get(name) : undefined;
  const isReadOnly =
    ['read_only_fields', 'readonly_fields'].some((list) => textsOf(option(list)).includes(name)) ||
    (own?.kind === 'dict' && scalarOf(own.entries.get('read_only')) === true);
  if (isReadOnly || kind.endsWith('AutoField')) return false;
  return (
    !call ||
    (scalarOf(call.kwargs.get('editable')) !== false && !isSet(call, 'auto_now') && !isSet(call, 'auto_now_add'))
  );
}

/** The rule that Django derives from a model's field. */
export function derivedField(
  entity: Entity,
  { name, column, call, kind, table }: Field,
  fallback: Location,
): InputField {
  const limits = call && limitsOf(call);
  const isBlank = call !== undefined && isSet(call, 'blank');
  const unique = entity.indexes.some((index) => index.unique && index.columns.join() === column.name);
  return {
    file: call ? column.file : fallback.file,
    line: call ? column.line : fallback.line,
    field: name,
    attribute: name,
    text: `${kind} of the model`,
    table,
    column: column.name,
    required: !isBlank && column.type !== 'boolean',
    nullable: isBlank && column.nullable,
    type: /File|Image/.test(kind) ? 'file' : column.type,
    maxLength: column.length ?? limits?.maxLength,
    min: limits?.min ?? column.min,
    max: limits?.max ?? column.max,
    choices: limits?.choices,
    bounded: limits?.bounded || column.references !== undefined || undefined,
    unique: unique || undefined,
  };
}
