import { readAnnotation } from '../resolve/annotations.ts';
import { declaredIn, inherited, projectLineage } from '../resolve/classes.ts';
import {
  argument,
  type Class,
  type Func,
  type Made,
  numberOf,
  shortName,
  textOf,
  type Value,
} from '../resolve/values.ts';
import { isComputed, typeOfHint } from '../schema/column-types.ts';
import type { Expression } from '../syntax/nodes.ts';
import { print } from '../syntax/print.ts';
import { type InputField, inputKindOf } from './input.ts';

const HAS_OWN_FORMAT = /^(EmailStr|\w*Url)$/;

export function pydanticFields(cls: Class): InputField[] {
  const declared = declaredIn(projectLineage(cls));
  const validators = declared.flatMap(({ value }) => (value?.kind === 'function' ? validatorsOn(value) : []));
  const isCamelCase = /camel/i.test(shortName(configOption(cls, 'alias_generator')));
  return declared.flatMap(({ name, value, statement, owner, file, line }): InputField[] => {
    if (
      !statement?.annotation ||
      name.startsWith('_') ||
      name === 'model_config' ||
      shortName(value) === 'Relationship'
    )
      return [];
    const hint = readAnnotation(statement.annotation, owner.scope);
    if (hint.outer === 'ClassVar') return [];
    const calls = [value, ...hint.metadata, hint.type].filter((one): one is Made => one?.kind === 'made');
    const option = (key: string) => calls.map(({ kwargs }) => kwargs.get(key)).find(Boolean);
    const typeName = shortName(hint.type);
    const type = hint.many ? 'json' : typeOfHint(typeName);
    const step = type === 'integer' ? 1 : 0;
    const [below, above] = [numberOf(option('lt')), numberOf(option('gt'))];
    const maxLength =
      option('max_length') ??
      calls.find((call) => shortName(call) === 'MaxLen')?.args[0] ??
      configOption(cls, 'str_max_length');
    const own = validators.filter(({ fields }) => fields.includes(name) || fields.includes('*'));
    const seesToNull = validators.some((one) => one.mentionsNone && (one.fields.length === 0 || own.includes(one)));
    const isChecked = own.length > 0 || calls.some((call) => /Validator$/.test(shortName(call)));
    return [
      {
        file,
        line,
        attribute: name,
        field:
          textOf(option('validation_alias') ?? option('alias')) ??
          (isCamelCase ? name.replace(/(?<=.)_([a-z0-9])/g, (_, letter) => letter.toUpperCase()) : name),
        text: print(statement.annotation) + (statement.value ? ` = ${print(statement.value)}` : ''),
        required: isRequired(value, statement.value),
        nullable: hint.nullable && !seesToNull,
        type,
        maxLength: type === 'string' ? numberOf(maxLength) : undefined,
        ...([maxLength, option('le'), option('lt')].some(isComputed) && { isSizeUnknown: true }),
        min: numberOf(option('ge')) ?? (above === undefined ? undefined : above + step),
        max: numberOf(option('le')) ?? (below === undefined ? undefined : below - step),
        choices: hint.many ? undefined : hint.choices,
        bounded:
          isChecked ||
          HAS_OWN_FORMAT.test(typeName) ||
          Boolean(option('pattern') ?? option('regex') ?? option('max_digits')) ||
          undefined,
        ...(isChecked && { laterCode: 'a validator' }),
        nested: hint.type.kind === 'class' && inputKindOf(hint.type) ? { cls: hint.type, many: hint.many } : undefined,
      },
    ];
  });
}

/** The fields that a validator method is declared for; none when it is for the whole model. */
const validatorsOn = ({ decorators, node }: Func) =>
  decorators
    .filter((decorator) => /validator$/.test(shortName(decorator)))
    .map((decorator) => ({
      fields: decorator.kind === 'made' ? decorator.args.map(textOf) : [],
      mentionsNone: JSON.stringify(node.body).includes('"value":null'),
    }));

function isRequired(value: Value | undefined, written: Expression | undefined): boolean {
  if (value?.kind !== 'made' || shortName(value) !== 'Field') return !written || written.kind === 'other';
  const fallback = argument(value, 'default', 0);
  const isEllipsis = fallback?.kind === 'unknown' && fallback.origin?.node.kind === 'other';
  return isEllipsis || (!fallback && !value.kwargs.has('default_factory'));
}

function configOption(cls: Class, name: string): Value | undefined {
  for (const base of projectLineage(cls)) {
    const [config, legacy] = [base.scope.own('model_config'), base.scope.own('Config')];
    const options = config?.kind === 'made' ? config.kwargs : config?.kind === 'dict' ? config.entries : base.keywords;
    const value = legacy?.kind === 'class' ? inherited(legacy, name) : options.get(name);
    if (value) return value;
  }
  return undefined;
}
