import type { Context, Gap } from 'webscope/plugin';
import { isFilament } from '../livewire/components.ts';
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

export const pagesOf = (context: Context) => context.cached(tracePages);

async function tracePages(context: Context): Promise<Shown & { analysis: Analysis }> {
  const analysis = new Analysis(await appOf(context));
  const { endpoints, components, templates } = analysis.app;
  const shown = endpoints.map((endpoint) => show(analysis, endpoint));
  if (components.all.length > 0) noteGiven(analysis);
  return {
    analysis,
    pages: shown.flatMap(({ pages }) => pages),
    gaps: [...templates.gaps(), ...shown.flatMap(({ gaps }) => gaps)],
  };
}

/** Beside pages, a form's reply or a modal may hold a component and give it a record. */
function noteGiven(analysis: Analysis): void {
  const { app, livewire } = analysis;
  for (const endpoint of app.endpoints)
    if (endpoint.handler && mayReturnView(endpoint.handler)) analysis.enter(endpoint);
  for (const component of app.components.all) if (!livewire.given.has(component)) livewire.mount(component);
  analysis.given = new Map(livewire.given);
}

export const mayShowPage = ({ route, handler, component, action }: Endpoint): boolean =>
  !action && (component !== undefined || (/GET|ANY/.test(route.method) && (!handler || mayReturnView(handler))));

/** Traces what an endpoint shows in a browser, if anything. */
function show(analysis: Analysis, endpoint: Endpoint): Shown {
  const { tracer, livewire, app } = analysis;
  const { component } = endpoint;
  if (!mayShowPage(endpoint)) return { pages: [], gaps: [] };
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
