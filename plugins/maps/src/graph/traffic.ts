import { type Context, createRouteMatcher, type Route } from 'webscope/plugin';
import { isOwnSite } from './links.ts';

/** The statuses that each route has answered with in this server's browser tabs. */
export function statusesSeen(context: Context, routes: Route[]): Map<Route, Set<number>> {
  const match = createRouteMatcher(routes);
  const seen = new Map<Route, Set<number>>();
  for (const { method, url, status } of context.traffic()) {
    const route = status && isOwnSite(url, context.project) ? match(method, url, context.note) : undefined;
    if (route && status) seen.set(route, (seen.get(route) ?? new Set<number>()).add(status));
  }
  return seen;
}
