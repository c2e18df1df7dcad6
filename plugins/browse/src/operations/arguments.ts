import { unknownName } from 'webscope/plugin';
import { inputSchemaOf, messageOf, parseArguments } from '../../../../core/src/entries/for-browse.ts';
import { BrowseError } from '../errors.ts';
import { type Input, type Name, OPERATIONS, operations } from './table.ts';

const snakeCase = (name: string) => name.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();

/** `wait_for`, `waitFor`, `webscope_wait_for`, or the last word of its route. */
export function operationNamed(given: string): Name {
  const plain = snakeCase(given).replace(/^webscope_/, '');
  const found = operations.find(([name, { route }]) => name === plain || route.endsWith(` /${given}`));
  if (found) return found[0];
  throw new BrowseError('INVALID_PARAM', unknownName('action', given, Object.keys(OPERATIONS)));
}

/** Reads arguments in any surface's spelling: camelCase or snake_case, flat or under `options`. */
export function readInput<Of extends Name>(name: Of, { options, ...flat }: Record<string, unknown>): Input<Of> {
  const { input } = OPERATIONS[name];
  const stated = Object.entries({ ...Object(options), ...flat }).filter(([, value]) => value != null);
  const given = Object.fromEntries(stated.map(([key, value]) => [respelled(name, snakeCase(key), value), value]));
  try {
    return parseArguments(name, input, given) as Input<Of>;
  } catch (error) {
    const absent = inputSchemaOf(input).required?.filter((key) => !(key in given)) ?? [];
    if (absent.length === 0) throw new BrowseError('INVALID_PARAM', messageOf(error));
    throw missing(name, absent.join(' and '));
  }
}

function respelled(name: Name, key: string, value: unknown): string {
  if (Array.isArray(value) && key === 'value') return 'values';
  if (Array.isArray(value) && key === 'path' && name === 'upload') return 'files';
  return key === 'timeout' && name === 'wait_for' ? 'timeout_ms' : key;
}

export const missing = (name: Name, what: string) => new BrowseError('MISSING_PARAM', `${name} needs ${what}.`);

/** `click {ref}` */
export function usageOf(name: Name): string {
  const { properties = {}, required = [] } = inputSchemaOf(OPERATIONS[name].input);
  const keys = Object.keys(properties).filter((key) => !key.startsWith('retr'));
  const listed = keys.map((key) => (required.includes(key) ? key : `${key}?`));
  return listed.length > 0 ? `${name} {${listed.join(', ')}}` : name;
}
