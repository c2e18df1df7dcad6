import { at, type Call, type Context, type FactQuery, type Gap, type Screen, type Stated } from 'webscope/plugin';
import { appOf } from '../analysis/app.ts';
import { mayShowPage, type Page, pagesOf } from '../analysis/pages.ts';
import { type Mounted, mountFinder } from '../blade/mounts.ts';
import { actionCallsFinder } from '../livewire/calls.ts';
import { endpointsOf } from '../routes/endpoints.ts';
import { listed, type Trace } from '../tracer/scope.ts';
import { exactText, HOLE, SAME_ROUTE, type Shape } from '../tracer/shapes.ts';
import { withServedMethods } from './served-methods.ts';

interface PageScreen extends Page {
  screen: Screen;
  /** Of all the templates and components that it shows. */
  traces: Trace[];
}

const mayBePage = (file: string): boolean => /\.php$/i.test(file);

/** A screen of a front end costs no tracing of the server's pages, unless one of those may have its name too. */
export async function screensNamed(context: Context, { named }: FactQuery<'screen'>): Promise<Stated<Screen>> {
  if (named !== undefined && !(await mayNamePage(context, named))) return [];
  const { pages, gaps } = await screensOf(context);
  return { facts: pages.map(({ screen }) => screen), gaps };
}

async function mayNamePage(context: Context, name: string): Promise<boolean> {
  if (!name.startsWith('/')) return mayBePage(name);
  const { endpoints } = await endpointsOf(context);
  const folder = name.replace(/\/?$/, '/');
  return endpoints.some((endpoint) => `${endpoint.route.path}/`.startsWith(folder) && mayShowPage(endpoint));
}

/** The Blade pages that GET routes answer with. */
const screensOf = (context: Context) => context.cached(findScreens);

async function findScreens(context: Context): Promise<{ pages: PageScreen[]; gaps: Gap[] }> {
  const [{ pages, gaps }, mounted] = await Promise.all([pagesOf(context), context.cached(mountsByTemplate)]);
  const withScreen = (page: Page): PageScreen => {
    const { endpoint, file, root, layout } = page;
    const { path, name } = endpoint.route;
    const traces = [...new Set([...root.closure('templates'), ...(layout?.closure('templates') ?? [])])];
    const mounts = [...new Set(traces.flatMap((trace) => mounted.get(trace.file)?.files ?? []))];
    const parts = [...new Set([file, ...traces.map((trace) => trace.file), ...mounts])].slice(1);
    const screen: Screen = {
      path,
      ...(name && { name }),
      file,
      line: 1,
      ...(parts.length > 0 && { parts }),
      ...(mounts.length > 0 && { mounts }),
    };
    return { ...page, screen, traces };
  };
  return { pages: pages.map(withScreen), gaps };
}

async function mountsByTemplate(context: Context): Promise<Map<string, Mounted>> {
  const [{ templates }, mountsOf] = await Promise.all([appOf(context), mountFinder(context)]);
  const mounted = new Map<string, Mounted>();
  for (const { file, tags } of templates.all()) mounted.set(file, await mountsOf(file, tags));
  return mounted;
}

