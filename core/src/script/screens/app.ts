import type { Context } from '../../api/context.ts';
import type { Gap, Route } from '../../api/facts/index.ts';
import type { Project } from '../loading/load.ts';
import { requestsOf, type View, withDescendants } from '../views/view.ts';
import type { Views } from '../views/views.ts';
import { isLayoutFile, type Page } from './page.ts';
import { ServerLinks } from './server-links.ts';

export interface ShownPage extends Page {
  /** Its component first, then all that this shows. */
  views: View[];
  /** What only its layouts show. */
  layoutViews: View[];
  /** Those of `views` that belong to a layout which the page wraps itself in. */
  wrappers: Set<View>;
}

export interface App<Read extends Project = Project> {
  /** As answers name it: `Vue`. */
  framework: string;
  project: Read;
  views: Views;
  /** Every page, read or not. */
  outline: Page[];
  pages: ShownPage[];
  /** The paths of the server's routes, by name. */
  routePaths: Map<string | undefined, string>;
  serverLinks: ServerLinks;
  /** Files and routes that could not be read. */
  gaps: Gap[];
}

const MOST_PAGES_UNDER_CONTENT = 5;

/** What a pack found out about an app. */
interface Findings<Read extends Project> extends Pick<App<Read>, 'framework' | 'project' | 'views' | 'gaps'> {
  pages: Page[];
  /** Only the pages whose content starts in one of these files are read. */
  only?: Set<string>;
  /** The server's routes, where it renders the pages. */
  routes: Route[];
  /** The files of the components around every page. */
  shell?: string[];
  /** The files of the layout that a page asks for, or gets by default. */
  layoutsFor?(layout: View['layout']): string[];
}

/** Reads what each page shows. */
export async function assembleApp<Read extends Project>(
  context: Context,
  findings: Findings<Read>,
): Promise<App<Read>> {
  const { framework, project, views, gaps, routes, pages: found, only, shell = [] } = findings;
  const wrapped = new Map<string, number>();
  for (const file of found.flatMap(({ layouts }) => layouts)) wrapped.set(file, (wrapped.get(file) ?? 0) + 1);
  const outline = [...new Map(found.map((page) => [`${page.path} ${page.file}`, page])).values()];
  // A parent route around a few pages is content of theirs, such as a header with tabs.
  const sectionsOf = ({ layouts, sections }: Page) =>
    layouts.filter(
      (file) =>
        sections?.includes(file) || (!isLayoutFile(file) && (wrapped.get(file) ?? 0) <= MOST_PAGES_UNDER_CONTENT),
    );
  const isWanted = (page: Page) => !only || [page.file, ...sectionsOf(page)].some((file) => only.has(file));
  // The shell and layouts are read first, for what they provide to the rest.
  const pages = outline.filter(isWanted).map((page) => {
    const around = [...shell, ...page.layouts].map((file) => views.of(file));
    const view = views.of(page.file, page.made);
    const layout = [...around, view].findLast((one) => one.layout !== undefined)?.layout;
    const asked = Array.isArray(layout) ? layout : (findings.layoutsFor?.(layout) ?? []);
    const content = [view, ...sectionsOf(page).map((file) => views.of(file))];
    const shown = withDescendants(content);
    const own = new Set(shown);
    const layoutViews = withDescendants([...around, ...asked.map((file) => views.of(file))]).filter(
      (one) => !own.has(one),
    );
    const outsideLayouts = new Set(content);
    for (const one of outsideLayouts)
      for (const child of one.children)
        if (child.file === one.file || !isLayoutFile(child.file)) outsideLayouts.add(child);
    const wrappers = new Set(shown.filter((one) => !outsideLayouts.has(one)));
    return { ...page, layouts: [...asked, ...page.layouts], views: shown, layoutViews, wrappers };
  });
  const requests = pages.flatMap(({ views }) => views.flatMap(requestsOf));
  const serverLinks = await ServerLinks.open(context, routes, requests);
  return {
    framework,
    project,
    views,
    outline,
    pages,
    gaps,
    serverLinks,
    routePaths: new Map(routes.map(({ name, path }) => [name, path])),
  };
}

/** The files that could not be read, and the syntax errors of those that were. */
export const unreadFiles = ({ unread, machine }: Project, among?: Set<string>): Gap[] => [
  ...unread,
  ...[...machine.world.sources.values()].flatMap((source) =>
    among?.has(source.file) === false ? [] : source.problems,
  ),
];
