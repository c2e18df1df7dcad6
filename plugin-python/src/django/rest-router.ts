import { declaredIn, inherited, isA, libraryBases, projectLineage } from '../resolve/classes.ts';
import {
  argument,
  assumptionOf,
  type Class,
  locationOf,
  type Made,
  scalarOf,
  shortName,
  textOf,
  textsOf,
} from '../resolve/values.ts';
import { type RouteTable, unresolved } from '../routes/endpoint.ts';
import { modelOfQuery } from './apps.ts';
import { below, type Place, routeAt } from './place.ts';
import { pathFromRegex } from './regex-path.ts';
import { classEndpoints } from './views.ts';

/** Method, action, and the library bases that supply the action. */
const LIST_ACTIONS: [string, string, RegExp][] = [
  ['get', 'list', /(ListModelMixin|ModelViewSet)$/],
  ['post', 'create', /(CreateModelMixin|\.ModelViewSet)$/],
];
const DETAIL_ACTIONS: [string, string, RegExp][] = [
  ['get', 'retrieve', /(RetrieveModelMixin|ModelViewSet)$/],
  ['put', 'update', /(UpdateModelMixin|\.ModelViewSet)$/],
  ['patch', 'partial_update', /(UpdateModelMixin|\.ModelViewSet)$/],
  ['delete', 'destroy', /(DestroyModelMixin|\.ModelViewSet)$/],
];

/** The routes of a Django REST framework router, without their `.json` twins. */
export function routerEndpoints(router: Made, outer: Place): RouteTable {
  const table: RouteTable = { endpoints: [], gaps: [] };
  const slash = scalarOf(
    router.attributes.get('trailing_slash') ?? router.kwargs.get('trailing_slash') ?? argument(router, '', 0),
  );
  const end = slash === false || slash === '' ? '' : '/';
  for (const call of registrations(router)) {
    const [prefix, viewset] = [argument(call, 'prefix', 0), argument(call, 'viewset', 1)];
    const text = textOf(prefix);
    if (text === undefined) table.gaps.push(unresolved('the prefix', prefix, call));
    else if (viewset?.kind === 'library')
      table.gaps.push({
        ...locationOf(call),
        reason: `the routes of ${viewset.name} are declared outside the project`,
      });
    else if (viewset?.kind !== 'class') table.gaps.push(unresolved('the viewset', viewset, call));
    else {
      const place = { ...below(outer, {}, assumptionOf(prefix) ?? call.condition), declared: locationOf(call) };
      const basename =
        textOf(argument(call, 'basename', 2)) ?? modelOfQuery(inherited(viewset, 'queryset'))?.name.toLowerCase();
      for (const { parts, name, actions, options } of viewsetRoutes(viewset)) {
        const path = [parentPrefix(router), text, ...parts].filter(Boolean).join('/');
        const mounted = below(place, pathFromRegex(path && path + end));
        table.endpoints.push(
          ...classEndpoints(viewset, actions, {
            name: basename && `${basename}-${name}`,
            place: mounted,
            wrappers: [],
            options,
          }),
        );
      }
    }
  }
  if (isA(router, /\.DefaultRouter$/) && scalarOf(router.attributes.get('include_root_view')) !== false) {
    const place = { ...outer, declared: locationOf(router) };
    table.endpoints.push({
      functions: [],
      route: routeAt(place, 'api-root', { method: 'GET', handler: 'APIRootView' }),
    });
  }
  return table;
}

/** Its own, and those of the routers whose `registry` was added to it. */
function registrations(router: Made, seen: Made[] = []): Made[] {
  if (seen.includes(router)) return [];
  return router.calls.flatMap((call) => {
    const [source] = call.args;
    const extendsRegistry = shortName(call) === 'extend' && source?.kind === 'member' && source.name === 'registry';
    if (extendsRegistry && source.of.kind === 'made') return registrations(source.of, [...seen, router]);
    return shortName(call) === 'register' ? [call] : [];
  });
}

/** What drf-nested-routers puts before a nested router's prefixes. */
function parentPrefix(router: Made): string {
  const [parent, prefix] = [argument(router, 'parent_router', 0), textOf(argument(router, 'parent_prefix', 1))];
  if (parent?.kind !== 'made' || prefix === undefined) return '';
  const viewset = registrations(parent).find(({ args }) => textOf(args[0]) === prefix)?.args[1];
  const lookup = lookupGroup(
    viewset?.kind === 'class' ? viewset : undefined,
    `${textOf(router.kwargs.get('lookup')) ?? 'nested_1'}_`,
  );
  return [parentPrefix(parent), prefix, lookup].filter(Boolean).join('/');
}

function lookupGroup(viewset: Class | undefined, prefix = ''): string {
  const option = (name: string) => viewset && textOf(inherited(viewset, name));
  return `(?P<${prefix}${option('lookup_url_kwarg') ?? option('lookup_field') ?? 'pk'}>${option('lookup_value_regex') ?? '[^/.]+'})`;
}

function viewsetRoutes(viewset: Class) {
  const bases = libraryBases(viewset);
  const standard = (name: string, parts: string[], table: typeof LIST_ACTIONS) => {
    const supplied = table.filter(
      ([, action, supplier]) => inherited(viewset, action) || bases.some((base) => supplier.test(base)),
    );
    return {
      parts,
      name,
      actions: supplied.map(([verb, action]): [string, string] => [verb, action]),
      options: undefined,
    };
  };
  const extras = extraActions(viewset);
  const lookup = lookupGroup(viewset);
  return [
    standard('list', [], LIST_ACTIONS),
    ...extras.filter(({ isDetail }) => !isDetail),
    standard('detail', [lookup], DETAIL_ACTIONS),
    ...extras.filter(({ isDetail }) => isDetail).map((extra) => ({ ...extra, parts: [lookup, ...extra.parts] })),
  ];
}

function extraActions(viewset: Class) {
  const methods = declaredIn(projectLineage(viewset)).flatMap(({ value }) =>
    value?.kind === 'function' ? [value] : [],
  );
  return methods
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ name, decorators }) => {
      const action = decorators.find((decorator) => shortName(decorator) === 'action');
      if (action?.kind !== 'made') return [];
      const verbs = textsOf(argument(action, 'methods', 0));
      // `@publish.mapping.delete` sends one more method of the same path elsewhere.
      const mapped = methods.flatMap((other) =>
        other.node.decorators.flatMap((node): [string, string][] => {
          const owner =
            node.kind === 'attribute' &&
            node.object.kind === 'attribute' &&
            node.object.name === 'mapping' &&
            node.object.object;
          return owner && owner.kind === 'name' && owner.name === name ? [[node.name, other.name]] : [];
        }),
      );
      return {
        isDetail: scalarOf(argument(action, 'detail', 1)) === true,
        parts: [textOf(action.kwargs.get('url_path')) ?? name],
        name: textOf(action.kwargs.get('url_name')) ?? name.replaceAll('_', '-'),
        actions: [
          ...(verbs.length > 0 ? verbs : ['get']).map((verb): [string, string] => [verb.toLowerCase(), name]),
          ...mapped,
        ],
        options: action.kwargs,
      };
    });
}
