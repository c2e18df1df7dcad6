import type { Location } from 'webscope/plugin';
import { metaOption } from '../django/apps.ts';
import { isSet } from '../django/fields.ts';
import { entityOf } from '../django/relations.ts';
import { isA } from '../resolve/classes.ts';
import { type Class, itemsOf, scalarOf, textOf, textsOf, type Value } from '../resolve/values.ts';
import type { Entity, Field, Link, Schema } from '../schema/entity.ts';
import { limitsOf } from './forms.ts';
import type { InputField } from './input.ts';

export const SAVES_USER = /^django\.contrib\.auth\.forms\.\w*(UserCreation|UserChange|PasswordChange|SetPassword)Form$/;

/** The model of a `ModelForm`, a `ModelSerializer`, a `FilterSet` or one of Django's own forms for users. */
export const metaModelOf = (cls: Class, schema: Schema): Entity | undefined =>
  entityOf(metaOption(cls, 'model'), schema) ?? (isA(cls, SAVES_USER) ? schema.user : undefined);

/** The many-to-many relations that `fields` and `exclude` options choose. */
export function chosenLinks({ links }: Entity, option: (name: string) => Value | undefined): Link[] {
  const listed = option('fields');
  const isChosen = ({ name, queryName }: Link) =>
    listed?.kind === 'list' ? namesIn(listed).includes(name) : !queryName && !textsOf(option('exclude')).includes(name);
  return [...links.values()].filter((link) => link.through && isChosen(link));
}

const namesIn = (listed: Value): string[] => itemsOf(listed).flatMap((item) => textOf(item) ?? textsOf(item));

/** The model's fields that `fields` and `exclude` options choose. */
export function chosenFields(entity: Entity, option: (name: string) => Value | undefined): Field[] {
  const listed = option('fields');
  const excluded = textsOf(option('exclude'));
  const names = listed?.kind === 'list' ? namesIn(listed) : [...entity.fields.keys()];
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
