import { isA, qualifiedName } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import {
  argument,
  assumptionOf,
  isAbsent,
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
} from '../routes/endpoint.ts';
import { below, type Place, routeAt } from './place.ts';

export const NINJA_API = /^ninja\w*\b.*\.Ninja\w*API$/;
const ROUTER = /^ninja\w*\b.*Router(Paginated)?$/;

interface Mounting {
  prefix: string;
  auth?: Value;
  assumed?: string;
  above: Made[];
}

/** The operations of a Django Ninja API. Its schema and its page of docs are left out. */
export function ninjaEndpoints(api: Made, outer: Place, resolver: Resolver): RouteTable {
  const table: RouteTable = { endpoints: [], gaps: [] };
  const namespace = textOf(api.kwargs.get('urls_namespace')) ?? `api-${textOf(api.kwargs.get('version')) ?? '1.0.0'}`;
  const place = { ...outer, namespace: `${outer.namespace}${namespace}:` };

  function descend(mounting: Mounting, path: Value | undefined, call: Made): Mounting | undefined {
    const text = textOf(path);
    if (text === undefined) table.gaps.push(unresolved('the path', path, call));
    if (text === undefined) return undefined;
    return {
      ...mounting,
      prefix: [mounting.prefix, text].filter(Boolean).join('/'),
      auth: call.kwargs.get('auth') ?? mounting.auth,
      assumed: joinAssumptions(mounting.assumed, assumptionOf(path), call.condition),
    };
  }

  function visit(router: Made, given: Mounting): void {
    if (given.above.includes(router)) return;
    const mounting = { ...given, auth: router.kwargs.get('auth') ?? given.auth, above: [...given.above, router] };
    const byDefault = router.kwargs.get('default_router');
    if (byDefault?.kind === 'made') visit(byDefault, mounting);
    for (const call of router.calls) {
      const method = shortName(call);
      const decorated = call.calls.map(({ args }) => args[0]);
      if (method === 'add_router') addRouter(call, mounting);
      else if (HTTP_VERBS.includes(method)) declare(call, mounting, [method], 0, decorated);
      else if (method === 'api_operation') declare(call, mounting, textsOf(argument(call, 'methods', 0)), 1, decorated);
      else if (method === 'add_api_operation')
        declare(call, mounting, textsOf(argument(call, 'methods', 1)), 0, [argument(call, 'view_func', 2)]);
      else if (method.endsWith('_controllers')) table.gaps.push(unreadRoutes('Ninja controllers', call));
    }
  }

  function addRouter(call: Made, outside: Mounting): void {
    const given = argument(call, 'router', 1);
    const dotted = textOf(given);
    const router = dotted ? resolver.importDotted(dotted) : given;
    const mounting = descend(outside, argument(call, 'prefix', 0), call);
    if (router?.kind === 'made' && isA(router, ROUTER)) {
      if (mounting) visit(router, mounting);
    } else if (router?.kind === 'unknown') table.gaps.push(unresolved('the router', router, call));
    else table.gaps.push(unreadRoutes(dotted ?? shortName(router), call));
  }

  function declare(call: Made, outside: Mounting, verbs: string[], pathAt: number, views: (Value | undefined)[]): void {
    const mounting = descend(outside, argument(call, 'path', pathAt), call);
    if (!mounting) return;
    const { prefix, auth, assumed } = mounting;
    const path = prefix.replace(/\/+/g, '/').replace(/^\//, '').replaceAll('{', '<').replaceAll('}', '>');
    const guards = isAbsent(auth) ? [] : (auth?.kind === 'list' ? itemsOf(auth) : [auth]).map(shortName);
    for (const view of views) {
      if (view?.kind !== 'function') {
        table.gaps.push(unresolved('the view', view, call));
        continue;
      }
      const served = {
        ...locationOf(view),
        method: describeMethods(verbs) || 'ANY',
        handler: qualifiedName(view),
        middleware: unlessEmpty(guards.filter(Boolean)),
      };
      const at = { ...below(place, { path }, assumed), declared: locationOf(call) };
      table.endpoints.push({
        functions: [view],
        route: routeAt(at, textOf(call.kwargs.get('url_name')) ?? view.name, served),
      });
    }
  }

  visit(api, { prefix: '', above: [] });
  return table;
}
