import type { Call, Gap, Route, Screen, Stated } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import type { PythonContext } from '../options.ts';
import { loadHandlers } from '../tracer/handlers.ts';
import { loadTemplates, type TemplateFile, withParts } from './library.ts';
import { pagesOf } from './pages.ts';

/** A template at a route. */
interface Page {
  route: Route;
  template: TemplateFile;
  parts: TemplateFile[];
  /** The templates that it extends, and their parts. */
  layout: Set<TemplateFile>;
}

async function loadPages(context: PythonContext): Promise<Page[]> {
  const templates = await context.cached(loadTemplates);
  return (await context.cached(loadHandlers)).flatMap((handler) => {
    const shown = pagesOf(handler).flatMap(({ template }) => templates.namesakes.get(template)?.[0] ?? []);
    return [...new Set(shown)].map((template) => {
      const parent = templates.namesakes.get(template.parent ?? '')?.[0];
      const layout = new Set(parent && withParts(parent, templates));
      return { route: handler.endpoint.route, template, parts: withParts(template, templates), layout };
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
  const pagesWith = new Map<TemplateFile, Page[]>();
  const allPages = await context.cached(loadPages);
  const mayShowAny = allPages.filter(({ parts, layout }) =>
    parts.some((part) => part.showsOthers && !layout.has(part)),
  );
  for (const page of allPages) {
    for (const part of page.parts) pagesWith.set(part, [...(pagesWith.get(part) ?? []), page]);
  }
  const facts: Call[] = [];
  const gaps: Gap[] = [...templates.gaps];
  for (const template of templates.all) {
    const { file } = template;
    const pages = pagesWith.get(template) ?? [];
    const layout = (pages.length > 0 && pages.every((page) => page.layout.has(template))) || undefined;
    const screensOf = (shown: Page[]) => [...new Set(shown.filter(opensInBrowser).map((page) => page.template.file))];
    const form =
      pages.length === 0 && template.requests.find(({ method, isUnaimed }) => isUnaimed || !/GET|ANY/.test(method));
    if (form)
      gaps.push({
        file,
        line: form.line,
        reason: 'forms that no screen is seen to show',
        unread: true,
        screens: screensOf(mayShowAny),
      });
    for (const { unresolved, isUnaimed, ...request } of template.requests) {
      const { line, routeName, path } = request;
      if (isUnaimed) gaps.push({ file, line, reason: 'forms with no known target', unread: true });
      else if (unresolved)
        gaps.push({ file, line, reason: `the address ${unresolved.slice(0, 80)} is computed at run time` });
      else if (path || (routeName && !routeName.startsWith('.')))
        facts.push({ ...request, file, layout, screens: screensOf(pages) });
      else {
        // A form with no action, and Flask's `url_for('.edit')`, depend on the page that they are shown in.
        const targetOf = ({ route }: Page) =>
          routeName
            ? { routeName: route.name?.replace(/\.?\w+$/, routeName).replace(/^\./, '') }
            : { path: route.path, ownAddress: true };
        for (const page of distinct(pages, (one) => JSON.stringify(targetOf(one)))) {
          const same = pages.filter((other) => JSON.stringify(targetOf(other)) === JSON.stringify(targetOf(page)));
          facts.push({ ...request, ...targetOf(page), file, layout, screens: screensOf(same) });
        }
      }
    }
  }
  return { facts, gaps };
}
