import type { Route } from '../api/facts/index.ts';
import type { OnDoubt } from './matching/constraint.ts';
import { fits } from './matching/fit.ts';
import { withoutGroups } from './matching/optional-groups.ts';
import { literalPrefix, parseDomain, parsePath, specificity, type Token } from './matching/pattern.ts';
import { parseTarget, type Target } from './matching/target.ts';

/** Longer paths match nothing: web servers refuse them too. */
const LONGEST_PATH = 4096;

interface Candidate {
  route: Route & { ordered?: boolean };
  order: number;
  methods: string[];
  path: Token[];
  domain?: Token[];
}

/**
 * Finds the route that serves a URL or a path. The most specific route wins, unless an `ordered`
 * one that also fits is declared before it in the same file.
 */
export function createRouteMatcher(
  routes: Route[],
): (method: string, url: string, onDoubt?: OnDoubt) => Route | undefined {
  const byPrefix = new Map<string, { route: Route; order: number; spelling: string }[]>();
  routes.forEach((route, order) => {
    for (const spelling of withoutGroups(route.path)) {
      const prefix = literalPrefix(spelling);
      const sharing = byPrefix.get(prefix) ?? [];
      sharing.push({ route, order, spelling });
      byPrefix.set(prefix, sharing);
    }
  });

  // Most paths are never asked for, so each is parsed when a URL first starts like it.
  const parsed = new Map<string, Candidate[]>();
  function candidatesAt(prefix: string): Candidate[] {
    const candidates =
      parsed.get(prefix) ??
      byPrefix.get(prefix)?.map(({ route, order, spelling }) => ({
        route,
        order,
        methods: route.method.toUpperCase().split('|'),
        path: parsePath(spelling, route.constraints),
        domain: route.domain ? parseDomain(route.domain, route.constraints) : undefined,
      }));
    if (candidates) parsed.set(prefix, candidates);
    return candidates ?? [];
  }

  return (method, url, onDoubt) => {
    const target = parseTarget(method, url, LONGEST_PATH);
    if (!target) return undefined;
    const matches: Candidate[] = [];
    for (const prefix of prefixesOf(target.path))
      for (const candidate of candidatesAt(prefix)) if (serves(candidate, target, onDoubt)) matches.push(candidate);
    return choose(
      matches.sort((a, b) => a.order - b.order),
      target,
    );
  };
}

function prefixesOf(path: string): string[] {
  const prefixes: string[] = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) prefixes.push(path.slice(0, end));
  return [...prefixes, path];
}

function serves({ methods, path, domain }: Candidate, target: Target, onDoubt?: OnDoubt): boolean {
  const allowed =
    target.method === 'ANY' ||
    methods.some(
      (method) => method === 'ANY' || method === target.method || (method === 'GET' && target.method === 'HEAD'),
    );
  return (
    allowed &&
    fits(path, target.path, '/', onDoubt) &&
    (!domain || !target.host || fits(domain, target.host, '.', onDoubt))
  );
}

function choose(matches: Candidate[], target: Target): Route | undefined {
  if (matches.length < 2) return matches[0]?.route;
  const best = matches.reduce((leader, other) => (rank(other, target) > rank(leader, target) ? other : leader));
  const shadowing = matches.find(
    ({ route }) =>
      route.ordered &&
      declaringFile(route) === declaringFile(best.route) &&
      route.domain === best.route.domain &&
      endsInSlash(route) === endsInSlash(best.route) &&
      target.method !== 'ANY',
  );
  return (shadowing && shadowing.order < best.order ? shadowing : best).route;
}

/** Sorts as text: the greater, the better. */
function rank({ route, methods, path, domain }: Candidate, target: Target): string {
  const flags = [
    Boolean(domain) === Boolean(target.host),
    endsInSlash(route) === target.endsInSlash,
    methods.includes(target.method === 'ANY' ? 'GET' : target.method),
  ];
  return specificity(path) + flags.map(Number).join('');
}

const declaringFile = (route: Route): string => (route.declared ?? route).file;

const endsInSlash = (route: Route): boolean => route.path.endsWith('/');
