import { posix } from 'node:path';
import type { Context, Gap, Route } from 'webscope/plugin';
import {
  type App,
  assembleApp,
  componentFiles,
  inertiaPages,
  mapScreens,
  type Page,
  type Source,
  unreadFiles,
  type View,
} from 'webscope/script';
import { vueViews } from '../components/read-component.ts';
import { Tags } from '../components/tags.ts';
import { boot } from '../project/boot.ts';
import { loadVueProject, type VueProject } from '../project/load.ts';
import { inertiaOf, nuxtOf } from '../project/package.ts';
import { filePages, hasFileRoutes } from './file-routes.ts';
import { routerPages } from './router-screens.ts';

/** An app that has booted on a machine of its own, and whose components are not yet read. */
export interface Started {
  project: VueProject;
  tags: Tags;
  pages: Page[];
  shell: string[];
  /** The scripts that have run, apart from the configuration's. */
  booted: Set<string>;
  routes: Route[];
  gaps: Gap[];
  hasDefaultLayout: boolean;
}

const componentsIn = (sources: Source[]): string[] =>
  sources.flatMap(({ file, isComponent }) => (isComponent ? file : []));

export async function startApp(context: Context): Promise<Started> {
  const project = (await context.cached(loadVueProject))();
  const { machine, manifest, own } = project;
  const gaps: Gap[] = [];
  const routes = inertiaOf(manifest) ? await context.facts('route') : [];
  const configured = machine.modules.size;
  boot(project);
  const fromFiles = hasFileRoutes(project);
  const tables = project.routeTables.filter(({ records }) => !fromFiles || records.kind !== 'unknown');
  const routed = [...(fromFiles ? filePages(project, gaps) : []), ...routerPages(machine, tables, gaps)];
  const tags = new Tags(project);
  const pages = [...routed, ...inertiaPages(machine.world.sources.values(), componentsIn(own), routes, gaps)];
  const shell = shellOf(project);
  const booted = new Set([...machine.modules.keys()].slice(configured));
  return { project, tags, pages, shell, booted, routes, gaps, hasDefaultLayout: fromFiles };
}

/** For questions that read no component. Use through `context.cached`. */
export const outlineApp = (context: Context) => startApp(context);

/** Reads the app, or only these files of it and the pages that they hold. Reading any file uses up `started`. */
export function readFiles(context: Context, started: Started, files?: Set<string>): Promise<App<VueProject>> {
  const { project, tags, hasDefaultLayout } = started;
  const own = project.own.filter(({ file }) => !files || files.has(file));
  return assembleApp(context, {
    ...started,
    framework: 'Vue',
    project: { ...project, own },
    views: vueViews(project, tags, componentsIn(own)),
    gaps: files ? started.gaps : [...unreadFiles(project), ...started.gaps],
    only: files,
    layoutsFor: (layout) => layoutFiles(project, layout, hasDefaultLayout),
  });
}

/** Use through `context.cached`. */
export const readApp = async (context: Context) => readFiles(context, await startApp(context));

export const map = async (context: Context, args: string[]) => mapScreens(context, await context.cached(readApp), args);

/** The root component, when the app has just one. */
function shellOf({ machine, registry, manifest, sourceDir }: VueProject): string[] {
  const files = new Set(nuxtOf(manifest) ? [posix.join(sourceDir, 'app.vue')] : []);
  machine.observe({ file: manifest.file, line: 1 }, () => {
    for (const root of registry.roots) for (const file of componentFiles(machine, root)) files.add(file);
  });
  return files.size === 1 ? [...files].filter((file) => machine.world.sources.has(file)) : [];
}

function layoutFiles(project: VueProject, layout: View['layout'], hasDefault: boolean): string[] {
  if (layout === false || (layout === undefined && !hasDefault)) return [];
  const files = project.sourceDirs.map((folder) => posix.join(folder, 'layouts', `${layout ?? 'default'}.vue`));
  return files.filter((file) => project.machine.world.sources.has(file)).slice(0, 1);
}
