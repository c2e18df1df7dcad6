import type { Context } from 'webscope/plugin';
import type { Endpoint } from '../routes/endpoints.ts';
import type { Trace } from '../tracer/scope.ts';
import { Analysis } from './analysis.ts';
import { appOf } from './app.ts';
import { pagesOf, show } from './pages.ts';

/** The analysis of the pages, carried on through every handler. */
export const allHandlersOf = (context: Context): Promise<Analysis> => context.cached(followAll);

async function followAll(context: Context): Promise<Analysis> {
  const { analysis } = await pagesOf(context);
  for (const endpoint of analysis.app.endpoints) analysis.enter(endpoint);
  for (const endpoint of analysis.app.endpoints) analysis.follow(endpoint);
  return analysis;
}

/** A question about `some` endpoints gets an analysis of its own, which traces only those that it is asked for. */
export async function followerOf(context: Context, some?: Endpoint[]): Promise<(endpoint: Endpoint) => Trace> {
  const analysis = some ? new Analysis(await appOf(context)) : await allHandlersOf(context);
  const givers = some?.some(({ action }) => action) ? (await pagesOf(context)).givers : undefined;
  return (endpoint) => {
    const { action, component } = endpoint;
    // An action works on what pages give its component.
    for (const giver of (action && component && givers?.get(component)) || []) show(analysis, giver);
    return analysis.follow(endpoint);
  };
}
