import { posix } from 'node:path';
import type { Context, Gap } from 'webscope/plugin';
import { componentFiles } from '../components/tags.ts';
import { requestsOf, type View, withDescendants } from '../components/view.ts';
import { Views } from '../components/views.ts';
import { boot } from '../project/boot.ts';
import { loadProject, type Project } from '../project/load.ts';
import { inertiaOf, nuxtOf } from '../project/package.ts';
import { filePages, hasFileRoutes } from './file-routes.ts';
import { inertiaPages } from './inertia-screens.ts';
import { isLayoutFile, type Page } from './page.ts';
import { routerPages } from './router-screens.ts';
import { ServerLinks } from './server-links.ts';

export interface ShownPage extends Page {
  /** Its component first, then all that this shows. */
  views: View[];
  /** What only its layouts show. */
  layoutViews: View[];
  /** Those of `views` that belong to a layout which the page wraps itself in. */
  wrappers: Set<View>;
}

export interface App {
  project: Project;
  views: Views;
  pages: ShownPage[];
  /** The paths of the server's routes, by name. */
  routePaths: Map<string | undefined, string>;
  serverLinks: ServerLinks;
  /** Files and routes that could not be read. */
  gaps: Gap[];
}

const MOST_PAGES_UNDER_CONTENT = 5;

/** Use through `context.cached`. */
export async function readApp(context: Context): Promise<App> {
  const project = await loadProject(context);
  const { machine, manifest } = project;
  const gaps = [...project.unread, ...[...machine.world.sources.values()].flatMap(({ problems }) => problems)];
  const routes = inertiaOf(manifest) ? await context.facts('route') : [];
  boot(project);
  const fromFiles = hasFileRoutes(project);
  const tables = project.routeTables.filter(({ records }) => !fromFiles || records.kind !== 'unknown');
  const found = [
    ...(fromFiles ? filePages(project, gaps) : []),
    ...routerPages(machine, tables, gaps),
    ...inertiaPages(project, routes, gaps),
  ];
  const views = new Views(project);
  const shell = shellOf(project);
  const wrapped = new Map<string, number>();
  for (const file of found.flatMap(({ layouts }) => layouts)) wrapped.set(file, (wrapped.get(file) ?? 0) + 1);
  // The shell and layouts are read first, for what they provide to the rest.
  const pages = [...new Map(found.map((page) => [`${page.path} ${page.file}`, page])).values()].map((page) => {
    const around = [...shell, ...page.layouts].map((file) => views.of(file));
    const view = views.of(page.file);
    const asked = layoutFiles(
      project,
      [...around, view].findLast(({ layout }) => layout !== undefined)?.layout,
      fromFiles,
    );
    // A parent route around a few pages is content of theirs, such as a header with tabs.
    const isContent = (file: string) => !isLayoutFile(file) && (wrapped.get(file) ?? 0) <= MOST_PAGES_UNDER_CONTENT;
    const content = [view, ...page.layouts.filter(isContent).map((file) => views.of(file))];
    const shown = withDescendants(content);
    const own = new Set(shown);
    const layoutViews = withDescendants([...around, ...asked.map((file) => views.of(file))]).filter(
      (one) => !own.has(one),
    );
    const outsideLayouts = new Set(content);
    for (const one of outsideLayouts)
      for (const child of one.children) if (!isLayoutFile(child.file)) outsideLayouts.add(child);
    const wrappers = new Set(shown.filter((one) => !outsideLayouts.has(one)));
    return { ...page, layouts: [...asked, ...page.layouts], views: shown, layoutViews, wrappers };
  });
  const requests = pages.flatMap(({ views }) => views.flatMap(requestsOf));
  const serverLinks = await ServerLinks.open(context, routes, requests);
  return {
    project,
    views,
    pages,
    gaps,
    serverLinks,
    routePaths: new Map(routes.map(({ name, path }) => [name, path])),
  };
}

/** The root component, when the app has just one. */
function shellOf({ machine, registry, manifest, sourceDir }: Project): string[] {
  const files = new Set(nuxtOf(manifest) ? [posix.join(sourceDir, 'app.vue')] : []);
  machine.observe({ file: manifest.file, line: 1 }, () => {
    for (const root of registry.roots) for (const file of componentFiles(machine, root)) files.add(file);
  });
  return files.size === 1 ? [...files].filter((file) => machine.world.sources.has(file)) : [];
}

function layoutFiles(project: Project, layout: View['layout'], hasDefault: boolean): string[] {
  if (Array.isArray(layout)) return layout;
  if (layout === false || (layout === undefined && !hasDefault)) return [];
  const file = posix.join(project.sourceDir, 'layouts', `${layout ?? 'default'}.vue`);
  return project.machine.world.sources.has(file) ? [file] : [];
}
