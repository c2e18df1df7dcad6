import type { Context, Gap, Route } from 'webscope/plugin';
import { at } from 'webscope/plugin';
import type { Project } from '../project/load.ts';
import type { Page } from './page.ts';

/** The pages that the server's GET routes render. */
export async function inertiaPages(context: Context, { own }: Project, routes: Route[], gaps: Gap[]): Promise<Page[]> {
  const rendering = routes.filter(({ method, pages }) => pages?.length && /GET|ANY/.test(method));
  if (rendering.length === 0) return [];
  const reaches = await context.facts('reach', { handlers: rendering.map(({ file, line }) => ({ file, line })) });
  const links = new Map(reaches.map((reach) => [at(reach), reach.links]));
  const files = new Map(own.map(({ file }) => [/(?:^|\/)pages\/(.*)\.vue$/i.exec(file)?.[1], file]));
  return rendering.flatMap(({ path, name, pages = [], ...route }) =>
    pages.flatMap((page) => {
      const file = files.get(page) ?? files.get(page.replaceAll('.', '/'));
      if (!file) gaps.push({ file: route.file, line: route.line, reason: `the page ${page} was not found` });
      return file ? [{ path, name, file, layouts: [], links: links.get(at(route)) }] : [];
    }),
  );
}
