import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { Scope } from '../resolve/scope.ts';
import { noteGenericWrites } from './generic-views.ts';
import { type Handler, loadHandlers } from './handlers.ts';
import { newTrace, type Trace } from './trace.ts';
import { loadTracer, type Tracer } from './tracer.ts';
import { Walk } from './walk.ts';

function readGenericWork({ endpoint, decorators, subject }: Handler, tracer: Tracer): Trace {
  const trace = newTrace();
  if (subject) trace.entities.add(subject);
  for (const decorator of decorators) trace.calls.add(decorator);
  const walk = new Walk(tracer, new Scope(tracer.resolver, endpoint.route.file), trace);
  walk.place = walk.at(endpoint.route);
  noteGenericWrites(endpoint, subject, walk);
  return trace;
}

/**
 * Gives what the library does for a generic view or an admin page, with what the handler's decorators write.
 * One that runs none of the project's functions is read alone. What those give may depend on the order of reading, so
 * when a trial meets one, all are read, in the order of the routes.
 */
export async function loadGenericWork(context: PythonContext): Promise<(handler: Handler) => Trace> {
  const handlers = await context.cached(loadHandlers);
  const tracer = await context.cached(loadTracer);
  const trial = tracer.anew();
  let all: Map<Handler, Trace> | undefined;
  return memoize((handler) => {
    const read = all?.get(handler) ?? readGenericWork(handler, trial);
    if (all || trial.traces.length === 0) return read;
    all = new Map(handlers.map((one) => [one, readGenericWork(one, tracer)]));
    return all.get(handler) ?? read;
  });
}
