import type { Call, Gap, Route, Screen, Stated } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { loadRoutes } from '../routes/index.ts';
import { loadHandlers } from '../tracer/handlers.ts';
import { loadTemplates, type TemplateFile, withParts } from './library.ts';
import { type PlacedRequest, requestsOfPage } from './macros.ts';
import { pagesOf } from './pages.ts';

/** A template at a route. */
interface Page {
  route: Route;
  template: TemplateFile;
  parts: TemplateFile[];
  /** The templates that it extends, and those of their parts that it does not include itself. */
  layout: Set<TemplateFile>;
  /** The outermost of those, with its parts. One in between often holds the form that the page fills. */
  frame: Set<TemplateFile>;
}

async function loadPages(context: PythonContext): Promise<Page[]> {
  const templates = await context.cached(loadTemplates);
  return (await context.cached(loadHandlers)).flatMap((handler) => {
    const shown = pagesOf(handler).flatMap(({ template }) => templates.namesakes.get(template)?.[0] ?? []);
    return [...new Set(shown)].map((template) => {
      const parts = withParts(template, templates);
      const own = withParts(template, templates, { extended: false });
      const layout = new Set(parts.filter((part) => !own.includes(part)));
      const outermost = [...layout].find(
        (one) => !one.parent && parts.some(({ parent }) => templates.namesakes.get(parent ?? '')?.[0] === one),
      );
      const frame = new Set(outermost && withParts(outermost, templates).filter((part) => layout.has(part)));
      return { route: handler.endpoint.route, template, parts, layout, frame };
    });
  });
}

const opensInBrowser = ({ route }: { route: Route }) => /GET|ANY/.test(route.method);

/** A handler's template that the project lacks is a library's, or a mistake. */
async function missingTemplates(context: PythonContext): Promise<Gap[]> {
  const { namesakes } = await context.cached(loadTemplates);
  return (await context.cached(loadHandlers))
    .filter(
      (handler) =>
        opensInBrowser(handler.endpoint) && pagesOf(handler).some(({ template }) => !namesakes.has(template)),
    )
    .map(({ endpoint: { route } }) => ({
      file: route.file,
      line: route.line,
      reason: 'templates outside the project',
      unread: true,
    }));
}

export async function screenFacts(context: PythonContext): Promise<Stated<Screen>> {
  const screens = (await context.cached(loadPages)).filter(opensInBrowser).map(({ route, template, parts }) => ({
    file: template.file,
    line: 1,
    path: route.path,
    name: route.name,
    parts: parts.slice(1).map(({ file }) => file),
  }));
  return { facts: distinct(screens, ({ file, path }) => `${file} ${path}`), gaps: await missingTemplates(context) };
}

export async function callFacts(context: PythonContext) {
  const templates = await context.cached(loadTemplates);
  const pages = await context.cached(loadPages);
  const { endpoints } = await context.cached(loadRoutes);
  const takesPost = new Set(endpoints.flatMap(({ route }) => (/POST|ANY/.test(route.method) ? route.path : [])));
  const calls = new Map<string, Call>();
  const gaps = new Map<string, Gap>();

  function add({ template, request: given, shownBy = template }: PlacedRequest, page?: Page): void {
    const { unresolved, isUnaimed, isAssumed, methodCode, ...request } = given;
    const { line, routeName, path } = request;
    const { file } = template;
    const screens = page && opensInBrowser(page) ? [page.template.file] : [];
    const isWrite = !/GET|ANY/.test(request.method);
    // A script gives such a form its target, as with one dialog that deletes whichever row was chosen.
    const isMisaimed =
      page && request.method === 'POST' && !path && !routeName && !isAssumed && !takesPost.has(page.route.path);
    if (isUnaimed || unresolved || isMisaimed) {
      const reason = unresolved
        ? `the address ${unresolved.slice(0, 80)} is computed at run time`
        : 'forms with no known target';
      const key = `${file}:${line} ${reason}`;
      // Other pages that import the same macros need not call this one.
      const shown = [...new Set([...(gaps.get(key)?.screens ?? []), ...screens])];
      const isOwn = !page?.layout.has(shownBy) || (gaps.get(key)?.screens?.length ?? 0) > 0;
      gaps.set(key, {
        file,
        line,
        reason,
        ...(!unresolved && { unread: true }),
        ...(isOwn && shown.length > 0 && { screens: shown }),
      });
      return;
    }
    // A form with no action, and Flask's `url_for('.edit')`, depend on the page that they are shown in.
    const isRelative = !path && (!routeName || routeName.startsWith('.'));
    if (isRelative && (!page || (isAssumed && !takesPost.has(page.route.path)))) return;
    const target = routeName
      ? { routeName: page?.route.name?.replace(/\.?\w+$/, routeName).replace(/^\./, '') }
      : { path: page?.route.path, ownAddress: true };
    const call: Omit<Call, 'screens'> = { ...request, ...(isRelative && target), file };
    const key = JSON.stringify(call);
    const known = calls.get(key);
    const isOfLayout = isWrite ? page?.frame.has(shownBy) && !call.ownAddress : page?.layout.has(shownBy);
    const layout = (isOfLayout && (known?.layout ?? !known)) || (isWrite ? false : undefined);
    calls.set(key, { ...call, layout, screens: [...new Set([...(known?.screens ?? []), ...screens])] });
  }

  const requestsOf = memoize((template: TemplateFile) => requestsOfPage(withParts(template, templates)));
  for (const page of pages) for (const placed of requestsOf(page.template)) add(placed, page);

  const shown = new Set(pages.flatMap(({ parts }) => parts));
  const mayShowAny = pages.filter(
    (page) => opensInBrowser(page) && page.parts.some((part) => part.showsOthers && !page.layout.has(part)),
  );
  const screens = [...new Set(mayShowAny.map(({ template }) => template.file))];
  const strays = templates.all
    .filter((template) => !shown.has(template))
    .flatMap((template): Gap[] => {
      for (const request of template.requests) add({ template, request });
      const form = template.requests.find(({ method, isUnaimed }) => isUnaimed || !/GET|ANY/.test(method));
      const reason = 'forms that no screen is seen to show';
      return form ? [{ file: template.file, line: form.line, reason, unread: true, screens }] : [];
    });
  const facts = [...calls.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  return { facts, gaps: [...templates.gaps, ...gaps.values(), ...strays] };
}