/** The requests that those pages can make. */
export async function callsOf(context: Context, query: FactQuery<'call'>): Promise<{ facts: Call[]; gaps: Gap[] }> {
  if (query.screens && !query.screens.some(mayBePage)) return { facts: [], gaps: [] };
  const places = new Map<unknown, { gap?: Gap; calls: Map<string, Call> }>();
  const { pages } = await screensOf(context);
  const { templates } = (await pagesOf(context)).analysis.tracer;
  const isWanted = (file: string) => query.screens?.includes(file) ?? true;
  const actionsOn = await actionCallsFinder(context, query.screens && pages.filter(({ file }) => isWanted(file)));
  const actions = new Map<string, Call>();
  const mounted = await context.cached(mountsByTemplate);
  const unread = new Map<string, Gap>();
  for (const page of pages) {
    const { screen, traces } = page;
    const live = actionsOn(page);
    for (const call of live.calls) {
      const key = `${call.path} ${at(call)} ${call.layout}`;
      const known = actions.get(key) ?? { ...call, screens: [] };
      if (!known.screens.includes(screen.file)) known.screens.push(screen.file);
      actions.set(key, known);
    }
    for (const gap of live.gaps) {
      const key = `${at(gap)} ${gap.reason}`;
      unread.set(key, { ...gap, screens: [...new Set([...(unread.get(key)?.screens ?? []), screen.file])] });
    }
    for (const gap of traces.flatMap((trace) => [
      ...templates.unreadIn(trace).map(({ file, line, what }): Gap => ({ file, line, reason: what, unread: true })),
      ...(mounted.get(trace.file)?.gaps ?? []),
    ]))
      unread.set(`${at(gap)} ${gap.reason}`, gap);
    for (const { method, url, file, line, node } of listed(traces, 'requests')) {
      const place = places.get(node) ?? { calls: new Map<string, Call>() };
      places.set(node, place);
      // A form with no action goes to its page's own address.
      const targets: ReturnType<typeof targetsOf> =
        method !== 'GET' && exactText(url) === '' ? [{ path: screen.path, ownAddress: true }] : targetsOf(url);
      if (!targets) place.gap = { file, line, reason: `${method} with a computed URL` };
      for (const target of targets ?? []) {
        const key = target.routeName ?? target.path ?? '';
        const call = place.calls.get(key) ?? { method, ...target, screens: [], file, line };
        if (!call.screens.includes(screen.file)) call.screens.push(screen.file);
        place.calls.set(key, call);
      }
    }
  }
  const facts = [...actions.values()];
  const names = new Set((await context.facts('route')).map(({ name }) => name));
  const isGuarded = ({ file, line }: Call) =>
    templates.at(file)?.routeGuards.some(({ name, from, to }) => !names.has(name) && from <= line && line <= to);
  for (const { calls } of places.values()) {
    const all = await withServedMethods(context, [...calls.values()]);
    // The missing route may be a package's, so a link under its guard stays if it leads somewhere.
    const named = all.filter(({ routeName }) => !routeName || names.has(routeName));
    facts.push(...(await (all.some(isGuarded) ? withRoutes(context, named) : withoutDeadBranches(context, all))));
  }
  const computed = [...places.values()].flatMap(({ gap, calls }) => (gap && calls.size === 0 ? [gap] : []));
  return { facts: facts.filter(({ screens }) => screens.some(isWanted)), gaps: [...computed, ...unread.values()] };
}

/** Every branch is traced, so a link may yield URLs that it never builds. When one has a route, those with none go. */
async function withoutDeadBranches(context: Context, calls: Call[]): Promise<Call[]> {
  if (calls.length < 2) return calls;
  const routed = await withRoutes(context, calls);
  return routed.length > 0 ? routed : calls;
}

async function withRoutes(context: Context, calls: Call[]): Promise<Call[]> {
  const routes = await Promise.all(calls.map(({ method, path }) => !path || context.matchRoute(method, path)));
  return calls.filter((_, index) => routes[index]);
}

/** None for a URL outside the app; undefined when it is not known. */
function targetsOf(url: Shape): Pick<Call, 'path' | 'routeName' | 'ownAddress'>[] | undefined {
  if (url?.kind === 'link' && !url.routes.includes(SAME_ROUTE)) return url.routes.map((routeName) => ({ routeName }));
  if (url?.kind !== 'text') return undefined;
  const paths = url.values
    .map((value) => value.replace(/[?#].*/s, ''))
    .filter((path) => path && !/^(\w+:|\/\/)/.test(path));
  // A hole that is not a whole segment, or that comes first, may hide more segments.
  const known = paths.filter((path) => path.startsWith('/') && !/^\/\0|[^/]\0/.test(path));
  if (known.length === 0 && paths.length > 0) return undefined;
  return known.map((path) => ({ path: path.replaceAll(HOLE, '{param}').replace(/(?<=.)\/+$/, '') }));
}
