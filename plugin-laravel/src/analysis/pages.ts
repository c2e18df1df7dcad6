import type { Context, Gap } from 'webscope/plugin';
import { type Component, isFilament } from '../livewire/components.ts';
import { layoutOf } from '../livewire/layout.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import type { Trace } from '../tracer/scope.ts';
import { HOLE } from '../tracer/shapes.ts';
import { Analysis } from './analysis.ts';
import { appOf } from './app.ts';
import { mayReturnView } from './replies.ts';

/** A template that an endpoint answers with. */
export interface Page {
  endpoint: Endpoint;
  file: string;
  /** The page's own template or component. */
  root: Trace;
  /** The template around a component. */
  layout?: Trace;
}

interface Shown {
  pages: Page[];
  gaps: Gap[];
}

interface Pages extends Shown {
  analysis: Analysis;
  /** The endpoints that are the first to give a component each set of properties. */
  givers: Map<Component, Set<Endpoint>>;
}

export const pagesOf = (context: Context): Promise<Pages> => context.cached(tracePages);

async function tracePages(context: Context): Promise<Pages> {
  const analysis = new Analysis(await appOf(context));
  const all: Pages = { analysis, pages: [], gaps: [...analysis.app.templateGaps], givers: new Map() };
  const mountings = analysis.livewire.owners;
  for (const endpoint of analysis.app.endpoints) {
    const earlier = mountings.size;
    const { pages, gaps } = show(analysis, endpoint);
    all.pages.push(...pages);
    all.gaps.push(...gaps);
    for (const component of mountings.size > earlier ? [...mountings.values()].slice(earlier) : [])
      all.givers.set(component, (all.givers.get(component) ?? new Set<Endpoint>()).add(endpoint));
  }
  return all;
}

/** Traces what an endpoint shows in a browser, if anything. */
export function show(analysis: Analysis, endpoint: Endpoint): Shown {
  const { tracer, livewire, app } = analysis;
  const { route, handler, component, action } = endpoint;
  const mayShow = /GET|ANY/.test(route.method) && (!handler || mayReturnView(handler));
  if (action || !(component || mayShow)) return { pages: [], gaps: [] };
  const { templates } = tracer;
  const { callees, renders } = analysis.enter(endpoint);
  if (component) {
    const root = livewire.mount(component);
    if (isFilament(component)) return { pages: [{ endpoint, file: root.file, root }], gaps: [] };
    const around = layoutOf(app.knowledge.codebase, templates, component, app.usualLayout);
    const layout = around && templates.trace(tracer, around, new Map());
    return { pages: [{ endpoint, file: (root.templates[0] ?? root).file, root, layout }], gaps: [] };
  }
  const result = callees[0]?.result;
  const gaps: Gap[] = [];
  const pages = (result?.kind === 'view' ? result.renders : renders).flatMap(({ names, variables, at }) => {
    const found = names.flatMap((name) => templates.matching(name));
    const [name = HOLE] = names;
    const reason = name.includes(HOLE) ? 'computed template' : `template ${name} not found`;
    // A namespaced template may be a package's.
    if (found.length === 0 && !name.includes('::')) gaps.push({ file: at.file, line: at.line, reason });
    return found.map((template) => ({
      endpoint,
      file: template.file,
      root: templates.trace(tracer, template, variables),
    }));
  });
  return { pages, gaps };
}
