import type { Context, Gap } from 'webscope/plugin';
import { templatesOf } from '../blade/templates.ts';
import { textOf } from '../evaluate/values.ts';
import { Filament } from '../filament/filament.ts';
import { panelsOf } from '../filament/panels.ts';
import { surfacesOf } from '../filament/surfaces.ts';
import { construct, traceCall } from '../framework/calls.ts';
import { append } from '../framework/columns.ts';
import { containerOf } from '../framework/container.ts';
import { userModelsOf } from '../framework/guards.ts';
import { Knowledge } from '../framework/knowledge.ts';
import { readProperty, writeProperty } from '../framework/properties.ts';
import { Templates } from '../framework/templates.ts';
import { isRequest, typesOf } from '../framework/types.ts';
import { componentsOf } from '../livewire/components.ts';
import { Livewire } from '../livewire/livewire.ts';
import { modelsOf } from '../models/models.ts';
import { codebaseOf } from '../php/codebase.ts';
import { type Endpoint, endpointsOf } from '../routes/endpoints.ts';
import { tablesOf } from '../tables/migrations.ts';
import { Trace } from '../tracer/scope.ts';
import { Tracer } from '../tracer/tracer.ts';
import { addFormRequest, traceMethod } from './methods.ts';
import { Reactions, reactionFiles } from './reactions.ts';

/** The app, traced from each of its handlers. */
export interface Analysis {
  tracer: Tracer;
  livewire: Livewire;
  reactions: Reactions;
  handlers: { endpoint: Endpoint; trace: Trace }[];
  /** Why some of the code that the handlers name, directly or not, could not be read. To tell, all of it is parsed. */
  faults(): Gap[];
  templateGaps: Gap[];
}

export const analysisOf = (context: Context): Promise<Analysis> => context.cached(analyse);

async function analyse(context: Context): Promise<Analysis> {
  const codebase = await codebaseOf(context);
  const [{ endpoints }, { classes }, tables, boundTo, blade, leavingPaths, registrars] = await Promise.all([
    endpointsOf(context),
    modelsOf(context),
    tablesOf(context),
    containerOf(codebase),
    templatesOf(context),
    codebase.filesMatching(String.raw`->attributes->(add|set)\(`),
    reactionFiles(codebase),
  ]);
  const [components, surfaces, { panels, reader }] = await Promise.all([
    componentsOf(context),
    surfacesOf(context),
    panelsOf(context),
  ]);
  const classesIn = (paths: string[]) => codebase.files(paths).flatMap((file) => file.classes);
  const knowledge = new Knowledge(codebase, classes, tables.facts, boundTo, userModelsOf(codebase));
  const tenant = panels.flatMap(({ settings }) => textOf(settings.value('tenant')) ?? [])[0];
  const tracer = new Tracer(knowledge, new Templates(blade.templates), {
    types: typesOf(knowledge),
    call: traceCall,
    construct,
    readProperty,
    writeProperty,
    append,
  });
  const livewire = new Livewire(tracer, components);
  tracer.libraries.push(new Filament(tracer, livewire, surfaces, tenant), livewire);
  const reactions = new Reactions(tracer, classesIn(registrars));
  // What these leave on the request must be known before a handler asks for it.
  for (const declared of classesIn(leavingPaths))
    for (const method of declared.methods.values()) if (method.body) traceMethod(tracer, declared, method);
  // All of them, in one order: where functions call each other in a circle, the first to be traced shapes the others.
  const handlers = endpoints.map((endpoint) => ({ endpoint, trace: traceEndpoint(tracer, livewire, endpoint) }));
  for (const { endpoint, trace } of handlers) reactions.follow(trace, endpoint.route);

  function faults(): Gap[] {
    const traces = new Set(handlers.map(({ trace }) => trace));
    for (const { callees } of traces) for (const callee of callees) traces.add(callee);
    const starts = [
      ...components.all.map((component) => component.class),
      ...[...codebase.autoloader.helpers, ...reader.evaluator.visited, ...leavingPaths].map((file) => ({ file })),
      ...endpoints.flatMap(({ handler, controller }) => [handler, controller]),
      ...classes.map(({ declaration }) => declaration),
      ...blade.templates.flatMap(({ references }) => references.map((name) => codebase.find(name))),
      ...traces,
    ].flatMap((each) => (each && codebase.has(each.file) && !each.file.endsWith('.blade.php') ? each.file : []));
    return codebase.faultsIn([...registrars, ...codebase.reachableFrom(starts)]);
  }
  return { tracer, livewire, reactions, handlers, faults, templateGaps: blade.gaps };
}

function traceEndpoint(tracer: Tracer, livewire: Livewire, endpoint: Endpoint): Trace {
  const { route, handler, controller, view, component, action } = endpoint;
  const { knowledge } = tracer;
  const root = new Trace(route.file);
  if (component) {
    root.callees.push(action ? livewire.perform(component, action) : livewire.mount(component));
    for (const { type } of action?.method?.parameters ?? [])
      if (type && knowledge.model(type.name)) root.models.push(type.name);
    // The components inside a page are mounted by its request.
    if (!action)
      root.callees.push(
        ...(root.callees[0]?.closure('templates') ?? []).filter((trace) => livewire.owners.has(trace)).slice(1),
      );
  }
  if (view) root.renders.push({ names: [view], variables: new Map(), at: route });
  tracer.templates.render(tracer, root);
  if (!handler) return root;
  for (const { type } of handler.parameters) {
    const found = knowledge.codebase.find(type?.name);
    if (found && knowledge.model(found.name)) root.models.push(found.name);
    else if (found && isRequest(knowledge, found.name)) addFormRequest(knowledge, root, found);
  }
  root.callees.push(controller ? traceMethod(tracer, controller, handler) : tracer.trace(handler, undefined, []));
  return root;
}
