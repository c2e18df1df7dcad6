import { modelOfQuery } from '../django/apps.ts';
import { entityOf } from '../django/relations.ts';
import type { PythonContext } from '../options.ts';
import type { Endpoint } from '../routes/endpoint.ts';
import { loadRoutes } from '../routes/index.ts';
import type { Entity } from '../schema/entity.ts';
import { subjectOf } from './conventions.ts';
import { writingHooks } from './request-hooks.ts';
import { entityIn } from './shapes.ts';
import { mayWrite, type Trace } from './trace.ts';
import { loadTracer, type Tracer } from './tracer.ts';

/** An endpoint with its functions read. */
export interface Handler {
  endpoint: Endpoint;
  own: Trace[];
  /** Those that write, since most only check who is asking. */
  decorators: Trace[];
  /** Middleware and request hooks that write. They do not make it a handler that writes. */
  hooks: Trace[];
  /** The model that such a view or page works on. */
  subject?: Entity;
}

function readHandler(endpoint: Endpoint, tracer: Tracer): Handler {
  const { view, viewOptions, model, functions } = endpoint;
  const cls = view?.kind === 'class' ? view : undefined;
  const own = functions.map((func) => {
    const owner = cls ?? func.owner;
    return tracer.trace(func, owner && tracer.selfFor(func, owner));
  });
  const given = entityOf(
    model ?? viewOptions?.get('model') ?? modelOfQuery(viewOptions?.get('queryset')),
    tracer.schema,
  );
  const returnedBy = (name: string) => entityIn(own.find(({ func }) => func?.name === name)?.returns);
  const subject = given ?? returnedBy('get_queryset') ?? (cls && subjectOf(cls, tracer)) ?? returnedBy('get_object');
  const decorators = functions.flatMap((func) =>
    func.decorators.flatMap((one) => (one.kind === 'function' ? [tracer.trace(one)].filter(mayWrite) : [])),
  );
  return { endpoint, own, decorators, subject, hooks: writingHooks(endpoint, tracer) };
}

/** All are read, in one order and before any other code: what a circle of calls gives depends on where it is entered. */
export async function loadHandlers(context: PythonContext): Promise<Handler[]> {
  const tracer = await context.cached(loadTracer);
  return (await context.cached(loadRoutes)).endpoints.map((endpoint) => readHandler(endpoint, tracer));
}
