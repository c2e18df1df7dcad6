import type { Gap, Route, Screen, Stated } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import type { PythonContext } from '../options.ts';
import { locationOf } from '../resolve/values.ts';
import { loadHandlers } from '../tracer/handlers.ts';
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

export async function loadPages(context: PythonContext): Promise<Page[]> {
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

export const opensInBrowser = ({ route }: { route: Route }) => /GET|ANY/.test(route.method);

/** A handler's template that the project lacks is a library's, or a mistake. */
async function missingTemplates(context: PythonContext): Promise<Gap[]> {
  const { namesakes } = await context.cached(loadTemplates);
  return (await context.cached(loadHandlers)).flatMap((handler) => {
    const pages = pagesOf(handler);
    const isComputed = pages.length === 0 && withCallees(handler.own).some(({ rendersBlindly }) => rendersBlindly);
    if (!opensInBrowser(handler.endpoint) || !(isComputed || pages.some(({ template }) => !namesakes.has(template))))
      return [];
    const reason = isComputed ? 'templates whose name is computed' : 'templates outside the project';
    return { ...locationOf(handler.endpoint.route), reason, unread: true };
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
