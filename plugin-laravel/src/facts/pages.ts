import { at, type Call, type Context, type Gap, type Route, type Screen } from 'webscope/plugin';
import { analysisOf } from '../analysis/analysis.ts';
import { type Mounted, mountFinder } from '../blade/mounts.ts';
import { Evaluator } from '../evaluate/evaluator.ts';
import { setting } from '../evaluate/settings.ts';
import { textOf } from '../evaluate/values.ts';
import type { Templates } from '../framework/templates.ts';
import { actionCallsFinder } from '../livewire/calls.ts';
import { isFilament } from '../livewire/components.ts';
import { layoutOf } from '../livewire/layout.ts';
import { listed, type Trace } from '../tracer/scope.ts';
import { exactText, HOLE, SAME_ROUTE, type Shape } from '../tracer/shapes.ts';

interface Page {
  screen: Screen;
  traces: Trace[];
  /** Where those start: the page's own template or component, and a component's layout. */
  roots: Trace[];
  layout: Trace[];
}

/** The Blade pages that GET routes answer with. */
export const screensOf = (context: Context) => context.cached(findScreens);

async function findScreens(context: Context): Promise<{ pages: Page[]; gaps: Gap[] }> {
  const { tracer, livewire, handlers, templateGaps } = await analysisOf(context);
  const { codebase } = tracer.knowledge;
  const settings = new Evaluator(codebase);
  const usualLayout =
    textOf(setting(settings, 'livewire.component_layout')) ?? textOf(setting(settings, 'livewire.layout'));
  const gaps = [...templateGaps];
  const mounted = await context.cached(mountsByTemplate);
  const pageOf = (route: Route, file: string, roots: Trace[], layout: Trace[] = []): Page => {
    const traces = [...new Set([...roots, ...layout].flatMap((trace) => trace.closure('templates')))];
    const mounts = [...new Set(traces.flatMap((trace) => mounted.get(trace.file)?.files ?? []))];
    const parts = [...new Set([file, ...traces.map((trace) => trace.file), ...mounts])].slice(1);
    const screen: Screen = {
      path: route.path,
      ...(route.name && { name: route.name }),
      file,
      line: 1,
      ...(parts.length > 0 && { parts }),
      ...(mounts.length > 0 && { mounts }),
    };
    return { screen, traces, roots, layout };
  };
  const pages = handlers.flatMap(({ endpoint: { route, component, action }, trace: root }) => {
    if (action) return [];
    if (component) {
      const mounting = livewire.mount(component);
      const layout = isFilament(component) ? undefined : layoutOf(codebase, tracer.templates, component, usualLayout);
      const shown = isFilament(component) ? undefined : mounting.templates[0];
      const around = layout ? [tracer.templates.trace(tracer, layout, new Map())] : [];
      return pageOf(route, shown?.file ?? mounting.file, [mounting], around);
    }
    const result = root.callees[0]?.result;
    const renders = /GET|ANY/.test(route.method) ? (result?.kind === 'view' ? result.renders : root.renders) : [];
    return renders.flatMap(({ names, variables, at: { file, line } }) => {
      const templates = names.flatMap((name) => tracer.templates.matching(name));
      const [name = HOLE] = names;
      // A namespaced template may be a package's.
      if (templates.length === 0 && !name.includes('::'))
        gaps.push({ file, line, reason: name.includes(HOLE) ? 'computed template' : `template ${name} not found` });
      return templates.map((template) =>
        pageOf(route, template.file, [tracer.templates.trace(tracer, template, variables)]),
      );
    });
  });
  return { pages, gaps };
}

async function mountsByTemplate(context: Context): Promise<Map<string, Mounted>> {
  const [{ tracer }, mountsOf] = await Promise.all([analysisOf(context), mountFinder(context)]);
  const mounted = new Map<string, Mounted>();
  for (const { file, tags } of tracer.templates.all) mounted.set(file, await mountsOf(file, tags));
  return mounted;
}

function unreadIn({ unread, renders }: Trace, templates: Templates): Gap[] {
  const computed = renders.filter(({ names }) =>
    names.every((name) => name.includes(HOLE) && templates.matching(name).length === 0),
  );
  return [...unread, ...computed.map(({ at }) => ({ ...at, what: 'templates whose name is computed' }))].map(
    ({ file, line, what }) => ({ file, line, reason: what, unread: true }),
  );
}

/** The requests that those pages can make. */
export async function callsOf(context: Context): Promise<{ facts: Call[]; gaps: Gap[] }> {
  const places = new Map<unknown, { gap?: Gap; calls: Map<string, Call> }>();
  const analysis = await analysisOf(context);
  const { templates } = analysis.tracer;
  const actionsOn = actionCallsFinder(analysis);
  const actions = new Map<string, Call>();
  const mounted = await context.cached(mountsByTemplate);
  const unread = new Map<string, Gap>();
  for (const { screen, traces, roots, layout } of (await screensOf(context)).pages) {
    const live = actionsOn(roots, layout);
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
      ...unreadIn(trace, templates),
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
    const all = [...calls.values()];
    // The missing route may be a package's, so a link under its guard stays if it leads somewhere.
    const named = all.filter(({ routeName }) => !routeName || names.has(routeName));
    facts.push(...(await (all.some(isGuarded) ? withRoutes(context, named) : withoutDeadBranches(context, all))));
  }
  const computed = [...places.values()].flatMap(({ gap, calls }) => (gap && calls.size === 0 ? [gap] : []));
  return { facts, gaps: [...computed, ...unread.values()] };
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
