import type { SeenRequest } from 'webscope/plugin';

/** One value of a request. A list of plain values is one. */
export interface SentValue {
  /** `lines`, `0`, `product` */
  path: string[];
  value: unknown;
  /** It lies in JSON that was sent as text, such as a component's state, or in the query. */
  isAside: boolean;
}

const DEEPEST = 12;
const MOST_VALUES = 2000;

export const isTree = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

export const isEmpty = (value: unknown): boolean =>
  value === null ||
  value === undefined ||
  (typeof value === 'string' ? value.trim() === '' : isTree(value) && Object.keys(value).length === 0);

/** Forms spell nesting in their names: `lines[0][product]`, `lines-0-product` or `lines.0.product`. */
export const stepsOf = (name: string): string[] => name.split(/[[\].]|-(?=\d+-)|(?<=-\d+)-/).filter(Boolean);

/** A place in a list, which some frameworks name by a key. */
export const isIndex = (step = ''): boolean => /^((record-)?\d+|[\da-f-]{36})$/.test(step);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function valuesIn(given: unknown, path: string[] = [], isAside = false): SentValue[] {
  if (isTree(given) && !(Array.isArray(given) && !given.some(isTree)) && path.length < DEEPEST) {
    return Object.entries(given).flatMap(([name, value]) =>
      valuesIn(name.endsWith('[]') ? [value].flat() : value, [...path, ...stepsOf(name)], isAside),
    );
  }
  const inner = typeof given === 'string' && /^[[{]/.test(given) ? parseJson(given) : undefined;
  if (isTree(inner)) return [{ path, value: given, isAside: true }, ...valuesIn(inner, path, true)];
  return given === undefined ? [] : [{ path, value: given, isAside: isAside || path.length === 0 }];
}

export function sentBy({ sent, url }: SeenRequest): SentValue[] {
  const query = Object.fromEntries(new URL(url).searchParams);
  return [...valuesIn(query, [], true), ...valuesIn(sent)].slice(0, MOST_VALUES);
}
