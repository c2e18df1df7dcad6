import { type Context, createRouteMatcher, type Route } from 'webscope/plugin';
import { isOwnSite } from './links.ts';

/** What a route has done in this server's browser tabs. */
export interface Seen {
  statuses: Set<number>;
  /** From the server's traces. */
  tables: Set<string>;
  writes: Set<string>;
}

export async function routesSeen(context: Context, routes: Route[]): Promise<Map<Route, Seen>> {
  const match = createRouteMatcher(routes);
  const seen = new Map<Route, Seen>();
  for (const { method, url, status, trace } of context.traffic()) {
    const route = status && isOwnSite(url, context.project) ? match(method, url, context.note) : undefined;
    if (!route || !status) continue;
    const done = seen.get(route) ?? { statuses: new Set(), tables: new Set(), writes: new Set() };
    seen.set(route, done);
    done.statuses.add(status);
    for (const { table, isWrite } of (await trace?.(0))?.queries ?? []) {
      if (table) done.tables.add(table);
      if (table && isWrite) done.writes.add(table);
    }
  }
  return seen;
}
