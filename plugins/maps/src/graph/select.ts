import type { Context, Route, Screen } from 'webscope/plugin';
import { unique } from '../lists.ts';
import { mentioning, shortName } from '../names.ts';
import { type AppMap, loadAppMap, loadMapOf, type MappedScreen } from './app-map.ts';
import { isFallback, type Link } from './links.ts';
import { loadReaches } from './reach.ts';

/** The part of the app that a module, a file or a path names. */
export interface Selection {
  screens: MappedScreen[];
  routes: Route[];
  /** Calls that are named themselves, whichever screen makes them. */
  links: Link[];
  /** One screen or endpoint was named, so that no other could belong here. */
  isExact?: boolean;
}

export const isEmpty = ({ screens, routes, links }: Selection): boolean =>
  screens.length + routes.length + links.length === 0;

/** `POST /orders`, with the rest of its line if that was copied too. */
export const ENDPOINT = /^((?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ANY|WS|ACTION)(?:\|[A-Z]+)*) +(\S+)(?: +(\S+))?/;

/** A selection, on a map that holds all that it leads to. For one screen, the packs are asked about that screen alone. */
export async function selectOnMap(context: Context, name: string): Promise<{ map: AppMap; selection: Selection }> {
  const text = withinProject(context, name);
  const isPath = text.startsWith('/');
  const named = isPath ? bare(text) || '/' : text;
  const [outline, routes] = /[/.]/.test(text)
    ? await Promise.all([context.facts('screen', { screens: [], named }), context.facts('route')])
    : [[], []];
  const screens = outline.filter(isPath ? hasPath(text) : ({ file }) => isNamed(file, text));
  const isHandler = routes.some(({ handler, file }) => handler === name && file !== name);
  const isScreen = screens.length > 0 && !isHandler && (isPath || /.\.\w+$/.test(text));
  const map = await (isScreen ? loadMapOf(context, screens, named) : loadAppMap(context));
  return { map, selection: await select(context, map, name) };
}

const withinProject = ({ root }: Context, name: string): string =>
  name.replaceAll('\\', '/').replace(`${root}/`, '').replace(/^\.\//, '');

const isNamed = (file: string, name: string): boolean => `/${file}`.toLowerCase().endsWith(`/${name}`.toLowerCase());

const bare = (path: string): string => path.replace(/^\/#(?=\/)|\/$/g, '');

const hasPath =
  (url: string) =>
  (screen: Screen): boolean =>
    bare(screen.path) === bare(url);

/** Takes whatever an answer prints: a module, a path, an endpoint, a handler, a file, a place, a service or a table. */
export async function select(context: Context, map: AppMap, name: string): Promise<Selection> {
  const [, method, path, handler] = ENDPOINT.exec(name) ?? [];
  if (method && path) return onlyRoutes(await byEndpoint(context, map, method, path, handler));
  const text = withinProject(context, name);
  const isUrl = /^(\/|https?:\/\/)/.test(text);
  const [, file, line] = (!isUrl && /^(.+\.\w+)(?::(\d+))?$/.exec(text)) || [];
  const handled = /\w[.@:]+\w/.test(name)
    ? map.routes.filter((route) => route.handler === name && route.file !== name)
    : [];
  if (handled.length > 0) return onlyRoutes(handled);
  const exact = isUrl ? byUrl(map, text) : file ? await byFile(context, map, file, Number(line)) : undefined;
  if (exact && !isEmpty(exact)) return { ...exact, isExact: exact.routes.length + exact.links.length === 0 };
  const found = byModule(map, text);
  if (!isEmpty(found)) return found;
  if (isUrl) return byConcreteUrl(context, map, text);
  const { behind } = await loadReaches(context);
  const reaches = (route: Route) => {
    const { services, models, tables } = behind(route);
    return (
      [...services, ...models].some((one) => one.name === name) ||
      [...models.map((one) => shortName(one.name)), ...tables].includes(name)
    );
  };
  return { screens: [], routes: map.routes.filter(reaches), links: [] };
}

const onlyRoutes = (routes: Route[]): Selection => ({ screens: [], routes, links: [], isExact: true });

async function byEndpoint(
  context: Context,
  map: AppMap,
  methods: string,
  path: string,
  handler?: string,
): Promise<Route[]> {
  const [method = ''] = methods.split('|');
  const spelled = map.routes.filter(
    (route) => route.path === path && (route.method === 'ANY' || route.method.includes(method)),
  );
  // The actions of components may all share one address.
  const named = spelled.filter((route) => route.handler === handler);
  if (spelled.length > 0) return named.length > 0 ? named : spelled;
  const served = await context.matchRoute(method, path);
  return map.routes.filter((route) => route === served && !isFallback(route));
}

function byModule({ screens, routes, links }: AppMap, module: string): Selection {
  const mentions = mentioning(module);
  const named = routes.filter((route) => mentions(route.path, route.name, route.handler, route.file));
  return {
    screens: screens.filter((screen) => mentions(screen.path, screen.name, screen.file)),
    routes: named,
    links: links.filter(({ call, route }) => mentions(call.file) || (!route && mentions(call.path, call.routeName))),
  };
}

/** A screen's own path means that screen; any other is part of a name. */
function byUrl(map: AppMap, url: string): Selection {
  return { screens: map.screens.filter(hasPath(url)), routes: [], links: [] };
}

async function byConcreteUrl(context: Context, map: AppMap, url: string): Promise<Selection> {
  const screen = map.screenAt(url);
  if (screen && !isFallback({ ...screen, method: 'GET', handler: '' }))
    return { screens: [screen], routes: [], links: [], isExact: true };
  const served = await Promise.all(
    ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map((method) => context.matchRoute(method, url)),
  );
  const routes = map.routes.filter((route) => served.includes(route) && !isFallback(route));
  return { screens: [], routes, links: [] };
}

async function byFile(context: Context, map: AppMap, name: string, line: number): Promise<Selection> {
  const isIt = (file?: string) => file !== undefined && isNamed(file, name);
  const links = map.links.filter(({ call }) => isIt(call.file) || call.components?.some(isIt));
  const own = map.screens.filter(({ file }) => isIt(file));
  const onLine = {
    screens: own.filter((screen) => screen.line === line),
    routes: map.routes.filter((route) => isIt(route.file) && route.line === line),
    links: links.filter(({ call }) => isIt(call.file) && call.line === line),
  };
  if (!isEmpty(onLine)) return onLine;
  if (own.length > 0) return { screens: own, routes: [], links: [] };

  const routes = map.routes.filter((route) => isIt(route.file) || isIt(route.declared?.file));
  const direct = { screens: map.screens.filter(({ parts }) => parts?.some(isIt)), routes, links };
  if (!isEmpty(direct)) return direct;

  const { behind } = await loadReaches(context);
  const reaches = (route: Route) => [...behind(route).services, ...behind(route).models].some(({ file }) => isIt(file));
  return { screens: [], routes: map.routes.filter(reaches), links: [] };
}

/** Every endpoint of a selection: its screens' first, then those named directly. */
export const endpointsOf = ({ screens, routes, links }: Selection): Route[] =>
  unique([
    ...screens.flatMap((screen) => [
      ...screen.servedBy,
      ...screen.links.flatMap(({ call, route }) => (!call.link && route) || []),
    ]),
    ...links.flatMap(({ call, route }) => (!call.link && route) || []),
    ...routes,
  ]);
