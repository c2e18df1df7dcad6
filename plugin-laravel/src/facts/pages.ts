import type { Call, Context, Gap, Screen } from 'webscope/plugin';
import { analysisOf } from '../flow/analysis.ts';
import type { Trace } from '../flow/scope.ts';
import { HOLE, type Shape } from '../flow/shapes.ts';

/** The Blade pages that GET routes answer with, and the requests that they can make. */
export const pagesOf = (context: Context) => context.cached(findPages);

async function findPages(
  context: Context,
): Promise<{ screens: Screen[]; screenGaps: Gap[]; calls: Call[]; callGaps: Gap[] }> {
  const { tracer, handlers, templateGaps } = await analysisOf(context);
  const screens: Screen[] = [];
  const screenGaps: Gap[] = [];
  const calls = new Map<string, Call>();
  const unresolved = new Map<string, Gap>();
  for (const {
    endpoint: { route },
    trace: root,
  } of handlers) {
    const result = [...root.callees][0]?.result;
    const renders = /GET|ANY/.test(route.method) ? (result?.kind === 'view' ? result.renders : root.renders) : [];
    for (const { names, variables, at } of renders) {
      const pages = names.flatMap((name) => tracer.templates.matching(name));
      if (pages.length === 0 && !names[0]?.includes('::'))
        screenGaps.push({
          file: at.file,
          line: at.line,
          reason: names[0] && !names[0].includes(HOLE) ? `template ${names[0]} not found` : 'computed template',
        });
      for (const page of pages) {
        const traces = tracer.templates.trace(tracer, page, variables).closure('templates');
        const parts = [...new Set(traces.map(({ file }) => file))].slice(1);
        screens.push({
          path: route.path,
          ...(route.name && { name: route.name }),
          file: page.file,
          line: 1,
          ...(parts.length > 0 && { parts }),
        });
        addCalls(page.file, traces, calls, unresolved);
      }
    }
  }
  for (const { file, line } of calls.values()) unresolved.delete(`${file}:${line}`);
  const stated = [...calls.values()].map((call) => ({ ...call, screens: [...new Set(call.screens)] }));
  return { screens, screenGaps: [...screenGaps, ...templateGaps], calls: stated, callGaps: [...unresolved.values()] };
}

function addCalls(screen: string, traces: Trace[], calls: Map<string, Call>, unresolved: Map<string, Gap>): void {
  for (const { method, url, file, line } of traces.flatMap(({ requests }) => requests)) {
    const targets = targetsOf(url);
    if (!targets) unresolved.set(`${file}:${line}`, { file, line, reason: `${method} with a computed URL` });
    for (const target of targets ?? []) {
      const key = `${file}:${line} ${method} ${target.routeName ?? target.path}`;
      const call = calls.get(key) ?? { method, ...target, screens: [], file, line };
      call.screens.push(screen);
      calls.set(key, call);
    }
  }
}

/** None for a URL outside the app; undefined when it is not known. */
function targetsOf(url: Shape): Pick<Call, 'path' | 'routeName'>[] | undefined {
  if (url?.kind === 'link') return url.routes.map((routeName) => ({ routeName }));
  if (url?.kind !== 'text') return undefined;
  const paths = url.values
    .map((value) => value.replace(/[?#].*/s, ''))
    .filter((path) => path && !/^(\w+:|\/\/)/.test(path));
  // A hole that is not a whole segment, or that comes first, may hide more segments.
  const known = paths.filter((path) => path.startsWith('/') && !/^\/\0|[^/]\0/.test(path));
  if (known.length === 0 && paths.length > 0) return undefined;
  return known.map((path) => ({ path: path.replaceAll(HOLE, '{param}').replace(/(?<=.)\/+$/, '') }));
}
