import { setImmediate } from 'node:timers/promises';
import { at, type Context, type Gap, type Location } from 'webscope/plugin';
import { panelsOf } from '../filament/panels.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import { Analysis } from './analysis.ts';
import { type App, appOf } from './app.ts';
import { pagesOf } from './pages.ts';

const TRACED_AT_ONCE = 64;

/** The analysis of the pages, carried on through every handler. */
export const allHandlersOf = async (context: Context): Promise<Analysis> => (await context.cached(followAll)).analysis;

async function followAll(context: Context): Promise<{ analysis: Analysis; registrars: string[] }> {
  const { analysis } = await pagesOf(context);
  for (const [index, endpoint] of analysis.app.endpoints.entries()) {
    // Searches that are under way get their turn.
    if (index % TRACED_AT_ONCE === 0) await setImmediate();
    analysis.enter(endpoint);
  }
  for (const endpoint of analysis.app.endpoints) analysis.follow(endpoint);
  return { analysis, registrars: [...analysis.reactions.files] };
}

/** Why some of the code that the handlers name, directly or not, could not be read. To tell, all of it is parsed. */
export const faultsBehindHandlers = (context: Context): Promise<Gap[]> => context.cached(findFaults);

async function findFaults(context: Context): Promise<Gap[]> {
  const [{ analysis, registrars }, { reader }] = await Promise.all([context.cached(followAll), panelsOf(context)]);
  const { knowledge, endpoints, components, templates } = analysis.app;
  const { codebase, classes } = knowledge;
  const traces = new Set(endpoints.map((endpoint) => analysis.follow(endpoint)));
  for (const { callees } of traces) for (const callee of callees) traces.add(callee);
  const starts = [
    ...components.all.map((component) => component.class),
    ...[...codebase.autoloader.helpers, ...reader.evaluator.visited, ...codebase.filesWith('requestAttributes')].map(
      (file) => ({ file }),
    ),
    ...endpoints.flatMap(({ handler, controller }) => [handler, controller]),
    ...classes.map(({ declaration }) => declaration),
    ...templates.all().flatMap(({ references }) => references.map((name) => codebase.find(name))),
    ...traces,
  ].flatMap((each) => (each && codebase.has(each.file) && !each.file.endsWith('.blade.php') ? each.file : []));
  return codebase.faultsIn([...registrars, ...codebase.reachableFrom(starts)]);
}

/** The endpoints whose handlers are at these places; without any, all. */
export function endpointsAt({ endpoints }: App, handlers?: Location[]): Endpoint[] {
  const wanted = handlers && new Set(handlers.map(at));
  return endpoints.filter(({ route }) => wanted?.has(at(route)) ?? true);
}

/** An analysis for one question about these endpoints. It traces only those that it is asked for. */
export async function analysisFor(context: Context, endpoints: Endpoint[]): Promise<Analysis> {
  const analysis = new Analysis(await appOf(context));
  if (endpoints.some(({ action }) => action)) analysis.given = (await pagesOf(context)).analysis.given;
  return analysis;
}
