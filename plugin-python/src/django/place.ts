import type { Location, Route } from 'webscope/plugin';
import { joinAssumptions } from '../routes/endpoint.ts';
import type { PathPattern } from './regex-path.ts';

/** How far down the URL configuration a pattern sits. */
export interface Place extends PathPattern {
  /** `shop:orders:` */
  namespace: string;
  declared: Location;
  assumed?: string;
  /** Django's major version. */
  release: number;
}

export const below = (place: Place, { path, constraints }: Partial<PathPattern>, assumed?: string): Place => ({
  ...place,
  path: place.path + (path ?? ''),
  constraints: constraints ? { ...place.constraints, ...constraints } : place.constraints,
  assumed: joinAssumptions(place.assumed, assumed),
});

export function routeAt(
  place: Place,
  name: string | undefined,
  served: Pick<Route, 'method' | 'handler' | 'middleware'> & Partial<Location>,
): Route {
  const { path, constraints, declared, assumed } = place;
  return {
    file: served.file ?? declared.file,
    line: served.line ?? declared.line,
    method: served.method,
    handler: served.handler,
    middleware: served.middleware,
    path,
    name: name && place.namespace + name,
    constraints: Object.keys(constraints).length > 0 ? constraints : undefined,
    declared,
    assumed,
    ordered: true,
  };
}
