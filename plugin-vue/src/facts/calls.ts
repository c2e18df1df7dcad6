import type { Call, Context, Gap, Stated } from 'webscope/plugin';
import { requestsOf, type View } from '../components/view.ts';
import type { Request } from '../machine/machine.ts';
import { readApp, type ShownPage } from './app.ts';
import { resolveRequest } from './resolve.ts';
import { unreachedRequests } from './unreached.ts';

export async function calls(context: Context): Promise<Stated<Call>> {
  const app = await context.cached(readApp);
  const { project, pages, views } = app;
  const facts = new Map<string, Call>();
  const gaps: Gap[] = [];
  const stated = new Map<Request, Call | undefined>();

  const state = (request: Request, page?: ShownPage): Call | undefined => {
    if (stated.has(request) && !page?.links) return stated.get(request);
    const { file, line, method, via, link } = request;
    const address = resolveRequest(app, request, page);
    let call: Call | undefined;
    if (address && 'reason' in address) gaps.push({ file, line, reason: `${method} ${address.reason}` });
    else if (address) {
      const key = [file, line, method, address.routeName ?? address.path?.replace(/\{\w*\}/g, '{}')].join(' ');
      call = facts.get(key) ?? {
        method,
        ...address,
        file,
        line,
        screens: [],
        ...(via.length > 0 && { via }),
        ...(link && { link }),
      };
      facts.set(key, call);
    }
    stated.set(request, call);
    return call;
  };

  const byScreens = new Set<Call>();
  const credit = (view: View, page: ShownPage, isLayout: boolean) => {
    for (const call of requestsOf(view).flatMap((request) => state(request, page) ?? [])) {
      if (!call.screens.includes(page.file)) call.screens.push(page.file);
      if (!isLayout) byScreens.add(call);
    }
  };
  for (const page of pages) {
    for (const view of page.views) credit(view, page, page.wrappers.has(view));
    for (const view of page.layoutViews) credit(view, page, true);
  }
  for (const request of unreachedRequests(project, views, pages)) state(request);

  for (const call of facts.values()) if (call.screens.length > 0 && !byScreens.has(call)) call.layout = true;
  const byPlace = (a: Gap | Call, b: Gap | Call) => a.file.localeCompare(b.file) || a.line - b.line;
  const unique = new Map([...app.gaps, ...project.machine.gaps, ...gaps].map((gap) => [JSON.stringify(gap), gap]));
  return { facts: [...facts.values()].sort(byPlace), gaps: [...unique.values()].sort(byPlace) };
}
