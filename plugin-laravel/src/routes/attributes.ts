import { at } from 'webscope/plugin';
import {
  Assumed,
  Closure,
  Instance,
  type Invocation,
  Opaque,
  PhpArray,
  plain,
  textEntries,
  textOf,
  textsOf,
  type Value,
} from '../evaluate/values.ts';
import type { Fn } from '../php/ast.ts';
import { shortName } from '../php/names.ts';

/** What a group passes on to its routes, and what a route can set for itself. */
export interface Attributes {
  prefix: string;
  name: string;
  namespace?: string;
  controller?: string;
  domain?: string;
  middleware: string[];
  withoutMiddleware: string[];
  constraints: Record<string, string>;
  assumptions: string[];
  /** The prefix is computed, so no path below it is known. */
  unresolved?: boolean;
}

export const noAttributes = (): Attributes => ({
  prefix: '',
  name: '',
  middleware: [],
  withoutMiddleware: [],
  constraints: {},
  assumptions: [],
});

const PATTERNS = new Map([
  ['wherenumber', '[0-9]+'],
  ['wherealpha', '[a-zA-Z]+'],
  ['wherealphanumeric', '[a-zA-Z0-9]+'],
  ['whereuuid', '[\\da-fA-F]{8}-[\\da-fA-F]{4}-[\\da-fA-F]{4}-[\\da-fA-F]{4}-[\\da-fA-F]{12}'],
  ['whereulid', '[0-7][0-9a-hjkmnp-tv-zA-HJKMNP-TV-Z]{25}'],
]);

export const joinPath = (...parts: string[]): string =>
  parts
    .flatMap((part) => part.split('/'))
    .filter(Boolean)
    .join('/');

export function nest(outer: Attributes, inner: Attributes): Attributes {
  const isRelative = outer.namespace && inner.namespace && !inner.namespace.startsWith('\\');
  return {
    prefix: joinPath(outer.prefix, inner.prefix),
    name: outer.name + inner.name,
    namespace: (isRelative ? `${outer.namespace}\\${inner.namespace}` : (inner.namespace ?? outer.namespace))?.replace(
      /^\\|\\$/g,
      '',
    ),
    controller: inner.controller ?? outer.controller,
    domain: inner.domain ?? outer.domain,
    middleware: [...outer.middleware, ...inner.middleware],
    withoutMiddleware: [...outer.withoutMiddleware, ...inner.withoutMiddleware],
    constraints: { ...outer.constraints, ...inner.constraints },
    assumptions: [...outer.assumptions, ...inner.assumptions],
    unresolved: outer.unresolved || inner.unresolved,
  };
}

/** Applies a fluent call such as `->prefix('admin')`. Calls that change nothing we state are ignored. */
export function applyAttribute(attributes: Attributes, { name, args }: Pick<Invocation, 'name' | 'args'>): void {
  const [first, second] = args;
  const method = name.toLowerCase();
  const pattern = method === 'wherein' ? textsOf(second).join('|') : PATTERNS.get(method);
  if (pattern) for (const parameter of textsOf(first)) attributes.constraints[parameter] = pattern;
  switch (method) {
    case 'prefix':
      attributes.unresolved ||= first instanceof Opaque;
      attributes.prefix = joinPath(textOf(first) ?? '', attributes.prefix);
      noteAssumption(attributes, 'prefix', first);
      break;
    case 'domain':
      attributes.domain = first instanceof Opaque ? '{domain}' : textOf(first);
      if (plain(first) !== null) noteAssumption(attributes, 'domain', first);
      break;
    case 'name':
    case 'as':
      attributes.name += textOf(first) ?? '';
      break;
    case 'namespace':
    case 'controller':
      attributes[method] = textOf(first);
      break;
    case 'middleware':
      attributes.middleware.push(...middlewareNames(args));
      break;
    case 'withoutmiddleware':
    case 'excluded_middleware':
      attributes.withoutMiddleware.push(...middlewareNames(args));
      break;
    case 'can':
      attributes.middleware.push(`can:${textsOf(...args).join(',')}`);
      break;
    case 'where': {
      const [parameter, expression] = [textOf(first), textOf(second)];
      const entries = parameter && expression ? [[parameter, expression]] : textEntries(first);
      Object.assign(attributes.constraints, Object.fromEntries(entries));
    }
  }
}

/** Applies `['prefix' => 'admin', …]`. */
export function applyOptions(attributes: Attributes, options: Value | undefined): void {
  if (!(options instanceof PhpArray)) return;
  for (const [name, { value }] of options.entries) applyAttribute(attributes, { name: String(name), args: [value] });
}

export function noteAssumption(attributes: Attributes, what: string, value: Value | undefined): void {
  if (value instanceof Assumed) attributes.assumptions.push(`${what} from ${value.setting}`);
}

/** Stands in a list of middleware for those that only running the app would name. */
export const COMPUTED = '(computed)';

export const closureName = (fn: Fn): string => `closure at ${at(fn)}`;

export const middlewareNames = (values: Value[]): string[] =>
  values.flatMap((value) => {
    if (value instanceof PhpArray) return [...middlewareNames(value.values), ...(value.incomplete ? [COMPUTED] : [])];
    if (value instanceof Closure) return closureName(value.fn);
    if (value instanceof Instance) return value.of.name;
    // `Authorize::using(…)` and the like.
    if (value instanceof Opaque) return value.origin ? shortName(value.origin) : COMPUTED;
    return textOf(value) ?? [];
  });
