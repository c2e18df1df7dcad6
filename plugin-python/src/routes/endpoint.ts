import type { Gap, Location, Route } from 'webscope/plugin';
import type { Class, Func, Made, Value } from '../resolve/values.ts';
import { print } from '../syntax/print.ts';

/** A route, with the code that serves it. */
export interface Endpoint {
  route: Route;
  /** The project's functions that run for it. */
  functions: Func[];
  /** The view class, the project's or a library's, and the keywords that `as_view` was given. */
  view?: Value;
  viewOptions?: ReadonlyMap<string, Value>;
  /** The view's method or action that serves it, or the kind of an admin page. */
  action?: string;
  /** The model that an admin page edits. */
  model?: Class;
  /** The Flask app and the blueprints that it lies in. */
  owners?: Made[];
}

export interface RouteTable {
  endpoints: Endpoint[];
  gaps: Gap[];
}

/** A gap at the expression that could not be read, or else at the declaration that used it. */
export function unresolved(what: string, value: Value | undefined, declared: Location): Gap {
  const origin = value?.kind === 'unknown' ? value.origin : undefined;
  if (!origin) return { file: declared.file, line: declared.line, reason: `${what} is computed at run time` };
  return { file: origin.file, line: origin.node.line, reason: `${what} could not be resolved: ${print(origin.node)}` };
}

/** Routes that a library declares or collects. */
export const unreadRoutes = (owner: string, { file, line }: Location): Gap => ({
  file,
  line,
  reason: `the routes of ${owner}`,
  unread: true,
});

export const joinAssumptions = (...parts: (string | undefined)[]): string | undefined =>
  parts.some(Boolean) ? [...new Set(parts.filter(Boolean).join('; ').split('; '))].join('; ') : undefined;

/** HEAD and OPTIONS are left out unless they are all there is. */
export function describeMethods(methods: string[]): string {
  const all = [...new Set(methods.map((method) => method.toUpperCase()))];
  const main = all.filter((method) => method !== 'OPTIONS' && (method !== 'HEAD' || !all.includes('GET')));
  return (main.length > 0 ? main : all).join('|');
}

export const unlessEmpty = (names: string[]): string[] | undefined =>
  names.length > 0 ? [...new Set(names)] : undefined;

export const HTTP_VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options', 'trace'];
