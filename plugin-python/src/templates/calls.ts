import { posix } from 'node:path';
import { type Call, createRouteMatcher, type Gap, type Route, type Stated } from 'webscope/plugin';
import { indexBy } from '../index-by.ts';
import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { isA } from '../resolve/classes.ts';
import { argument, textOf } from '../resolve/values.ts';
import { loadRoutes } from '../routes/index.ts';
import { loadGenericWork } from '../tracer/generic-work.ts';
import { loadHandlers } from '../tracer/handlers.ts';
import { mayWrite } from '../tracer/trace.ts';
import { isAnyHandedOut } from './computed-links.ts';
import { loadTemplates, type TemplateFile, type Templates, withParts } from './library.ts';
import { type PlacedRequest, requestsOfPage } from './macros.ts';
import type { RequestInTemplate } from './requests.ts';
import { loadPages, opensInBrowser, type Page } from './screens.ts';
import { loadScripts } from './scripts.ts';
import { routeOfMethod } from './url-methods.ts';

const LANGUAGE = '/<language>/';

const isWrite = ({ method }: RequestInTemplate): boolean => !/GET|ANY/.test(method);
const screensOf = (page?: Page): string[] => (page && opensInBrowser(page) ? [page.template.file] : []);
const joined = (known: string[] = [], more: string[] = []): string[] => [...new Set([...known, ...more])];

/** The requests that templates make, each with the screens that show it. */
export async function callFacts(context: PythonContext): Promise<Stated<Call>> {
  const templates = await context.cached(loadTemplates);
  const pages = await context.cached(loadPages);
  const { targetOf, routeOf, takesPost, match } = await loadTargets(context);
  const posting = new Set(pages.filter(takesPost).map(({ template }) => template));
  const resolver = await context.cached(loadProgram);
  // A link to a handler that shows no page and writes, such as "Add to cart", is an action of the screen.
  const handlers = await context.cached(loadHandlers);
  const paged = new Set(pages.map(({ route }) => route));
  const handlerOf = new Map(handlers.map((handler) => [handler.endpoint.route, handler]));
  const acts = memoize((route: Route) => {
    const { own = [] } = handlerOf.get(route) ?? {};
    return !paged.has(route) && own.some(mayWrite) && !own.some((one) => one.renders.length > 0);
  });
  const genericWork = await context.cached(loadGenericWork);
  const writes = memoize((route: Route) => {
    const handler = handlerOf.get(route);
    return handler !== undefined && [...handler.own, genericWork(handler)].some(mayWrite);
  });
  const followed = templates.all.flatMap(({ requests }) =>
    requests.flatMap(({ unresolved }) => (unresolved && routeOfMethod(unresolved, resolver)) || []),
  );
  const linksMayAct =
    templates.all.some(({ requests }) => requests.some(({ link, unresolved }) => link && unresolved)) &&
    (await isAnyHandedOut(
      context,
      [...handlerOf.keys()].filter((route) => acts(route) && !followed.includes(route.name ?? '')),
    ));
  const scripts = await loadScripts(context, templates.all);
  const calls = new Map<string, { call: Omit<Call, 'screens'>; layout?: boolean; screens: Set<string> }>();
  const gaps = new Map<string, Gap>();

  function addGap({ template: { file }, request: { line, unresolved }, shownBy }: PlacedRequest, page?: Page): void {
    const reason = unresolved
      ? `the address ${unresolved.slice(0, 80)} is computed at run time`
      : 'forms with no known target';
    const key = `${file}:${line} ${reason}`;
    // Other pages that import the same macros need not call this one. With no screens, it is about all that show its file.
    const screens = joined(gaps.get(key)?.screens, shownBy && page?.layout.has(shownBy) ? [] : screensOf(page));
    gaps.set(key, { file, line, reason, ...(!unresolved && { unread: true }), ...(screens.length > 0 && { screens }) });
  }

  function leadsToWrite(request: RequestInTemplate, page?: Page): boolean {
    const { path } = targetOf(request, page) ?? {};
    const methods = request.method === 'ANY' ? ['POST', 'PUT', 'PATCH', 'DELETE', 'GET'] : [request.method];
    const routes = path && path !== '/' ? methods.map((method) => match(method, path)) : [];
    // With no method in sight, a page's address is more likely where the script goes afterwards.
    return (
      routes.some((route) => route && writes(route)) &&
      (isWrite(request) || !routes.some((route) => route && paged.has(route)))
    );
  }

  function add(placed: PlacedRequest, page?: Page): void {
    const { template, shownBy = template } = placed;
    const reversed = placed.request.unresolved && routeOfMethod(placed.request.unresolved, resolver);
    const request = reversed ? { ...placed.request, unresolved: undefined, routeName: reversed } : placed.request;
    const { method, line, path, routeName } = request;
    if (request.link && request.unresolved && (!linksMayAct || page?.layout.has(shownBy))) return;
    if (request.ifPartlyRead && !template.requests.some((one) => one.ifWriting && leadsToWrite(one, page))) return;
    if (request.ifWriting && !leadsToWrite(request, page)) return;
    const isRefused = page && method === 'POST' && !path && !routeName && !takesPost(page);
    // A script gives such a form its target, as with one dialog that deletes whichever row was chosen.
    const isMisaimed = isRefused && !request.isAssumed && !posting.has(page.template);
    if (request.isUnaimed || request.unresolved || isMisaimed) addGap(placed, page);
    const target = request.isUnaimed || request.unresolved || isRefused ? undefined : targetOf(request, page);
    if (!target) return;
    const linked = request.link ? routeOf(target) : undefined;
    const link = (request.link && !(linked && acts(linked))) || undefined;
    const key = `${template.file}:${line} ${method} ${target.path} ${target.routeName} ${target.ownAddress} ${link}`;
    const known = calls.get(key);
    const call = known?.call ?? { method, ...target, file: template.file, line, link };
    const isOfLayout = isWrite(request) ? page?.frame.has(shownBy) && !target.ownAddress : page?.layout.has(shownBy);
    const layout = (isOfLayout && (known?.layout ?? !known)) || (isWrite(request) ? false : undefined);
    const screens = known?.screens ?? new Set();
    for (const screen of screensOf(page)) screens.add(screen);
    calls.set(key, { call, layout, screens });
  }

  const requestsOf = memoize((page: TemplateFile): PlacedRequest[] => {
    const parts = withParts(page, templates);
    const ofScripts = parts.flatMap((shownBy) =>
      (scripts.get(shownBy) ?? []).flatMap((template) =>
        template.requests.map((request) => ({ template, request, shownBy })),
      ),
    );
    return [...requestsOfPage(parts), ...ofScripts];
  });
  const fragments = indexBy(pages, (page) => (page.template.isFragment && opensInBrowser(page) ? [page.route] : []));
  for (const page of pages) {
    // What a page loads into itself, such as a form in a dialog, makes its requests from that page.
    const loaded = new Set([page]);
    for (const piece of loaded) {
      for (const placed of requestsOf(piece.template)) {
        add(placed, page);
        const { method, link } = placed.request;
        const isLoad = /GET|ANY/.test(method) && !link && !page.layout.has(placed.shownBy ?? placed.template);
        const route = isLoad && fragments.size > 0 ? routeOf(targetOf(placed.request, page)) : undefined;
        for (const fragment of (route && fragments.get(route)) ?? []) loaded.add(fragment);
      }
    }
  }
  const shown = new Set(pages.flatMap(({ parts }) => parts));
  const strays = templates.all.filter((template) => !shown.has(template));
  for (const template of strays) for (const request of template.requests) add({ template, request });
  return {
    facts: [...calls.values()]
      .map(({ call, layout, screens }) => ({ ...call, layout, screens: [...screens] }))
      .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line),
    gaps: [...templates.gaps, ...gaps.values(), ...strayForms(strays, pages, templates)],
  };
}

