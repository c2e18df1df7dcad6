import { at, type Context, type Gap, type Route } from 'webscope/plugin';
import { requestsOf, type View } from '../components/view.ts';
import { propsIn } from '../machine/text.ts';
import type { Project } from '../project/load.ts';
import type { Page } from './page.ts';

/** The pages that the server's GET routes render. */
export function inertiaPages({ own }: Project, routes: Route[], gaps: Gap[]): Page[] {
  const files = new Map(own.map(({ file }) => [/(?:^|\/)pages\/(.*)\.vue$/i.exec(file)?.[1], file]));
  return routes
    .filter(({ method }) => /GET|ANY/.test(method))
    .flatMap(({ path, name, pages = [], ...route }) =>
      pages.flatMap((page) => {
        const handler = { file: route.file, line: route.line };
        const file = files.get(page) ?? files.get(page.replaceAll('.', '/'));
        if (!file) gaps.push({ ...handler, reason: `the page ${page} was not found` });
        return file ? [{ path, name, file, layouts: [], handler }] : [];
      }),
    );
}

/** Asks which URLs the server passes as props, only for pages that request one, since it means reading handlers. */
export async function addLinks(context: Context, pages: (Page & { views: View[] })[]): Promise<void> {
  const requestsProp = (view: View) =>
    requestsOf(view).some(({ url }) => url.kind === 'unknown' && propsIn(url).length > 0);
  const handlers = pages.flatMap(({ handler, views }) => (handler && views.some(requestsProp) ? [handler] : []));
  if (handlers.length === 0) return;
  const links = new Map((await context.facts('reach', { handlers })).map((reach) => [at(reach), reach.links]));
  for (const page of pages) page.links = page.handler && links.get(at(page.handler));
}
