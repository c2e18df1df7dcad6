import type { Context } from 'webscope/plugin';
import { analysisOf, traceMethod } from '../analysis/analysis.ts';
import { classNamedBy } from '../framework/container.ts';
import type { Node } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { callsIn, stringOf } from '../php/walk.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import type { Trace } from '../tracer/scope.ts';
import type { Tracer } from '../tracer/tracer.ts';

const REGISTERS = String.raw`withMiddleware\(|\$(middleware(Groups|Aliases)?|routeMiddleware)\s*=|(alias|push|prepend)Middleware|[mM]iddleware(To)?Group\(`;
const EVERY_ROUTE = '*';
/** Writes that set no column. */
const REMOVES_OR_LINKS = /^(delete|forceDelete|destroy|truncate|touch|attach|detach|sync)$/;

interface Effects {
  tables: string[];
  unread: string[];
}

/** What the project's own middleware writes on the way to an endpoint. */
export async function middlewareFinder(context: Context): Promise<(endpoint: Endpoint) => Effects> {
  const { tracer, handlers } = await analysisOf(context);
  const members = await registeredIn(tracer.knowledge.codebase);
  const expand = (names: string[] = []): Set<string> => {
    const reached = new Set(names.map(withoutParameters));
    for (const name of reached) for (const member of members.get(name) ?? []) reached.add(withoutParameters(member));
    return reached;
  };
  const effects = new Map<string, Effects | undefined>();
  for (const name of expand([EVERY_ROUTE, ...handlers.flatMap(({ endpoint }) => endpoint.route.middleware ?? [])]))
    effects.set(name, await effectsOf(tracer, name));

  return ({ route, withoutMiddleware }) => {
    const excluded = expand(withoutMiddleware);
    const applied = [...expand(route.middleware)].filter((name) => !excluded.has(name));
    const all = [...expand([EVERY_ROUTE]), ...applied].flatMap((name) => effects.get(name) ?? []);
    return { tables: all.flatMap(({ tables }) => tables), unread: all.flatMap(({ unread }) => unread) };
  };
}

const withoutParameters = (name: string): string => name.replace(/^\\|:.*/g, '');

async function effectsOf(tracer: Tracer, name: string): Promise<Effects | undefined> {
  const { knowledge } = tracer;
  const { codebase } = knowledge;
  const declared = name.includes('\\') ? await codebase.load(name) : undefined;
  if (!declared) return undefined;
  await codebase.loadReachable([declared.file]);
  // Every method counts, since a parent in a package may call any of them.
  const traces = codebase
    .lineage(declared)
    .flatMap(({ declaration }) => [...declaration.methods.values()])
    .flatMap((method) => (method.body ? traceMethod(tracer, declared, method).closure() : []));
  const changedIn = ({ fn, written, tables, models }: Trace): string[] =>
    callsIn(fn?.body).some((call) => REMOVES_OR_LINKS.test(call.name))
      ? [...written, ...tables, ...models.flatMap((model) => knowledge.tablesOf(model))]
      : written;
  const isBlind = traces.some(({ writesBlindly, runsUnknownSql }) => writesBlindly || runsUnknownSql);
  return { tables: traces.flatMap(changedIn), unread: isBlind ? [`what middleware ${shortName(name)} writes`] : [] };
}

/** What each alias and group stands for, from the HTTP kernel, bootstrap/app.php and providers. */
async function registeredIn(codebase: Codebase): Promise<Map<string, string[]>> {
  const members = new Map<string, string[]>();
  const add = (label: string | undefined, node: Node | undefined): void => {
    if (node?.kind === 'named') {
      if (node.name !== 'remove') add(label, node.value);
    } else if (node?.kind === 'array') for (const { key, value } of node.items) add(stringOf(key) ?? label, value);
    else if (node?.kind === 'concat') add(label, node.parts[0]);
    else {
      const member = stringOf(node) ?? classNamedBy(node?.kind === 'call' ? node.receiver : node);
      if (label && member) members.set(label, [...(members.get(label) ?? []), member]);
    }
  };
  for (const { body, classes } of await codebase.files(await codebase.filesMatching(REGISTERS))) {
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
