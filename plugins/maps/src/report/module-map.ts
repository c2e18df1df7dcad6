import { basename } from 'node:path';
import { at, type Context, type Gap, type Location, type Route } from 'webscope/plugin';
import { audit } from '../audit/findings.ts';
import { loadAppMap } from '../graph/app-map.ts';
import { loadFlows } from '../graph/flows.ts';
import { asGap, callName } from '../graph/links.ts';
import { loadReaches } from '../graph/reach.ts';
import { endpointsOf } from '../graph/select.ts';
import { groupBy, unique } from '../lists.ts';
import { distinctGaps } from '../names.ts';

/** What `report --json` writes, and what the page is drawn from. `endpoints` lists hold indexes into the top-level one. */
export interface ModuleMap {
  format: 1;
  project: string;
  screens: (Location & { path: string; endpoints: number[]; flows: string[] })[];
  endpoints: (Pick<Route, 'method' | 'path' | 'handler' | 'name' | 'assumed' | 'file' | 'line'> & {
    services: (Location & { name: string })[];
    models: string[];
    tables: string[];
    writes?: string[];
    flows: string[];
  })[];
  /** One that the code queries but does not declare has no location. */
  tables: (Partial<Location> & { name: string })[];
  findings: (Location & {
    field: string;
    table: string;
    column: string;
    faults: string[];
    heuristic: boolean;
    endpoints: number[];
  })[];
  unmatched: (Location & { call: string })[];
  unresolved: Gap[];
  flows: string[];
}

const placeOf = ({ file, line }: Location): Location => ({ file, line });

export async function buildModuleMap(context: Context): Promise<ModuleMap> {
  const map = await loadAppMap(context);
  const [reaches, saved, rules, tables, models] = await Promise.all([
    loadReaches(context),
    loadFlows(context, map),
    context.facts('rule'),
    context.facts('table'),
    context.facts('model'),
  ]);
  const indexOf = new Map(map.routes.map((route, index) => [route, index]));
  const indexesOf = (routes: Route[]) => routes.flatMap((route) => indexOf.get(route) ?? []);
  const byHandler = groupBy(map.routes, at);

  const endpoints = map.routes.map((route) => {
    const { method, path, handler, name, assumed } = route;
    const behind = reaches.behind(route);
    return {
      ...{ method, path, handler, name, assumed, ...placeOf(route) },
      services: behind.services.map((service) => ({ name: service.name, ...placeOf(service) })),
      models: behind.models.map((model) => model.name),
      tables: behind.tables,
      writes: behind.writes,
      flows: saved.flows.filter((flow) => flow.routes.has(route)).map((flow) => flow.name),
    };
  });
  const declared = new Map(tables.map((table) => [table.name, placeOf(table)]));
  return {
    format: 1,
    project: basename(context.root),
    screens: map.screens.map((screen) => ({
      path: screen.path,
      ...placeOf(screen),
      endpoints: indexesOf(endpointsOf({ screens: [screen], routes: [], links: [] })),
      flows: saved.flows.filter((flow) => flow.screens.has(screen)).map((flow) => flow.name),
    })),
    endpoints,
    tables: unique([...declared.keys(), ...endpoints.flatMap((endpoint) => endpoint.tables)])
      .sort()
      .map((name) => ({ name, ...declared.get(name) })),
    findings: audit(rules, tables, models).findings.map(({ rule, table, column, faults, heuristic }) => ({
      ...{ field: rule.field, ...placeOf(rule), table, column: column.name, faults, heuristic },
      endpoints: indexesOf(rule.handlers.flatMap((handler) => byHandler.get(at(handler)) ?? [])),
    })),
    unmatched: map.links
      .filter(({ state }) => state === 'unmatched')
      .map(({ call }) => ({ call: callName(call), ...placeOf(call) })),
    unresolved: distinctGaps(
      [
        map.gaps.routes,
        map.gaps.screens,
        map.gaps.calls,
        map.links.flatMap(asGap),
        reaches.gaps,
        rules.gaps,
        tables.gaps,
        saved.gaps,
      ].flat(),
    ).map(({ unread, within, columns, ...gap }) => (unread ? { ...gap, reason: `not read: ${gap.reason}` } : gap)),
    flows: saved.flows.map((flow) => flow.name),
  };
}
