import { posix } from 'node:path';
import { shortName } from '../php/names.ts';
import { camel, kebab, plural, singular, snake, studly } from '../php/words.ts';
import type { Evaluator } from './evaluator.ts';
import { callFileFunction } from './file-functions.ts';
import { negate } from './operators.ts';
import { setting } from './settings.ts';
import {
  Assumed,
  Closure,
  derive,
  Instance,
  type Invocation,
  isScalar,
  Opaque,
  PhpArray,
  phpString,
  type Scalar,
  textOf,
  textsOf,
  truthOf,
  UNKNOWN,
  type Value,
} from './values.ts';

type TextFunction = (...texts: string[]) => Scalar;

const trimmer =
  (start: boolean, end: boolean): TextFunction =>
  (text = '', characters = ' \n\t') => {
    let [from, to] = [0, text.length];
    while (start && from < to && characters.includes(text.charAt(from))) from++;
    while (end && from < to && characters.includes(text.charAt(to - 1))) to--;
    return text.slice(from, to);
  };

const TEXT_FUNCTIONS = new Map<string, TextFunction>(
  Object.entries({
    '(string)': (text = '') => text,
    strtolower: (text = '') => text.toLowerCase(),
    strtoupper: (text = '') => text.toUpperCase(),
    ucfirst: (text = '') => text.charAt(0).toUpperCase() + text.slice(1),
    trim: trimmer(true, true),
    ltrim: trimmer(true, false),
    rtrim: trimmer(false, true),
    str_replace: (from = '', to = '', text = '') => text.replaceAll(from, () => to),
    sprintf: (format = '', ...values) => format.replaceAll(/%[sd]/g, () => values.shift() ?? ''),
    dirname: (path = '', levels = '1') => posix.join(path, '../'.repeat(Math.min(Number(levels), 20)), '.'),
    basename: (path = '', suffix = '') => posix.basename(path, suffix),
    realpath: (path = '') => posix.normalize(path),
    class_basename: (name = '') => shortName(name),
    'Str::lower': (text = '') => text.toLowerCase(),
    'Str::snake': (text = '') => snake(text),
    'Str::kebab': (text = '') => kebab(text),
    'Str::camel': (text = '') => camel(text),
    'Str::studly': (text = '') => studly(text),
    'Str::plural': (text = '') => plural(text),
    'Str::singular': (text = '') => singular(text),
  } satisfies Record<string, TextFunction>),
);

/** PHP's and Laravel's global functions; undefined for any other. */
export function callFunction(evaluator: Evaluator, invocation: Invocation): Value | undefined {
  const { name, args } = invocation;
  const [first = null, second = null] = args;
  const textFunction = TEXT_FUNCTIONS.get(name);
  if (textFunction) return derive(args, (...scalars) => textFunction(...scalars.map(phpString)));
  switch (name) {
    case 'config':
    case 'Config::get':
      return setting(evaluator, first, args[1]);
    case 'env':
      return isScalar(second) ? new Assumed(second, `env('${textOf(first)}')`) : second;
    case 'array_merge':
    case 'array_replace':
      return args.reduce<PhpArray>((merged, next) => merged.merge(next), new PhpArray());
    case 'collect':
    case 'array_filter':
    case 'array_unique':
      return args.length === 0 ? new PhpArray() : first;
    case '(array)':
    case 'Arr::wrap':
      return textOf(first) === undefined ? first : PhpArray.of([first]);
    case 'array_keys':
    case 'array_values':
    case 'Arr::only':
    case 'Arr::except': {
      const method = { ...invocation, name: name.replace(/^\w+?(_|::)/, ''), args: args.slice(1) };
      return first instanceof PhpArray ? callArrayMethod(evaluator, first, method) : UNKNOWN;
    }
    case 'implode':
      if (!(second instanceof PhpArray) || second.incomplete) return UNKNOWN;
      return derive([first, ...second.values], (glue, ...items) => items.map(phpString).join(phpString(glue)));
    case 'explode':
      return textOf(second) === undefined ? UNKNOWN : PhpArray.of(textOf(second)?.split(textOf(first) ?? ',') ?? []);
    case 'in_array':
      if (!(second instanceof PhpArray) || second.incomplete) return UNKNOWN;
      return derive([first, ...second.values], (needle, ...items) => items.includes(needle));
    case 'empty':
      return negate(first);
    case 'isset':
    case 'is_null':
      return first instanceof Opaque || first instanceof Assumed ? UNKNOWN : (first === null) === (name === 'is_null');
    case 'tap':
      if (second instanceof Closure) evaluator.callClosure(second, [first]);
      return first;
    case 'app':
    case 'resolve': {
      const found = typeof first === 'string' ? evaluator.codebase.find(first) : undefined;
      return found && new Instance(found);
    }
    default:
      return callFileFunction(evaluator.codebase, invocation);
  }
}

export const callHelperClass = (evaluator: Evaluator, className: string, invocation: Invocation) =>
  callFunction(evaluator, { ...invocation, name: `${shortName(className)}::${invocation.name}` });

/** Arrays stand in for collections. */
export function callArrayMethod(evaluator: Evaluator, array: PhpArray, { name, args }: Invocation): Value {
  const [first] = args;
  if (name === 'all' || name === 'toArray' || name === 'sort') return array;
  if (name === 'merge') return new PhpArray(array).merge(first);
  const result = new PhpArray();
  result.incomplete = array.incomplete;
  for (const [key, entry] of array.entries) {
    const returned = first instanceof Closure ? evaluator.callClosure(first, [entry.value, key]) : UNKNOWN;
    if (name === 'keys') result.set(undefined, { value: key });
    else if (name === 'values') result.set(undefined, entry);
    else if (name === 'map') result.set(key, { ...entry, value: returned });
    else if (name === 'mapWithKeys') result.merge(returned);
    else if (name === 'each' || name === 'filter') {
      if (name === 'each' || truthOf(returned) !== false) result.set(key, entry);
    } else if (name === 'only' || name === 'except') {
      if (textsOf(...args).includes(String(key)) === (name === 'only')) result.set(key, entry);
    } else return UNKNOWN;
  }
  return result;
}
