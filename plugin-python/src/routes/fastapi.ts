import { FASTAPI_APP } from '../resolve/attributes.ts';
import { isA, methodOf, qualifiedName } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import {
  argument,
  assumptionOf,
  constant,
  itemsOf,
  locationOf,
  type Made,
  shortName,
  textOf,
  textsOf,
  type Value,
} from '../resolve/values.ts';
import {
  describeMethods,
  HTTP_VERBS,
  joinAssumptions,
  type RouteTable,
  unlessEmpty,
  unreadRoutes,
  unresolved,
} from './endpoint.ts';
import { findApps } from './factories.ts';

const ROUTER = /^(fastapi|starlette)\w*\b.*\.(API|Inferring)?Router$/;
const DECLARES_ROUTE = /^(add_)?(api_)?(websocket_)?route$|^websocket$/;

interface Place {
  prefix: string;
  dependencies: string[];
  assumed?: string;
  /** The routers above, so that a cycle ends. */
  above: Made[];
}

export function fastapiRoutes(resolver: Resolver): RouteTable {
  const table: RouteTable = { endpoints: [], gaps: [] };
  const visited = new Set<Made>();
  const apps = findApps(resolver, FASTAPI_APP);
  const mounted = new Set(
    [...resolver.callsOf('mount'), ...resolver.callsOf('Mount')].map((made) => argument(made, 'app', 1)),
  );

  function descend(place: Place, prefix: Value | undefined, declared: Made): Place | undefined {
    const text = textOf(prefix ?? constant(''));
    if (text === undefined) table.gaps.push(unresolved('the prefix', prefix, declared));
    if (text === undefined) return undefined;
    const dependencies = [...place.dependencies, ...dependencyNames(declared)];
    const assumed = joinAssumptions(place.assumed, assumptionOf(prefix), declared.condition);
    return { ...place, prefix: place.prefix + text, dependencies, assumed };
  }

  function visit(router: Made, outer: Place | undefined): void {
    visited.add(router);
    if (!outer || outer.above.includes(router)) return;
    const place = descend({ ...outer, above: [...outer.above, router] }, router.kwargs.get('prefix'), router);
    if (!place) return;
    const listed = itemsOf(router.kwargs.get('routes')).filter((item) => item.kind === 'made');
    for (const call of [...listed, ...router.calls]) {
      const method = shortName(call).toLowerCase();
      if (method === 'include_router') includeRouter(call, place);
      else if (method === 'mount') mount(call, place);
      else if (HTTP_VERBS.includes(method) || DECLARES_ROUTE.test(method)) declare(call, method, place);
    }
  }

  function includeRouter(call: Made, place: Place): void {
    const router = argument(call, 'router', 0);
    const isEmpty =
      router?.kind === 'made' && isA(router, ROUTER) && !router.kwargs.has('routes') && router.calls.length === 0;
    if (!isEmpty) include(router, call, descend(place, call.kwargs.get('prefix'), call));
  }

  function include(router: Value | undefined, call: Made, place: Place | undefined): void {
    if (router?.kind === 'made' && (isA(router, ROUTER) || isA(router, FASTAPI_APP))) visit(router, place);
    else if (router?.kind === 'unknown') table.gaps.push(unresolved('the router', router, call));
    else table.gaps.push(unreadRoutes(shortName(router), call));
  }

  function mount(call: Made, outer: Place): void {
    const app = argument(call, 'app', 1);
    if (isA(app, /StaticFiles$/)) return;
    // A mounted app has its own dependencies.
    const place = descend({ ...outer, dependencies: [] }, argument(call, 'path', 0), call);
    if (place) place.prefix = place.prefix.replace(/\/$/, '');
    if (call.kwargs.has('routes')) visit(call, place);
    else include(app, call, place);
  }

  function declare(call: Made, verb: string, outer: Place): void {
    const place = descend(outer, argument(call, 'path', 0), call);
    if (!place) return;
    const methods = HTTP_VERBS.includes(verb) ? [verb] : textsOf(call.kwargs.get('methods'));
    for (const handler of call.calls.length > 0
      ? call.calls.map(({ args }) => args[0])
      : [argument(call, 'endpoint', 1)]) {
      if (handler?.kind === 'unknown') table.gaps.push(unresolved('the handler', handler, call));
      const func = handler?.kind === 'function' ? handler : undefined;
      const own = handler?.kind === 'class' ? HTTP_VERBS.flatMap((name) => methodOf(handler, name) ?? []) : [];
      const served = methods.length > 0 ? methods : own.length > 0 ? own.map(({ name }) => name) : ['GET'];
      table.endpoints.push({
        functions: func ? [func] : own,
        route: {
          ...locationOf(func ?? (handler?.kind === 'class' ? handler : call)),
          method: verb.includes('websocket') ? 'WS' : describeMethods(served),
          path: place.prefix || '/',
          handler: func ? qualifiedName(func) : shortName(handler) || 'unresolved',
          name: textOf(call.kwargs.get('name')) ?? shortName(handler),
          middleware: unlessEmpty(place.dependencies),
          declared: locationOf(call),
          assumed: place.assumed,
          ordered: true,
        },
      });
    }
  }

  for (const app of apps) if (!mounted.has(app)) visit(app, { prefix: '', dependencies: [], above: [] });
  for (const router of resolver.made) {
    const hasRoutes = router.calls.some((call) => HTTP_VERBS.includes(shortName(call)));
    if (hasRoutes && !visited.has(router) && isA(router, ROUTER)) {
      table.gaps.push({ ...locationOf(router), reason: 'routers that no app is seen to include', unread: true });
    }
  }
  return table;
}

const dependencyNames = ({ kwargs }: Made): string[] =>
  itemsOf(kwargs.get('dependencies')).flatMap(
    (item) => (item.kind === 'made' && shortName(argument(item, 'dependency', 0))) || [],
  );
