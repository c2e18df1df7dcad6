import type { FactQuery, Reach, Stated } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { metaOption, modelOfQuery } from '../django/apps.ts';
import { entityOf } from '../inputs/model-forms.ts';
import type { PythonContext } from '../options.ts';
import { inherited, isProperty, methodOf, qualifiedName } from '../resolve/classes.ts';
import { locationOf, textOf, textsOf } from '../resolve/values.ts';
import type { Endpoint } from '../routes/endpoint.ts';
import { loadRoutes } from '../routes/index.ts';
import type { Entity, Link } from '../schema/entity.ts';
import { isModel } from '../schema/index.ts';
import { inputOfView, subjectOf } from './conventions.ts';
import { entityIn } from './shapes.ts';
import { type Trace, withCallees } from './trace.ts';
import { loadTracer, type Tracer } from './tracer.ts';
import { unfollowed } from './unfollowed.ts';

/** An endpoint with its functions read. */
export interface Handler {
  endpoint: Endpoint;
  own: Trace[];
  /** What its form or serializer does to store the input. */
  saves: Trace[];
  /** The model that a generic view or an admin page works on. */
  subject?: Entity;
}

function readHandler(endpoint: Endpoint, tracer: Tracer): Handler {
  const { view, viewOptions, model, functions } = endpoint;
  const cls = view?.kind === 'class' ? view : undefined;
  const own = functions.map((func) => {
    const owner = cls ?? func.owner;
    return tracer.trace(func, owner && tracer.selfFor(func, owner));
  });
  // A generic view saves through its form or serializer.
  const input = cls && /POST|PUT|PATCH/.test(endpoint.route.method) ? inputOfView(cls) : undefined;
  const saving = ['save', 'create', 'update'].flatMap((name) => (input && methodOf(input, name)) ?? []);
  const saves = input ? saving.map((func) => tracer.trace(func, tracer.selfFor(func, input))) : [];
  const given = entityOf(
    model ?? viewOptions?.get('model') ?? modelOfQuery(viewOptions?.get('queryset')),
    tracer.schema,
  );
  const queried = entityIn(own.find(({ func }) => func?.name === 'get_queryset')?.returns);
  return { endpoint, own, saves, subject: given ?? queried ?? (cls && subjectOf(cls, tracer)) };
}

export async function loadHandlers(context: PythonContext): Promise<Handler[]> {
  const tracer = await context.cached(loadTracer);
  return (await context.cached(loadRoutes)).endpoints.map((endpoint) => readHandler(endpoint, tracer));
}

const entitiesOf = ({ own, saves, subject }: Handler): Entity[] => [
  ...new Set([
    ...(subject ? [subject] : []),
    ...withCallees([...own, ...saves]).flatMap(({ written }) => [...written]),
    ...withCallees([...own, ...saves]).flatMap(({ entities }) => [...entities]),
  ]),
];

/** Those that its code uses, and those that a generic view fills from the fields that it offers. */
function linkTablesOf({ endpoint: { view, route }, own, saves, subject }: Handler): string[] {
  const used = withCallees([...own, ...saves]).flatMap(({ linkTables }) => [...linkTables]);
  if (view?.kind !== 'class' || !subject || !/POST|PUT|PATCH/.test(route.method)) return used;
  const input = inputOfView(view);
  const offered = input ? metaOption(input, 'fields') : inherited(view, 'fields');
  const isOffered = ({ name, queryName }: Link) =>
    textsOf(offered).includes(name) || (textOf(offered) === '__all__' && !queryName);
  return [...used, ...[...subject.links.values()].filter(isOffered).flatMap(({ through }) => through ?? [])];
}

export async function reachFacts(context: PythonContext, query: FactQuery<'reach'>): Promise<Stated<Reach>> {
  const tracer = await context.cached(loadTracer);
  const wanted = query.handlers && new Set(query.handlers.map(({ file, line }) => `${file}:${line}`));
  const byPlace = new Map<string, Handler[]>();
  for (const endpoint of (await context.cached(loadRoutes)).endpoints) {
    const place = `${endpoint.route.file}:${endpoint.route.line}`;
    if (!wanted || wanted.has(place))
      byPlace.set(place, [...(byPlace.get(place) ?? []), readHandler(endpoint, tracer)]);
  }
  const facts = [...byPlace.values()].map((handlers) => {
    const own = handlers.flatMap((handler) => handler.own);
    const entities = [...new Set(handlers.flatMap(entitiesOf))];
    const services = touchingData(withCallees([...own, ...handlers.flatMap(({ saves }) => saves)])).flatMap(
      ({ func }) => {
        const isService =
          func && !own.some((one) => one.func === func) && !isProperty(func) && !func.name.startsWith('__');
        return isService ? [{ ...locationOf(func), name: qualifiedName(func) }] : [];
      },
    );
    return {
      ...locationOf((handlers[0] as Handler).endpoint.route),
      services: distinct(services, ({ file, line }) => `${file}:${line}`),
      models: entities.filter(isModel).map(({ name }) => name),
      tables: [
        ...new Set([
          ...entities.filter((entity) => !isModel(entity)).map(({ table }) => table),
          ...handlers.flatMap(linkTablesOf),
        ]),
      ],
    };
  });
  return { facts, gaps: await unfollowed(context, [...byPlace.values()].flat()) };
}

/** Those that touch a table or call one that does. Formatters and loggers would bury them. */
function touchingData(traces: Trace[]): Trace[] {
  const touching = new Set(traces.filter(({ entities }) => entities.size > 0));
  for (let size = -1; size !== touching.size; ) {
    size = touching.size;
    for (const trace of traces.toReversed())
      if ([...trace.calls].some((callee) => touching.has(callee))) touching.add(trace);
  }
  return traces.filter((trace) => touching.has(trace));
}
