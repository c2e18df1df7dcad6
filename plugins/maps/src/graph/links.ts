import { type Call, createRouteMatcher, type Gap, type ProjectSettings, type Route } from 'webscope/plugin';
import { groupBy, unique } from '../lists.ts';
import { isLiteral, segmentsOf } from '../names.ts';
import { prefixFinder } from './prefixes.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$|\.localhost$/;
/** A part with such a name identifies a record. */
const ONE_VALUE = /(^|_)(id|uuid|ulid|pk|slug|token|username)$|[a-z](Id|ID|Uuid|Slug|Token)$/;

/** A call and the route that serves it. */
export type Link =
  | { state: 'tied'; call: Call; route: Route; rivals: Route[] }
  | { state: 'unmatched' | 'unresolved' | 'external'; call: Call; route?: undefined; why?: string };

export function createLinker(routes: Route[], project: ProjectSettings): (call: Call) => Link {
  const specific = routes.filter((route) => !isFallback(route));
  const match = createRouteMatcher(specific);
  const tie = (call: Call, route: Route): Link => ({
    state: 'tied',
    call,
    route,
    rivals: rivalsOf(call, route, specific),
  });
  const actions = new Map<string | undefined, Route>(routes.map((route) => [route.path, route]));
  const withoutPrefix = prefixFinder(specific);
  const byName = groupBy(routes, ({ name }) => name);
  const byPath = groupBy(routes, ({ path }) => path);
  /** A name stands for a URL, whose other methods often have no name: `post(route('login'))`. */
  const atName = (name: string): Route[] => {
    const named: Route[] = byName.get(name) ?? [];
    const atSameUrl = ({ path, domain }: Route) => byPath.get(path)?.filter((route) => route.domain === domain) ?? [];
    return [...named, ...named.flatMap(atSameUrl)];
  };

  const find = (
    { path, routeName, origin = '' }: Call,
    method: string,
    onDoubt: (reason: string) => void,
  ): Route | undefined =>
    routeName
      ? atName(routeName).find(
          (route) => route.method === 'ANY' || route.method.includes(method === 'HEAD' ? 'GET' : method),
        )
      : match(method, origin + path, onDoubt);

  const link = (call: Call, onDoubt: (reason: string) => void): Link => {
    if (routes.length === 0 || (call.origin && !isOwnSite(call.origin, project))) return { state: 'external', call };
    const action = call.method === 'ACTION' && actions.get(call.path);
    if (action) return { state: 'tied', call, route: action, rivals: [] };
    if (!call.path && !call.routeName) return { state: 'unresolved', call, why: 'its URL is computed' };
    const route = call.method === 'ANY' ? undefined : find(call, call.method.toUpperCase(), onDoubt);
    if (route) return tie(call, route);

    const [first, ...others] = unique(METHODS.map((method) => find(call, method, onDoubt))).filter(
      (each) => each !== undefined,
    );
    if (!first && call.path?.startsWith('/{')) return { state: 'unresolved', call, why: 'its start is computed' };
    if (!first) return { state: 'unmatched', call };
    const methods = [first, ...others].map(({ method }) => method).join(', ');
    if (call.method !== 'ANY') return { state: 'unmatched', call, why: `only ${methods} there` };
    return others.length === 0 ? tie(call, first) : { state: 'unresolved', call, why: `it may be ${methods}` };
  };

  return (call) => {
    const doubts: string[] = [];
    const whole = call.prefix ? withoutPrefix(call) : call;
    if (!whole)
      return { state: 'unresolved', call, why: `${call.prefix} comes before it, and is known only at run time` };
    const onDoubt = (reason: string) => doubts.push(reason);
    let found = link(whole, onDoubt);
    // A base URL that no .env file in the checkout sets is one more start that is known only at run time.
    const unset = found.state === 'unmatched' && /(\w+) is not set/.exec(whole.assumed ?? '')?.[1];
    const rooted = unset && withoutPrefix({ ...whole, prefix: unset });
    if (rooted) found = link(rooted, onDoubt);
    return doubts.length > 0 ? { state: 'unresolved', call, why: doubts[0] } : found;
  };
}

/** The other routes that the call may go to, since an unknown part can hold a route's own word, or several segments. */
function rivalsOf({ path = '', routeName, method }: Call, tied: Route, routes: Route[]): Route[] {
  let isOpen = false;
  const widened = path.replace(/\{([^{}]*)\}/g, (_, name: string) => {
    if (ONE_VALUE.test(name)) return '{one}';
    isOpen = true;
    return '{any}';
  });
  if (routeName || !isOpen) return [];
  const fits = createRouteMatcher([{ ...tied, method: 'ANY', path: widened, constraints: { any: '.+' } }]);
  const takesMethod = (route: Route) =>
    method === 'ANY' || route.method === 'ANY' || route.method.includes(method.toUpperCase());
  // Matching is slow, and a rival must have each word of the call's path.
  const words = path.replace(/\{[^{}]*\}/g, ' ').match(/(?<=\/)\w+(?=\/|$)/g) ?? [];
  const mayFit = (route: Route) => words.every((word) => route.path.includes(word)) && takesMethod(route);
  return routes.filter((route) => route.path !== tied.path && mayFit(route) && fits('ANY', route.path));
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

export const callName = ({ method, origin = '', prefix, path, routeName }: Call): string =>
  `${method} ${path ? (prefix ? '…' : origin) + path : routeName ? `route ${routeName}` : 'call'}`;

export function asGap(link: Link): Gap[] {
  const why = link.state === 'tied' ? guessIn(link.route, link.rivals) : link.state === 'unresolved' && link.why;
  return why ? [{ file: link.call.file, line: link.call.line, reason: `${callName(link.call)}: ${why}` }] : [];
}

const guessIn = (route: Route, [first, ...others]: Route[]): string | undefined =>
  first && `${route.path} is a guess, it may be ${first.path}${others.length > 0 ? ` or ${others.length} more` : ''}`;
