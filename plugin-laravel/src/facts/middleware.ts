import type { Context } from 'webscope/plugin';
import { Analysis } from '../analysis/analysis.ts';
import { type App, appOf } from '../analysis/app.ts';
import { traceMethod } from '../analysis/methods.ts';
import type { Fn, Node, PhpFile } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import { callsIn, childrenOf, classNamedBy, stringOf } from '../php/walk.ts';
import { COMPUTED, closureName } from '../routes/attributes.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import type { Trace } from '../tracer/scope.ts';

const CLOSURE = /^closure at (.+):\d+$/;
const EVERY_ROUTE = '*';

interface Effects {
  tables: string[];
  unread: string[];
}

/** What the project's own middleware writes on the way to an endpoint. */
export async function middlewareFinder(context: Context): Promise<(endpoint: Endpoint) => Effects> {
  const app = await appOf(context);
  const { codebase } = app.knowledge;
  const members = registeredIn(codebase.files(codebase.filesWith('middleware')));
  const expand = (names: string[] = []): Set<string> => {
    const reached = new Set(names.map(withoutParameters));
    for (const name of reached) for (const member of members.get(name) ?? []) reached.add(withoutParameters(member));
    return reached;
  };
  const effects = new Map<string, Effects>();
  const effectsNamed = (name: string): Effects => {
    const known = effects.get(name) ?? effectsOf(app, name);
    effects.set(name, known);
    return known;
  };

  return ({ route, withoutMiddleware }) => {
    const excluded = expand(withoutMiddleware);
    const applied = [...expand(route.middleware)].filter((name) => !excluded.has(name));
    const all = [...expand([EVERY_ROUTE]), ...applied].map(effectsNamed);
    return { tables: all.flatMap(({ tables }) => tables), unread: all.flatMap(({ unread }) => unread) };
  };
}

const withoutParameters = (name: string): string => (CLOSURE.test(name) ? name : name.replace(/^\\|:.*/g, ''));

function effectsOf(app: App, name: string): Effects {
  if (name === COMPUTED) return { tables: [], unread: ['computed middleware'] };
  const traces = tracesOf(app, name).flatMap((trace) => trace.closure());
  const isBlind = traces.some(({ doubts, runsUnknownSql }) => doubts.length > 0 || runsUnknownSql);
  return {
    tables: traces.flatMap(({ changes }) => changes.map(({ table }) => table)),
    unread: isBlind ? [`what middleware ${shortName(name)} writes`] : [],
  };
}

/** Each has a tracer of its own, so that it comes out the same whichever others a question needs. */
function tracesOf(app: App, name: string): Trace[] {
  const { codebase } = app.knowledge;
  const [, file] = CLOSURE.exec(name) ?? [];
  const declared = !file && name.includes('\\') ? codebase.find(name) : undefined;
  const source = file ? codebase.file(file) : undefined;
  if (!declared && !source) return [];
  const { tracer } = new Analysis(app);
  // Every method counts, since a parent in a package may call any of them.
  if (declared)
    return codebase.methodsOf(declared).map(({ declaration }) => traceMethod(tracer, declared, declaration));
  const named = (body: Node | undefined) => closuresIn(body).filter((fn) => closureName(fn) === name);
  return [
    ...named(source?.body).map((fn) => tracer.trace(fn, undefined, [])),
    ...(source?.classes ?? []).flatMap((owner) =>
      [...owner.methods.values()].flatMap(({ body }) => named(body)).map((fn) => traceMethod(tracer, owner, fn)),
    ),
  ];
}

const closuresIn = (node: Node | undefined): Fn[] =>
  node ? [...(node.kind === 'closure' ? [node.fn] : []), ...childrenOf(node).flatMap(closuresIn)] : [];

/** What each alias and group stands for, from the HTTP kernel, bootstrap/app.php and providers. */
function registeredIn(files: PhpFile[]): Map<string, string[]> {
  const members = new Map<string, string[]>();
  const add = (label: string | undefined, node: Node | undefined): void => {
    if (node?.kind === 'named') {
      if (node.name !== 'remove') add(label, node.value);
    } else if (node?.kind === 'array') for (const { key, value } of node.items) add(stringOf(key) ?? label, value);
    else if (node?.kind === 'concat') add(label, node.parts[0]);
    else if (node) {
      const named = stringOf(node) ?? classNamedBy(node.kind === 'call' ? node.receiver : node);
      const member = node.kind === 'closure' ? closureName(node.fn) : (named ?? COMPUTED);
      if (label) members.set(label, [...(members.get(label) ?? []), member]);
    }
  };
  for (const { body, classes } of files) {
    for (const { properties } of classes.filter(({ parent }) => parent?.endsWith('Kernel'))) {
      add(EVERY_ROUTE, properties.get('middleware')?.value);
      for (const name of ['middlewareGroups', 'middlewareAliases', 'routeMiddleware'])
        add(undefined, properties.get(name)?.value);
    }
    const bodies = [body, ...classes.flatMap(({ methods }) => [...methods.values()].map((method) => method.body))];
    for (const { name, args } of bodies.flatMap((each) => callsIn(each))) {
      if (/^(append|prepend|use|(push|prepend)Middleware)$/.test(name)) add(EVERY_ROUTE, args[0]);
      else if (name === 'web' || name === 'api') for (const arg of args) add(name, arg);
      else if (name === 'alias') add(undefined, args[0]);
      else if (/^(group|middlewareGroup|aliasMiddleware|\w+ToGroup)$/.test(name)) add(stringOf(args[0]), args[1]);
    }
  }
  return members;
}
