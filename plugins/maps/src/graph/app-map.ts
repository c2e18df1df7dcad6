import {
  at,
  type Call,
  type Context,
  createRouteMatcher,
  type FactQuery,
  type Gap,
  type Route,
  type Screen,
} from 'webscope/plugin';
import { groupBy, unique, uniqueBy } from '../lists.ts';
import { isLiteral, segmentsOf } from '../names.ts';
import { createLinker, type Link } from './links.ts';

/** A call that at least this many screens make, and most of the app's, belongs to the frame around them. */
const FRAME_SCREENS = 6;

/** Screens, their calls and the routes that serve them, joined. */
export interface AppMap {
  routes: Route[];
  screens: MappedScreen[];
  links: Link[];
  /** The layouts and partials that most screens show. */
  frameFiles(): Promise<Set<string>>;
  gaps: { routes: Gap[]; screens: Gap[]; calls: Gap[] };
  /** Whether any pack states them. */
  provided: { routes: boolean; screens: boolean };
  /** The screen that a URL or a path opens. */
  screenAt(url: string): MappedScreen | undefined;
}

export interface MappedScreen extends Screen {
  /** The routes whose reply is this screen. */
  servedBy: Route[];
  links: Link[];
  /** Calls of the layout around it. */
  frameLinks: Link[];
}

const factsOf = (context: Context, query?: FactQuery<'screen'>) =>
  Promise.all([
    context.facts('route'),
    context.facts('screen', query),
    context.facts('call', query && { screens: query.screens }),
  ]);

const frameSizeOf = (screens: Screen[]): number =>
  Math.max(FRAME_SCREENS, unique(screens.map(({ file }) => file)).length / 2);

export async function loadAppMap(context: Context): Promise<AppMap> {
  // Asked on every call, so that a provider's failure is reported even when the map is kept.
  await factsOf(context);
  const map = await context.cached(joinFacts);
  return { ...map, frameFiles: () => context.cached(findFrameFiles) };
}

/** A map that is whole for these screens, and may know no more of the others than which are `named` too. */
export async function loadMapOf(context: Context, screens: Screen[], named: string): Promise<AppMap> {
  // What a mounted component sends is stated by its own pack, under no screen of this one's.
  if (screens.some(({ mounts }) => mounts?.length)) return loadAppMap(context);
  const files = unique(screens.map(({ file }) => file));
  const calls = await context.facts('call', { screens: files });
  // Where its pack does not say whether a call is the layout's, that rests on the number of all screens.
  const needsAll = calls.some((call) => call.layout === undefined && call.screens.some((file) => files.includes(file)));
  const query = { screens: files, ...(!needsAll && { named }) };
  if (!(await factsOf(context, query)).some(({ narrowed }) => narrowed)) return loadAppMap(context);
  return { ...(await joinFacts(context, query)), frameFiles: () => context.cached(findFrameFiles) };
}

async function findFrameFiles(context: Context): Promise<Set<string>> {
  const screens = await context.facts('screen');
  const shown = uniqueBy(screens, ({ file }) => file).flatMap(({ parts = [] }) => parts);
  const frameSize = frameSizeOf(screens);
  return new Set(
    [...groupBy(shown, (file) => file)].flatMap(([file, { length }]) => (length >= frameSize ? file : [])),
  );
}

async function joinFacts(context: Context, query?: FactQuery<'screen'>): Promise<Omit<AppMap, 'frameFiles'>> {
  const [routes, stated, calls] = await factsOf(context, query);
  const hosts = groupBy(
    stated.flatMap(({ file, mounts = [] }) => mounts.map((mounted) => ({ file, mounted }))),
    ({ mounted }) => mounted,
  );
  const withHosts = (call: Call): Call => {
    const added = [call.file, ...(call.components ?? [])]
      .flatMap((part) => hosts.get(part) ?? [])
      .map(({ file }) => file);
    return added.length > 0 ? { ...call, screens: unique([...call.screens, ...added]) } : call;
  };
  const links = calls.map(withHosts).map(createLinker(routes, context.project));
  const uses = links.flatMap((link) => unique(link.call.screens).map((file) => ({ file, link })));
  const usesByScreen = groupBy(uses, ({ file }) => file);
  const frameSize = frameSizeOf(stated);
  const isFrame = ({ call }: Link, { file }: Screen) =>
    call.layout ?? (call.file !== file && call.screens.length >= frameSize);
  const serversOf = serverFinder(routes);

  const screens = uniqueBy(stated, (screen) => `${screen.path} ${screen.file}`).map((screen) => {
    const own = (usesByScreen.get(screen.file) ?? [])
      .map(({ link }) => link)
      .filter(({ call }) => !call.ownAddress || call.path === screen.path);
    return {
      ...screen,
      servedBy: serversOf(screen),
      links: own.filter((link) => !isFrame(link, screen)),
      frameLinks: own.filter((link) => isFrame(link, screen)),
    };
  });
  return {
    routes,
    screens,
    links,
    gaps: { routes: routes.gaps, screens: stated.gaps, calls: calls.gaps },
    provided: { routes: routes.provided, screens: stated.provided },
    screenAt: screenFinder(screens),
  };
}

const shapeOf = (path: string): string =>
  segmentsOf(path)
    .map((segment) => (isLiteral(segment) ? segment : '*'))
    .join('/');

/** A route serves a screen when it has the same path; a front-end route under a catch-all has none. */
function serverFinder(routes: Route[]): (screen: Screen) => Route[] {
  const readable = routes.filter(({ method }) => method === 'ANY' || method.includes('GET'));
  const byShape = groupBy(readable, ({ path }) => shapeOf(path));
  return ({ path, file, hash }) => {
    const alike: Route[] = (!hash && byShape.get(shapeOf(path))) || [];
    const own = alike.filter((route) => route.file === file);
    return uniqueBy(own.length > 0 ? own : alike.filter((route) => route.path === path), at);
  };
}

function screenFinder(screens: MappedScreen[]): AppMap['screenAt'] {
  const asRoutes = new Map<Route, MappedScreen>();
  let match: ReturnType<typeof createRouteMatcher> | undefined;
  return (url) => {
    if (!match) for (const screen of screens) asRoutes.set({ ...screen, method: 'GET', handler: '' }, screen);
    match ??= createRouteMatcher([...asRoutes.keys()]);
    const route = match('GET', url.replace(/\/?#\//, '/'));
    return route && asRoutes.get(route);
  };
}
