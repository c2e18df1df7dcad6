import type { Gap, Route, Screen, Stated } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { locationOf } from '../resolve/values.ts';
import { type Handler, loadHandlers } from '../tracer/handlers.ts';
import { withCallees } from '../tracer/trace.ts';
import { loadTemplates, type TemplateFile, withParts } from './library.ts';
import { pagesOf } from './pages.ts';

/** A template at a route. */
export interface Page {
  route: Route;
  template: TemplateFile;
  parts: TemplateFile[];
  /** The templates that it extends, and those of their parts that it does not include itself. */
  layout: Set<TemplateFile>;
  /** The outermost of those, with its parts. One in between often holds the form that the page fills. */
  frame: Set<TemplateFile>;
}

/** The handlers that render something, each with the names of its pages' templates. */
async function loadRendering(context: PythonContext): Promise<{ handler: Handler; names: string[] }[]> {
  return (await context.cached(loadHandlers))
    .map((handler) => ({ handler, names: pagesOf(handler).map(({ template }) => template) }))
    .filter(
      ({ handler, names }) => names.length > 0 || withCallees(handler.own).some(({ rendersBlindly }) => rendersBlindly),
    );
}

export async function loadPages(context: PythonContext): Promise<Page[]> {
  const templates = await context.cached(loadTemplates);
  const partsOf = memoize((template: TemplateFile) => {
    const parts = withParts(template, templates);
    const own = withParts(template, templates, { extended: false });
    const layout = new Set(parts.filter((part) => !own.includes(part)));
    const outermost = [...layout].find(
      (one) => !one.parent && parts.some(({ parent }) => templates.namesakes.get(parent ?? '')?.[0] === one),
    );
    const frame = new Set(outermost && withParts(outermost, templates).filter((part) => layout.has(part)));
    return { parts, layout, frame };
  });
  return (await context.cached(loadRendering)).flatMap(({ handler, names }) => {
    const shown = names.flatMap((name) => templates.namesakes.get(name)?.[0] ?? []);
    return [...new Set(shown)].map((template) => ({ route: handler.endpoint.route, template, ...partsOf(template) }));
  });
}

export const opensInBrowser = ({ route }: { route: Route }) => /GET|ANY/.test(route.method);

/** A handler's template that the project lacks is a library's, or a mistake. */
async function missingTemplates(context: PythonContext): Promise<Gap[]> {
  const { namesakes } = await context.cached(loadTemplates);
  return (await context.cached(loadRendering)).flatMap(({ handler: { endpoint }, names }) => {
    const isComputed = names.length === 0;
    if (!opensInBrowser(endpoint) || !(isComputed || names.some((name) => !namesakes.has(name)))) return [];
    const reason = isComputed ? 'templates whose name is computed' : 'templates outside the project';
    return { ...locationOf(endpoint.route), reason, unread: true };
  });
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