function strayForms(strays: TemplateFile[], pages: Page[], { namesakes }: Templates): Gap[] {
  // An include that was not found may mean it, when the file names agree.
  const mayShow = (file: string, { showsOthers, includes }: TemplateFile) =>
    showsOthers || includes.some((name) => !namesakes.has(name) && posix.basename(name) === posix.basename(file));
  const screensShowing = (file: string) =>
    joined(
      pages
        .filter(({ parts, layout }) => parts.some((part) => !layout.has(part) && mayShow(file, part)))
        .flatMap(screensOf),
    );
  return strays.flatMap(({ file, requests }) => {
    const form = requests.find((request) => request.isUnaimed || (isWrite(request) && !request.ifWriting));
    return form
      ? {
          file,
          line: form.line,
          reason: 'forms that no screen is seen to show',
          unread: true,
          screens: screensShowing(file),
        }
      : [];
  });
}

async function loadTargets(context: PythonContext) {
  const routes = (await context.cached(loadRoutes)).endpoints.map(({ route }) => route);
  const posted = new Set(routes.flatMap(({ method, path }) => (/POST|ANY/.test(method) ? path : [])));
  const match = createRouteMatcher(routes);
  const readable = routes.filter(({ method }) => /GET|ANY/.test(method));
  const byName = new Map(readable.toReversed().map((route) => [route.name, route]));
  const hasLanguages = routes.some(({ path }) => path.startsWith(LANGUAGE));
  const folders = (await context.cached(loadProgram))
    .callsOf('mount')
    .filter((call) => isA(argument(call, 'app', 1), /StaticFiles$/))
    .map((call) => textOf(argument(call, 'name', 2)));

  /** A form with no action, a relative path and Flask's `url_for('.edit')` depend on the page that shows them. */
  function targetOf(
    { path, routeName }: RequestInTemplate,
    page?: Page,
  ): Pick<Call, 'path' | 'routeName' | 'ownAddress'> | undefined {
    if (routeName && !routeName.startsWith('.')) return folders.includes(routeName) ? undefined : { routeName };
    // Django redirects a path with no language to the same with one, and any one gives the route.
    if (path?.startsWith('/'))
      return { path: hasLanguages && !match('ANY', path) && match('ANY', `/en${path}`) ? `/en${path}` : path };
    if (!page) return undefined;
    if (routeName) return { routeName: page.route.name?.replace(/\.?\w+$/, routeName).replace(/^\./, '') };
    return path
      ? { path: posix.join(page.route.path.replace(/[^/]*$/, ''), path) }
      : { path: page.route.path, ownAddress: true };
  }
  // Each page asks again about the links of its layout.
  const byPath = new Map<string, Route | undefined>();
  function routeOf({ path, routeName }: Pick<Call, 'path' | 'routeName'> = {}): Route | undefined {
    if (path && !byPath.has(path)) byPath.set(path, match('GET', path));
    return path ? byPath.get(path) : routeName ? byName.get(routeName) : undefined;
  }
  return { match, routeOf, targetOf, takesPost: ({ route }: Page) => posted.has(route.path) };
}
