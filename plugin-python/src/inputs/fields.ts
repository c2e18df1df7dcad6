import { metaOption } from '../django/apps.ts';
import { inherited } from '../resolve/classes.ts';
import type { Class } from '../resolve/values.ts';
import type { Schema } from '../schema/entity.ts';
import { declaredFields } from './forms.ts';
import { type InputField, inputKindOf } from './input.ts';
import { chosenFields, derivedField, isEditable, metaModelOf } from './model-forms.ts';
import { pydanticFields } from './pydantic.ts';

const known = new WeakMap<Class, InputField[]>();

/** What a form, a serializer or a Pydantic model accepts; nothing for any other class. */
export function inputFields(cls: Class, schema: Schema): InputField[] {
  const fields = known.get(cls) ?? readFields(cls, schema);
  known.set(cls, fields);
  return fields;
}

function readFields(cls: Class, schema: Schema): InputField[] {
  const kind = inputKindOf(cls);
  if (!kind) return [];
  if (kind === 'pydantic') return pydanticFields(cls);
  const declared = declaredFields(cls, kind);
  const entity = metaModelOf(cls, schema);
  if (!entity) return declared;
  const option = (name: string) => metaOption(cls, name);
  const chosen = chosenFields(entity, option);
  const derived = chosen
    .filter((field) => !inherited(cls, field.name) && isEditable(field, option))
    .map((field) => derivedField(entity, field, cls));
  const own = declared.map((field) => {
    const stored = entity.fields.get(field.attribute);
    if (!stored || (kind === 'form' && !chosen.includes(stored))) return field;
    // A ModelForm also runs the model's own validation, so a looser declaration lets nothing more through.
    return kind === 'form'
      ? {
          ...derivedField(entity, stored, cls),
          file: field.file,
          line: field.line,
          text: field.text,
          required: field.required,
        }
      : { ...field, table: stored.table, column: stored.column.name };
  });
  return [...derived, ...own];
}
