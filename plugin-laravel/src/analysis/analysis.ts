import type { Context, Gap } from 'webscope/plugin';
import { readTemplates } from '../blade/templates.ts';
import { bindingsOf, userModelsOf } from '../framework/container.ts';
import { ALL_INPUT } from '../framework/requests.ts';
import { Templates } from '../framework/templates.ts';
import { modelsOf } from '../models/models.ts';
import type { Fn, PhpClass } from '../php/ast.ts';
import { type Codebase, codebaseOf } from '../php/codebase.ts';
import { hierarchyOf } from '../php/hierarchy.ts';
import { type Endpoint, endpointsOf } from '../routes/endpoints.ts';
import { tablesOf } from '../tables/migrations.ts';
import { Knowledge } from '../tracer/knowledge.ts';
import { Trace } from '../tracer/scope.ts';
import type { Shape } from '../tracer/shapes.ts';
import { Tracer } from '../tracer/tracer.ts';
import { isRequest, queryOf } from '../tracer/types.ts';

/** The app, traced from each of its handlers. */
export interface Analysis {
  tracer: Tracer;
  handlers: { endpoint: Endpoint; trace: Trace }[];
  gaps: Gap[];
  templateGaps: Gap[];
}

export const analysisOf = (context: Context): Promise<Analysis> => context.cached(analyse);

async function analyse(context: Context): Promise<Analysis> {
  const codebase = await codebaseOf(context);
  const [{ endpoints }, { classes }, tables, bindings, users, blade] = await Promise.all([
    endpointsOf(context),
    modelsOf(context),
    tablesOf(context),
    bindingsOf(codebase),
    userModelsOf(codebase),
    readTemplates(context),
  ]);
  const named = await Promise.all(
    [...new Set([...bindings.values(), ...blade.templates.flatMap(({ references }) => references)])].map((name) =>
      codebase.load(name),
    ),
  );
  const leaving = await codebase.files(await codebase.filesMatching(String.raw`->attributes->(add|set)\(`));
  const starts = [
    ...leaving,
    ...endpoints.flatMap(({ handler, controller }) => [handler, controller]),
    ...classes.map(({ declaration }) => declaration),
    ...named,
  ];
  const files = await loadWithImplementations(
    codebase,
    [
      ...codebase.autoloader.helpers.filter((file) => codebase.has(file)),
      ...starts.flatMap((each) => each?.file ?? []),
    ],
    bindings,
  );

  const tracer = new Tracer(
    new Knowledge(codebase, classes, tables.facts, bindings, users),
    new Templates(blade.templates),
  );
  // What these leave on the request must be known before a handler asks for it.
  for (const declared of leaving.flatMap(({ classes }) => classes))
    for (const method of declared.methods.values()) if (method.body) traceMethod(tracer, declared, method);
  const handlers = endpoints.map((endpoint) => ({ endpoint, trace: traceEndpoint(tracer, endpoint) }));
  return { tracer, handlers, gaps: codebase.faultsIn(files), templateGaps: blade.gaps };
}

/** Loads what the files lead to. An interface with a single implementation is bound to it. */
async function loadWithImplementations(
  codebase: Codebase,
  paths: string[],
  bindings: Map<string, string>,
): Promise<string[]> {
  const reached = await codebase.loadReachable([...new Set(paths)]);
  const hierarchy = await hierarchyOf(codebase.context);
  const implementations: string[] = [];
  for (const { name, kind } of reached.flatMap(({ classes }) => classes)) {
    const [file, other] = kind === 'interface' && !bindings.has(name) ? hierarchy.filesBelow([name]) : [];
    const found =
      file && !other
        ? (await codebase.file(file))?.classes.find(({ interfaces }) => interfaces.includes(name))
        : undefined;
    if (!found) continue;
    bindings.set(name, found.name);
    implementations.push(found.file);
  }
  return [...reached, ...(await codebase.loadReachable(implementations))].map(({ file }) => file);
}

function traceEndpoint(tracer: Tracer, { route, handler, controller, view }: Endpoint): Trace {
  const { knowledge } = tracer;
  const root = new Trace(route.file);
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

export function addFormRequest({ codebase }: Knowledge, trace: Trace, request: PhpClass): void {
  const method = codebase.method(request, 'rules')?.declaration;
  if (!method) return;
  const { file, line } = method;
  const rules = {
    kind: 'call' as const,
    receiver: { kind: 'variable' as const, name: 'this' },
    name: 'rules',
    args: [],
    line,
  };
  trace.validations.push({
    file,
    line,
    data: ALL_INPUT,
    rules,
    scope: { file, self: request, static: request, variables: new Map() },
  });
}

/** Traces a method as the framework would call it, knowing only its declared types. */
export function traceMethod(tracer: Tracer, receiver: PhpClass, method: Fn, args: Shape[] = []): Trace {
  const { knowledge } = tracer;
  const owner = knowledge.codebase
    .lineage(receiver)
    .find(({ declaration }) => declaration.methods.get(method.name.toLowerCase()) === method)?.owner;
  const isScope = /^scope[A-Z]/.test(method.name) || method.attributes?.some(({ name }) => name.endsWith('\\Scope'));
  const given = isScope && knowledge.model(receiver.name) ? [queryOf(knowledge, receiver.name)] : args;
  return tracer.trace(
    { declaration: method, owner: owner ?? receiver },
    method.isStatic ? receiver : { kind: 'instance', class: receiver.name },
    given,
  );
}
