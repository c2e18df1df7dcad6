import { at, type Context, type Gap, type Location } from 'webscope/plugin';
import type { Address } from 'webscope/script';
import { Renderer } from '../render/renderer.ts';
import { globbingReader } from './globbed.ts';
import { type FileRoute, loadSite } from './site.ts';

/** Something that a page shows or does. */
export type Finding = Location & {
  /** The page's outermost component on the way to it: a layout, when it is part of the frame. */
  within?: string;
} & (
    | { kind: 'component' }
    | { kind: 'script' }
    | { kind: 'collection'; name: string }
    | { kind: 'island'; name: string; directive: string; source?: string }
    | { kind: 'form'; request?: Target; fields: FormField[] }
    | { kind: 'request'; request: Target; inBrowser: boolean; via: string[] }
  );

export type Target = Location & Address & { method: string };

export interface FormField {
  name?: string;
  type: string;
  required: boolean;
}

export interface Page extends FileRoute {
  onDemand: boolean;
  /** Outermost last: the layout that the page names, then those that it is wrapped in. */
  layouts: string[];
  findings: Finding[];
  gaps: Gap[];
}

const pagesRead = () => new Map<string, Page>();

/** Follows pages and endpoints through their components and scripts. */
export async function readPages(context: Context, routes: FileRoute[]): Promise<Page[]> {
  const [site, known, read] = await Promise.all([
    loadSite(context),
    context.cached(pagesRead),
    context.cached(globbingReader),
  ]);
  const pages: Page[] = [];
  for (const route of routes) {
    if (!known.has(route.file) && !route.file.endsWith('.html')) {
      context.signal.throwIfAborted();
      await read(route.file);
      const given = [route, site.project.unread];
      known.set(
        route.file,
        site.project.keep(route.file, given, () => new Renderer(site, route).render()),
      );
    }
    pages.push(known.get(route.file) ?? { ...route, onDemand: false, layouts: [], findings: [], gaps: [] });
  }
  return pages;
}

export const isInLayout = ({ layouts }: Page, { within }: Finding): boolean =>
  within !== undefined && within === layouts[0];

/** Each gap once, with all the screens that it is about. */
export function distinctGaps(pages: { gaps: Gap[] }[]): Gap[] {
  const distinct = new Map<string, Gap>();
  for (const gap of pages.flatMap(({ gaps }) => gaps)) {
    const key = `${at(gap)} ${gap.reason}`;
    const screens = [...new Set([distinct.get(key), gap].flatMap((one) => one?.screens ?? []))];
    distinct.set(key, screens.length > 0 ? { ...gap, screens } : gap);
  }
  return [...distinct.values()];
}
