import { type Context, createRouteMatcher, type Gap, type Route } from 'webscope/plugin';
import type { AppMap, MappedScreen } from './app-map.ts';

/** A saved flow, by what it visits. */
export interface Flow {
  name: string;
  routes: Set<Route>;
  screens: Set<MappedScreen>;
}

export async function loadFlows(context: Context, map: AppMap): Promise<{ flows: Flow[]; gaps: Gap[] }> {
  const { flows, gaps } = await context.flows();
  const match = createRouteMatcher(map.routes);
  return {
    gaps,
    flows: flows.map(({ name, requests, screens }) => ({
      name,
      routes: new Set(requests.flatMap(({ method, path }) => match(method, path, context.note) ?? [])),
      screens: new Set(screens.flatMap((path) => map.screenAt(path) ?? [])),
    })),
  };
}
