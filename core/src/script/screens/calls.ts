import type { Call, Gap } from '../../api/facts/index.ts';
import type { Request } from '../machine/machine.ts';
import { requestsOf } from '../views/view.ts';
import type { App, ShownPage } from './app.ts';
import { type Credit, creditsOf, sharedFiles } from './credit.ts';
import { resolveRequest } from './resolve.ts';
import { unaccountedControls, unplacedComponents, withImporters } from './unaccounted.ts';
import { unreachedRequests } from './unreached.ts';

/** One request at one place is stated once for each way that screens take to it. */
interface Site {
  byVia: Map<string, Call>;
  screens: Set<string>;
}

const nameOf = (one: Gap | Call): string =>
  'reason' in one ? one.reason : `${one.routeName ?? one.path} ${one.method}`;

/** `localeCompare` would first load the locale's rules, and differ between machines. */
const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Within a line by name, so that the order does not depend on which screen was read first. */
const byPlace = (a: Gap | Call, b: Gap | Call): number =>
  compare(a.file, b.file) || a.line - b.line || compare(nameOf(a), nameOf(b));

/** `isFrame` picks the requests of a page's content that count as its layout's. */
export function callsOf(app: App, isFrame?: (credit: Credit) => boolean): { facts: Call[]; gaps: Gap[] } {
  const { project, pages, views } = app;
  const sites = new Map<string, Site>();
  const gaps = new Map<string, Gap & { screens: string[] }>();

  const state = (request: Request, page?: ShownPage, isLayout = false, condition?: string): Call | undefined => {
    const { file, line, method, via, link } = request;
    const address = resolveRequest(app, request, page);
    if (!address) return undefined;
    if ('reason' in address) {
      const reason = `${method} ${address.reason}`;
      const gap = gaps.get(`${file} ${line} ${reason}`) ?? { file, line, reason, screens: [] };
      if (page && !gap.screens.includes(page.file)) gap.screens.push(page.file);
      gaps.set(`${file} ${line} ${reason}`, gap);
      return undefined;
    }
    const key = [file, line, method, address.routeName ?? address.path?.replace(/\{\w*\}/g, '{}')].join(' ');
    const site = sites.get(key) ?? { byVia: new Map<string, Call>(), screens: new Set<string>() };
    sites.set(key, site);
    if (page ? site.screens.has(page.file) : site.byVia.size > 0) return [...site.byVia.values()][0];
    const way = `${isLayout} ${via} ${condition} ${link} ${Object.values(address)}`;
    const traits = {
      ...(via.length > 0 && { via }),
      ...(link && { link }),
      ...(isLayout && { layout: true }),
      ...(condition && { condition }),
    };
    const call: Call = site.byVia.get(way) ?? { method, ...address, file, line, screens: [], ...traits };
    site.byVia.set(way, call);
    if (!page) return call;
    site.screens.add(page.file);
    call.screens.push(page.file);
    return call;
  };

  const shared = sharedFiles(pages);
  for (const page of pages) {
    const ofLayouts = [...page.wrappers, ...page.layoutViews].flatMap(requestsOf);
    for (const credit of creditsOf(page, shared))
      if (credit.by !== page.file && isFrame?.(credit)) ofLayouts.push(credit.request);
      else state(credit.request, page, false, credit.condition);
    for (const request of ofLayouts) state(request, page, true);
  }
  for (const { request, components } of unreachedRequests(project, views, pages)) {
    const call = state(request);
    if (call && components) call.components = [...new Set([...(call.components ?? []), ...components])];
  }

  const facts = [...sites.values()].flatMap(({ byVia }) => [...byVia.values()]);
  const all = [
    ...withImporters([...app.gaps, ...project.machine.gaps], app),
    ...gaps.values(),
    ...unaccountedControls(app),
    ...(facts.length + gaps.size > 0 ? unplacedComponents(app) : []),
  ];
  const unique = new Map(all.map((gap) => [`${gap.file} ${gap.line} ${gap.reason}`, gap]));
  return { facts: facts.sort(byPlace), gaps: [...unique.values()].sort(byPlace) };
}
