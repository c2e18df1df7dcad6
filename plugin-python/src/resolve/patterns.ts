import { type Arguments, constant, list, textOf, UNKNOWN, type Value } from './values.ts';

/** Patterns are followed for names, as in making a table's from its class's. */
const LONGEST_TEXT = 64;
/** A repeated group, or many repeats, could take for ever. */
const MAY_BE_SLOW = /\)[*+{]|([*+{].*){5}/;
const SNAKE_CASE =
  /^(inflection\.underscore|(py)?humps\.(decamelize|depascalize)|pydantic\.alias_generators\.to_snake)$/;

/** `re.sub`, `re.split` and `re.findall`, also on a compiled pattern, and the libraries that make snake case. */
export function callPattern(callee: Value, { args, kwargs }: Arguments): Value | undefined {
  const compiled = callee.kind === 'member' && callee.of.kind === 'made' ? callee.of : undefined;
  const isCompiled = compiled?.by.kind === 'library' && compiled.by.name === 're.compile';
  const name = callee.kind === 'library' ? callee.name : isCompiled && 'name' in callee ? `re.${callee.name}` : '';
  const isSnake = SNAKE_CASE.test(name);
  if (!isSnake && !/^re\.(sub|split|findall)$/.test(name)) return undefined;
  const given = [...(compiled?.args ?? []), ...args].map(textOf);
  const [source = '', replacement = ''] = given;
  const text = given.at(-1);
  const hasOptions = kwargs.size + (compiled?.kwargs.size ?? 0) > 0 || given.includes(undefined);
  if (text === undefined || hasOptions || text.length > LONGEST_TEXT) return UNKNOWN;
  if (isSnake) return constant(text.replace(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase());
  const pattern = compile(source);
  if (!pattern) return UNKNOWN;
  if (name === 're.sub')
    return constant(text.replace(pattern, replacement.replaceAll('$', '$$$$').replace(/\\(\d)/g, '$$$1')));
  const parts =
    name === 're.split' ? split(text, pattern) : [...text.matchAll(pattern)].map((found) => found[1] ?? found[0]);
  return list(parts.map((part) => constant(part)));
}

function compile(source: string): RegExp | undefined {
  try {
    // With `u`, an escape that only Python knows is an error and not a letter.
    return MAY_BE_SLOW.test(source) ? undefined : new RegExp(source, 'gu');
  } catch {
    return undefined;
  }
}

/** Unlike JavaScript, Python also splits at an empty match at the very start. */
const split = (text: string, pattern: RegExp): string[] => [
  ...(new RegExp(pattern.source, 'uy').exec(text)?.[0] === '' ? [''] : []),
  ...text.split(pattern),
];
