import { Filament } from '../filament/filament.ts';
import { construct, traceCall } from '../framework/calls.ts';
import { append } from '../framework/columns.ts';
import { readProperty, writeProperty } from '../framework/properties.ts';
import { Templates } from '../framework/templates.ts';
import { isRequest, typesOf } from '../framework/types.ts';
import { type Given, Livewire } from '../livewire/livewire.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import { Trace } from '../tracer/scope.ts';
import { Tracer } from '../tracer/tracer.ts';
import type { App } from './app.ts';
import { addFormRequest, traceMethod } from './methods.ts';
import { Reactions } from './reactions.ts';

/**
 * One run of the tracer over the app. Where functions call each other in a circle, the first to be traced shapes the
 * others, so questions that may come in any order do not share one.
 */
export class Analysis {
  readonly tracer: Tracer;
  readonly livewire: Livewire;
  readonly reactions: Reactions;
  /** What actions find in their components. */
  given?: Given;
  readonly #entered = new Map<Endpoint, Trace>();
  readonly #followed = new Set<Endpoint>();

  constructor(readonly app: App) {
    const { knowledge } = app;
    this.tracer = new Tracer(knowledge, new Templates(app.templates), {
      types: typesOf(knowledge),
      call: traceCall,
      construct,
      readProperty,
      writeProperty,
      append,
    });
    this.livewire = new Livewire(this.tracer, app.components);
    this.tracer.libraries.push(new Filament(this.tracer, this.livewire, app.surfaces, app.tenant), this.livewire);
    this.reactions = new Reactions(this.tracer, app.registrars);
    // What these leave on the request must be known before a handler asks for it.
    const { codebase } = knowledge;
    for (const declared of codebase.files(codebase.filesWith('requestAttributes')).flatMap(({ classes }) => classes))
      for (const method of declared.methods.values()) if (method.body) traceMethod(this.tracer, declared, method);
  }

  /** The endpoint's own code. */
  enter(endpoint: Endpoint): Trace {
    const trace = this.#entered.get(endpoint) ?? traceEndpoint(this, endpoint);
    this.#entered.set(endpoint, trace);
    return trace;
  }

  /** The endpoint's code, and what Laravel runs because of it. */
  follow(endpoint: Endpoint): Trace {
    const trace = this.enter(endpoint);
    if (!this.#followed.has(endpoint)) this.reactions.follow(trace, endpoint.route);
    this.#followed.add(endpoint);
    return trace;
  }
}

function traceEndpoint({ tracer, livewire, given }: Analysis, endpoint: Endpoint): Trace {
  const { route, handler, controller, view, component, action } = endpoint;
  const { knowledge } = tracer;
  const root = new Trace(route.file);
  if (component) {
    root.callees.push(action ? livewire.perform(component, action, given?.get(component)) : livewire.mount(component));
    for (const { type } of action?.method?.parameters ?? [])
      if (type && knowledge.model(type.name)) root.models.push(type.name);
    // The components inside a page are mounted by its request.
    if (!action)
      root.callees.push(
        ...(root.callees[0]?.closure('templates') ?? []).filter((trace) => livewire.mountedBy(trace)).slice(1),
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
