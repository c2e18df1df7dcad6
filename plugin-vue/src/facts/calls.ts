import type { Call, Context, Gap, Stated } from 'webscope/plugin';
import { requestsOf, type View, withDescendants } from '../components/view.ts';
import type { Request } from '../machine/machine.ts';
import { inertiaOf } from '../project/package.ts';
import { type Address, addressOf, type Unresolved } from './address.ts';
import { type App, readApp } from './app.ts';
import { unreachedRequests } from './unreached.ts';

const IN_LAYOUT = /(?:^|\/)layouts?\/|Layout\.vue$/i;

/** A request's address, or undefined when it is not a call to the app's server. */
export function resolveRequest({ project }: App, request: Request): Address | Unresolved | undefined {
  const address = addressOf(project, request);
  if (!address || !request.isAnchor) return address;
  // A plain link reaches the server's routes only where the server renders the pages.
  const isRoute = 'routeName' in address || ('path' in address && !address.origin && inertiaOf(project.manifest));
  return isRoute ? address : undefined;
}

export async function calls(context: Context): Promise<Stated<Call>> {
  const app = await context.cached(readApp);
  const { project, pages, views } = app;
  const facts = new Map<string, Call>();
  const gaps: Gap[] = [];
  const stated = new Map<Request, Call | undefined>();

  const state = (request: Request): Call | undefined => {
    if (stated.has(request)) return stated.get(request);
    const { file, line, method, via, link } = request;
    const address = resolveRequest(app, request);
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
  const credit = (view: View, screen: string, isLayout: boolean) => {
    for (const call of requestsOf(view).flatMap((request) => state(request) ?? [])) {
      if (!call.screens.includes(screen)) call.screens.push(screen);
      if (!isLayout) byScreens.add(call);
    }
  };
  for (const page of pages) {
    const wrappers = new Set(withDescendants(page.views.slice(1).filter(({ file }) => IN_LAYOUT.test(file))));
    for (const view of page.views) credit(view, page.file, wrappers.has(view));
    for (const view of page.layoutViews) credit(view, page.file, true);
  }
  for (const request of unreachedRequests(project, views, pages)) state(request);

  for (const call of facts.values()) if (call.screens.length > 0 && !byScreens.has(call)) call.layout = true;
  const byPlace = (a: Gap | Call, b: Gap | Call) => a.file.localeCompare(b.file) || a.line - b.line;
  const unique = new Map([...app.gaps, ...project.machine.gaps, ...gaps].map((gap) => [JSON.stringify(gap), gap]));
  return { facts: [...facts.values()].sort(byPlace), gaps: [...unique.values()].sort(byPlace) };
}
