import { Closure, PhpArray, textOf, textsOf } from '../evaluate/values.ts';
import type { Codebase } from '../php/codebase.ts';
import { stringOf } from '../php/walk.ts';
import { snake } from '../php/words.ts';
import { constraintsOf } from '../rules/parse-rules.ts';
import { argumentsOf, type Part } from './parts.ts';

const BY_TYPE: [RegExp, string][] = [
  [/^(Toggle|Checkbox)$/, 'boolean'],
  [/^Date(Time)?Picker$/, 'date'],
  [/FileUpload$/, 'file'],
  [/^(TagsInput|KeyValue|Repeater|Builder|CheckboxList)$/, 'array'],
];
const TYPED_IN = /^(TextInput|Textarea|RichEditor|MarkdownEditor|TextInputColumn)$/;
const SIZES: Record<string, string> = {
  maxLength: 'max',
  maxValue: 'max',
  minLength: 'min',
  minValue: 'min',
  length: 'size',
};
const NAMED_ALIKE =
  /^(email|url|numeric|integer|uuid|ulid|json|ip|ipv[46]|macAddress|hexColor|alpha(Dash|Num)?|ascii|activeUrl|confirmed|string|filled)$/;
const LIMITS_SOMEHOW = /^(regex|tel|mask|in|enum|exists|scopedExists|multipleOf|step|currentPassword)$/;
const CUSTOM = '(custom)';

/** A field's rules, as Laravel would be given them. `table` is that of the form's model. */
export function rulesOfField(codebase: Codebase, field: Part, table: string | undefined): string[] {
  const isMany = field.is('multiple') === true;
  const isNumber = field.last('numeric', 'integer') !== undefined;
  const rules = [field.is('required') === true ? 'required' : 'nullable'];
  const byType =
    isMany && !field.type.endsWith('Upload') ? 'array' : BY_TYPE.find(([type]) => type.test(field.type))?.[1];
  if (byType) rules.push(byType);
  else if (!TYPED_IN.test(field.type)) rules.push(choicesOf(codebase, field));
  for (const call of field.calls) {
    const { name } = call;
    const [first, second] = argumentsOf(call);
    const size = SIZES[name];
    // A number's length counts digits.
    if (size && isNumber && /length/i.test(name)) rules.push(`${size}_digits:${textOf(first) ?? '?'}`);
    else if (size) rules.push(`${size}:${textOf(first) ?? '?'}`);
    else if (NAMED_ALIKE.test(name) && first !== false) rules.push(snake(name));
    else if (LIMITS_SOMEHOW.test(name)) rules.push(CUSTOM);
    else if (/^(scopedU|u)nique$/.test(name))
      rules.push(
        `unique:${textOf(call.named.get('table') ?? call.args[0]) ?? table ?? ''},${textOf(call.named.get('column') ?? call.args[1]) ?? field.name}`,
      );
    else if (name === 'rule' || name === 'rules') {
      const constraints = first === undefined || second instanceof Closure ? [] : constraintsOf(first);
      rules.push(
        ...constraints.map((each) => (each.parameters.length > 0 ? `${each.name}:${each.parameters}` : each.name)),
      );
      if (constraints.length === 0) rules.push(CUSTOM);
    }
  }
  return [...new Set(rules)].filter((rule) => rule !== 'nullable' || !rules.includes('required'));
}

function choicesOf(codebase: Codebase, field: Part): string {
  const options = field.value('options');
  const cases = [...(codebase.find(textOf(options))?.constants.values() ?? [])].map(stringOf);
  const keys = options instanceof PhpArray && !options.incomplete ? [...options.entries.keys()].map(String) : cases;
  return keys.length > 0 && keys.every((key) => key !== undefined && !/[,|]/.test(key)) ? `in:${keys}` : CUSTOM;
}

/** An emptied field is sent as null. These cannot be emptied, or `maybe` not. */
export function neverNull(field: Part): true | 'maybe' | undefined {
  if (/^(Toggle|Checkbox|TagsInput|KeyValue|Repeater|Builder|CheckboxList)$/.test(field.type) || field.is('multiple'))
    return true;
  const keepsChoice = /^(Radio|ToggleButtons)$/.test(field.type) || field.value('selectablePlaceholder') === false;
  if (keepsChoice && field.last('default')) return true;
  const isConditional = field.calls.some(({ name }) =>
    /^(\w*[rR]equired\w*|dehydrated|afterStateHydrated|formatStateUsing)$/.test(name),
  );
  return isConditional || keepsChoice || field.type === 'RichEditor' || !field.className.startsWith('Filament\\')
    ? 'maybe'
    : undefined;
}

/** Whether the field's value is among those that the form gives, when it does `operation`. */
export function isSubmitted(part: Part, operation: string): boolean {
  const on = (name: string) => textsOf(part.value(name));
  const isHidden =
    part.is('hidden') === true ||
    on('hiddenOn').includes(operation) ||
    (on('visibleOn').length > 0 && !on('visibleOn').includes(operation));
  const isDisabled = part.is('disabled') === true || on('disabledOn').includes(operation);
  if (isHidden) return part.is('dehydratedWhenHidden') !== false;
  return part.last('dehydrated', 'saved') ? part.value('dehydrated', 'saved') !== false : !isDisabled;
}
