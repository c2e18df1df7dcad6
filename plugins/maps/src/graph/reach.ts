import { at, type Context, type Gap, type Location, type Model, type Reach, type Route } from 'webscope/plugin';
import { groupBy, unique, uniqueBy } from '../lists.ts';

/** What lies behind an endpoint. */
export interface Behind {
  services: Reach['services'];
  inputs: Location[];
  models: (Partial<Model> & { name: string })[];
  /** Its models' tables, and those that it queries directly. */
  tables: string[];
  /** Those of `tables` that it may change. Missing when its pack cannot tell. */
  writes?: string[];
  /** Something in its handler was not read. */
  isPartial: boolean;
}

export interface Reaches {
  behind(route: Route): Behind;
  /** Whether any pack has read this route's handler. */
  follows(route: Route): boolean;
  gaps: Gap[];
}

/** The query for what lies behind these routes. */
export const handlersOf = (routes: Route[]): { handlers: Location[] } => ({
  handlers: uniqueBy(routes, at).map(({ file, line }) => ({ file, line })),
});

/** Follows these routes' handlers, or every handler. */
export async function loadReaches(context: Context, routes?: Route[]): Promise<Reaches> {
  const [reaches, models] = await Promise.all([
    context.facts('reach', routes && handlersOf(routes)),
    context.facts('model'),
  ]);
  const byHandler = groupBy(reaches, at);
  const partial = new Set(reaches.gaps.filter(({ unread, within }) => unread && !within).map(at));
  const byName = new Map(models.map((model) => [model.name, model]));

  const behind = (route: Route): Behind => {
    const found: Reach[] = (byHandler.get(at(route)) ?? []).filter(
      ({ handler }) => !handler || handler === route.handler,
    );
    const tellsWrites = found.length > 0 && found.every(({ writes }) => writes);
    const writes = unique(found.flatMap((reach) => reach.writes ?? []));
    const used: Behind['models'] = unique(found.flatMap((reach) => reach.models)).map(
      (name) => byName.get(name) ?? { name },
    );
    return {
      services: uniqueBy(
        found.flatMap((reach) => reach.services),
        at,
      ),
      inputs: found.flatMap(({ inputs = [] }) => inputs),
      models: used,
      tables: unique([
        ...used.flatMap(({ table }) => table ?? []),
        ...found.flatMap((reach) => reach.tables),
        ...writes,
      ]),
      isPartial: partial.has(at(route)),
      writes: tellsWrites ? writes : undefined,
    };
  };
  // A gap at a model's own line is about that model, not about the others in its file.
  const used = new Set(reaches.flatMap((reach) => reach.models));
  const unused = new Set(models.filter(({ name }) => !used.has(name)).map(at));
  const gaps = [...reaches.gaps, ...models.gaps.filter((gap) => !gap.within && !unused.has(at(gap)))];
  return { behind, follows: (route) => byHandler.has(at(route)), gaps };
}
