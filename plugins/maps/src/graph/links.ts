import { type Call, createRouteMatcher, type Gap, type ProjectSettings, type Route } from 'webscope/plugin';
import { groupBy, unique } from '../lists.ts';
import { isLiteral, segmentsOf } from '../names.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$|\.localhost$/;

/** A call and the route that serves it. */
export type Link =
  | { state: 'tied'; call: Call; route: Route }
  | { state: 'unmatched' | 'unresolved' | 'external'; call: Call; route?: undefined; why?: string };

export function createLinker(routes: Route[], project: ProjectSettings): (call: Call) => Link {
  const match = createRouteMatcher(routes.filter((route) => !isFallback(route)));
  const byName = groupBy(routes, ({ name }) => name);

  const find = ({ path, routeName, origin = '' }: Call, method: string): Route | undefined =>
    routeName
      ? byName
          .get(routeName)
          ?.find((route) => route.method === 'ANY' || route.method.includes(method === 'HEAD' ? 'GET' : method))
      : match(method, origin + path);

  return (call) => {
    if (routes.length === 0 || (call.origin && !isOwnSite(call.origin, project))) return { state: 'external', call };
    if (!call.path && !call.routeName) return { state: 'unresolved', call, why: 'its URL is computed' };
    const route = call.method === 'ANY' ? undefined : find(call, call.method.toUpperCase());
    if (route) return { state: 'tied', call, route };

    const [first, ...others] = unique(METHODS.map((method) => find(call, method))).filter((each) => each !== undefined);
    if (!first && call.path?.startsWith('/{')) return { state: 'unresolved', call, why: 'its start is computed' };
    if (!first) return { state: 'unmatched', call };
    const methods = [first, ...others].map(({ method }) => method).join(', ');
    if (call.method !== 'ANY') return { state: 'unmatched', call, why: `only ${methods} there` };
    return others.length === 0
      ? { state: 'tied', call, route: first }
      : { state: 'unresolved', call, why: `it may be ${methods}` };
  };
}

/** A route that takes every URL, such as a single-page app's shell, says nothing about where a call was meant to go. */
export const isFallback = (route: Route): boolean =>
  !segmentsOf(route.path).some(isLiteral) && createRouteMatcher([route])('ANY', '/x'.repeat(12)) !== undefined;

/** Whether a URL belongs to the app and not to a third party. */
export function isOwnSite(url: string, { base_url, origins }: ProjectSettings): boolean {
  const hostOf = (text = '') => (URL.canParse(text) ? new URL(text).hostname : undefined);
  const host = hostOf(url);
  return host !== undefined && (LOOPBACK.test(host) || [base_url, ...origins].some((own) => hostOf(own) === host));
}

export const callName = ({ method, origin = '', path, routeName }: Call): string =>
  `${method} ${path ? origin + path : routeName ? `route ${routeName}` : 'call'}`;

export const asGap = (link: Link): Gap[] =>
  link.state === 'unresolved'
    ? [{ file: link.call.file, line: link.call.line, reason: `${callName(link.call)}: ${link.why}` }]
    : [];
