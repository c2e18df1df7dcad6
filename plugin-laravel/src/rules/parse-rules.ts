import type { Rule } from 'webscope/plugin';
import { Either, Instance, Opaque, optionsOf, PhpArray, textOf, textsOf, type Value } from '../evaluate/values.ts';
import { shortName } from '../php/names.ts';
import { snake } from '../php/words.ts';

export type Demands = Pick<
  Rule,
  | 'text'
  | 'required'
  | 'nullable'
  | 'type'
  | 'maxLength'
  | 'isSizeUnknown'
  | 'min'
  | 'max'
  | 'choices'
  | 'bounded'
  | 'unique'
>;

export interface Constraint {
  name: string;
  parameters: string[];
}

const TYPES: [RegExp, Rule['type']][] = [
  [/^(file|image|mimes|mimetypes|image_extension|dimensions|extensions)$/, 'file'],
  [/^(array|list|json)$/, 'json'],
  [/^(integer|int|digits|digits_between)$/, 'integer'],
  [/^(numeric|decimal)$/, 'decimal'],
  [/^(boolean|bool|accepted|declined)$/, 'boolean'],
  [/^(date|date_format|after\w*|before\w*)$/, 'date'],
  [/^uuid$/, 'uuid'],
  [/^(string|email|url|active_url|alpha\w*|ascii)$/, 'string'],
];

/** Rules that put no limit on a value's size. Any other, a custom one included, may. */
const LIMITLESS =
  /^(required\w*|nullable|sometimes|present\w*|filled|bail|string|integer|int|numeric|min|max|between|size|in|unique|confirmed|different|distinct|alpha\w*|ascii|url|active_url|lowercase|uppercase|starts_with|ends_with|not_in|exclude_\w+|prohibit\w+|email)$/;
/** Rules that a null passes even without `nullable`. */
const LENIENT = /^(max|sometimes|present|bail)$/;

/** Rules in any spelling, as names and parameters: `Rule::in(['a'])` is `in:a`. */
export function constraintsOf(value: Value, inList = false): Constraint[] {
  if (value instanceof PhpArray)
    return [...value.values.flatMap((each) => constraintsOf(each, true)), ...(value.incomplete ? [CUSTOM] : [])];
  if (value instanceof Either) return optionsOf(value).flatMap((option) => constraintsOf(option, inList));
  if (value instanceof Instance) return [{ name: shortName(value.of.name), parameters: [] }];
  if (value === null) return [];
  const written = textOf(value);
  if (written !== undefined)
    return (inList && written.includes('regex:') ? [written] : written.split('|')).filter(Boolean).map(parseRule);
  if (!(value instanceof Opaque)) return [CUSTOM];
  if (!value.origin.startsWith('Illuminate\\Validation\\')) return [COMPUTED];
  const [first] = value.calls;
  const isFactory = shortName(value.origin) === 'Rule';
  const name = snake((isFactory ? first?.name : undefined) ?? shortName(value.origin));
  const parameters = textsOf(...(first?.args ?? []));
  const isListKnown = first?.args.every((arg) =>
    arg instanceof PhpArray ? !arg.incomplete && textsOf(arg).length === arg.entries.size : textOf(arg) !== undefined,
  );
  return name === 'in' && !isListKnown
    ? [CUSTOM]
    : [
        {
          name,
          parameters: parameters.map((each) =>
            name === 'in' || name === 'unique' || name === 'exists' ? each : shortName(each),
          ),
        },
      ];
}

const CUSTOM: Constraint = { name: '(custom)', parameters: [] };
/** It may be any rule, as `'max:'.limit()` is. */
const COMPUTED: Constraint = { ...CUSTOM };

function parseRule(written: string): Constraint {
  const [name = '', ...rest] = written.split(':');
  return { name: name.trim(), parameters: rest.length > 0 ? rest.join(':').split(',') : [] };
}

export function demandsOf(constraints: Constraint[]): Demands {
  const names = constraints.map(({ name }) => name);
  const parameters = (wanted: string) => constraints.find(({ name }) => name === wanted)?.parameters;
  const number = (name: string, position = 0) =>
    /^-?[\d.]+$/.test(parameters(name)?.[position] ?? '') ? Number(parameters(name)?.[position]) : undefined;
  const type = TYPES.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];
  const isNumber = names.some((name) => /^(integer|int|numeric|decimal)$/.test(name));
  const most = number('max') ?? number('size') ?? number('between', 1);
  const required = names.includes('required');
  const demands: Demands = {
    text: constraints.map(({ name, parameters: given }) => (given.length > 0 ? `${name}:${given}` : name)).join('|'),
    required,
    nullable:
      !required &&
      !names.includes('filled') &&
      (names.includes('nullable') || names.every((name) => LENIENT.test(name))),
    type,
    maxLength: isNumber || type === 'file' || type === 'json' ? undefined : most,
    isSizeUnknown:
      most === undefined && constraints.some((one) => one === COMPUTED || /^(max|size|between)$/.test(one.name)),
    min: isNumber ? (number('min') ?? number('between')) : undefined,
    max: isNumber ? most : undefined,
    choices: parameters('in')?.map((choice) => choice.replace(/^"|"$/g, '')),
    bounded:
      names.some((name) => !LIMITLESS.test(name) && !/^(array|list|json|boolean|bool)$/.test(name)) ||
      (names.includes('max') && most === undefined),
    unique: names.includes('unique'),
  };
  return Object.fromEntries(
    Object.entries(demands).filter(([, value]) => value !== undefined && value !== false),
  ) as Demands;
}

/** What `unique` and `exists` query. The table may be given as a model. */
export const lookupsOf = (field: string, constraints: Constraint[]) =>
  constraints.flatMap(({ name, parameters: [target = '', given] }) => {
    const [table = '', connection] = target.split('.').reverse();
    const column = given && given !== 'NULL' ? given : field.slice(field.lastIndexOf('.') + 1);
    return name === 'exists' || name === 'unique' ? [{ rule: name, table, column, connection }] : [];
  });
