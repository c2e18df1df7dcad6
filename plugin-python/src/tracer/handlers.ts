import { at, type FactQuery, type Reach, type Stated } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { modelOfQuery } from '../django/apps.ts';
import { entityOf } from '../django/relations.ts';
import { inputsOf } from '../inputs/of-handler.ts';
import type { PythonContext } from '../options.ts';
import { isProperty, projectLineage, qualifiedName } from '../resolve/classes.ts';
import { Scope } from '../resolve/scope.ts';
import { locationOf } from '../resolve/values.ts';
import type { Endpoint } from '../routes/endpoint.ts';
import { loadRoutes } from '../routes/index.ts';
import type { Entity } from '../schema/entity.ts';
import { isModel } from '../schema/index.ts';
import { subjectOf } from './conventions.ts';
import { noteGenericWrites } from './generic-views.ts';
import { writingHooks } from './request-hooks.ts';
import { entityIn } from './shapes.ts';
import { mayWrite, newTrace, type Trace, withCallees } from './trace.ts';
import { loadTracer, type Tracer } from './tracer.ts';
import { unfollowed } from './unfollowed.ts';
import { Walk } from './walk.ts';

/** An endpoint with its functions read. */
export interface Handler {
  endpoint: Endpoint;
  own: Trace[];
  /** What the library does for a generic view or an admin page, and what decorators write. */
  generic: Trace;
  /** Middleware and request hooks that write. They do not make it a handler that writes. */
  hooks: Trace[];
  /** The model that such a view or page works on. */
  subject?: Entity;
}

function readHandler(endpoint: Endpoint, tracer: Tracer): Handler {
  const { view, viewOptions, model, functions, route } = endpoint;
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
  const generic = newTrace();
  if (subject) generic.entities.add(subject);
  // A decorator counts as called only when it writes, since most only check who is asking.
  for (const decorator of functions.flatMap(({ decorators }) => decorators)) {
    const trace = decorator.kind === 'function' ? tracer.trace(decorator) : undefined;
    if (trace && mayWrite(trace)) generic.calls.add(trace);
  }
  const walk = new Walk(tracer, new Scope(tracer.resolver, route.file), generic);
  walk.place = walk.at(route);
  noteGenericWrites(endpoint, subject, walk);
  return { endpoint, own, generic, subject, hooks: writingHooks(endpoint, tracer) };
}

/** All are read, in one order and before any other code: what a circle of calls gives depends on where it is entered. */
export async function loadHandlers(context: PythonContext): Promise<Handler[]> {
  const tracer = await context.cached(loadTracer);
  return (await context.cached(loadRoutes)).endpoints.map((endpoint) => readHandler(endpoint, tracer));
}

export async function reachFacts(context: PythonContext, query: FactQuery<'reach'>): Promise<Stated<Reach>> {
  const wanted = query.handlers && new Set(query.handlers.map(at));
  const handlers = (await context.cached(loadHandlers)).filter(
    ({ endpoint }) => !wanted || wanted.has(at(endpoint.route)),
  );
  return {
    facts: distinct(handlers.map(reachOf), (reach) => JSON.stringify(reach)),
    gaps: await unfollowed(context, handlers),
  };
}

function reachOf(handler: Handler): Reach {
  const {
    endpoint: { route },
    own,
    generic,
    hooks,
    subject,
  } = handler;
  const inputs = [...new Set(inputsOf(handler).flatMap(projectLineage))].map(locationOf);
  const traces = withCallees([...own, generic, ...hooks]);
  const all = <Item>(pick: (trace: Trace) => Iterable<Item>) => [
    ...new Set(traces.flatMap((trace) => [...pick(trace)])),
  ];
  const entities = [
    ...new Set([...(subject ? [subject] : []), ...all(({ written }) => written), ...all(({ entities }) => entities)]),
  ];
  // `walk` judges a page by its services, and a hook that counts visits would rule out every one.
  const served = /GET|ANY/.test(route.method) ? withCallees([...own, generic]) : traces;
  const services = touchingData(served).flatMap(({ func }) => {
    const isService = func && !own.some((one) => one.func === func) && !isProperty(func) && !func.name.startsWith('__');
    return isService ? [{ ...locationOf(func), name: qualifiedName(func) }] : [];
  });
  const withoutModel = entities.filter((entity) => !isModel(entity)).map(({ table }) => table);
  return {
    ...locationOf(route),
    handler: route.handler,
    services: distinct(services, at),
    ...(inputs.length > 0 && { inputs }),
    models: entities.filter(isModel).map(({ name }) => name),
    tables: [...new Set([...withoutModel, ...all(({ tables }) => tables)])],
    writes: all(({ writes }) => writes),
  };
}

/** Those that touch a table or call one that does. Formatters and loggers would bury them. */
function touchingData(traces: Trace[]): Trace[] {
  const touching = new Set(
    traces.filter(({ entities, tables, writes }) => entities.size + tables.size + writes.size > 0),
  );
  for (let size = -1; size !== touching.size; ) {
    size = touching.size;
    for (const trace of traces.toReversed())
      if ([...trace.calls].some((callee) => touching.has(callee))) touching.add(trace);
  }
  return traces.filter((trace) => touching.has(trace));
}
