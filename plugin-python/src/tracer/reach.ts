import { at, type FactQuery, type Reach, type Stated } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { inputsOf } from '../inputs/of-handler.ts';
import type { PythonContext } from '../options.ts';
import { isProperty, projectLineage, qualifiedName } from '../resolve/classes.ts';
import { locationOf } from '../resolve/values.ts';
import { isModel } from '../schema/index.ts';
import { loadGenericWork } from './generic-work.ts';
import { type Handler, loadHandlers } from './handlers.ts';
import { type Trace, withCallees } from './trace.ts';
import { unfollowed } from './unfollowed.ts';

export async function reachFacts(context: PythonContext, query: FactQuery<'reach'>): Promise<Stated<Reach>> {
  const wanted = query.handlers && new Set(query.handlers.map(at));
  const handlers = (await context.cached(loadHandlers)).filter(
    ({ endpoint }) => !wanted || wanted.has(at(endpoint.route)),
  );
  const genericWork = await context.cached(loadGenericWork);
  const reaches = handlers.map((handler) => reachOf(handler, genericWork(handler)));
  return { facts: distinct(reaches, (reach) => JSON.stringify(reach)), gaps: await unfollowed(context, handlers) };
}

function reachOf(handler: Handler, generic: Trace): Reach {
  const {
    endpoint: { route },
    own,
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
