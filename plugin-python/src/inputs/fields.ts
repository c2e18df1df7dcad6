import { metaOption } from '../django/apps.ts';
import { declaredIn, inherited, isDecorated, mentions, projectLineage } from '../resolve/classes.ts';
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
  const declared = (kind === 'pydantic' ? pydanticFields(cls) : declaredFields(cls, kind)).map((field) => {
    const laterCode = field.laterCode ?? checkOfWhole(cls, field.attribute);
    return laterCode ? { ...field, laterCode } : field;
  });
  const entity = metaModelOf(cls, schema);
  if (!entity || !(metaOption(cls, 'fields') ?? metaOption(cls, 'exclude') ?? kind === 'wtform')) return declared;
  const option = (name: string) => metaOption(cls, name);
  const chosen = chosenFields(entity, option);
  const derived = chosen
    .filter(
      (field) =>
        !inherited(cls, field.name) &&
        !declared.some(({ attribute }) => attribute === field.name) &&
        isEditable(field, option),
    )
    .map((field) => derivedField(entity, field, cls));
  const own = declared.map((field) => {
    const stored = entity.fields.get(field.attribute);
    if (!stored || kind === 'pydantic' || (kind === 'form' && !chosen.includes(stored))) return field;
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

/** A method that checks or changes the whole input, and names this field. */
function checkOfWhole(cls: Class, attribute: string): string | undefined {
  const check = declaredIn(projectLineage(cls)).find(
    ({ name, value }) =>
      value?.kind === 'function' &&
      (/^(clean|validate|to_internal_value|model_post_init)$/.test(name) ||
        isDecorated(value, /^(model|root)_validator$/)) &&
      mentions(value, attribute),
  );
  return check && `${check.name}()`;
}
