import { at, type Context, type Gap, type Route } from 'webscope/plugin';
import { LIVEWIRE } from '../blade/compile.ts';
import type { Fn, PhpClass } from '../php/ast.ts';
import { type Codebase, codebaseOf } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { declareRoutes } from './boot.ts';
import { type ControllerMiddleware, middlewareOf } from './controller-middleware.ts';
import type { DeclaredRoute } from './declared.ts';
import { pagesOf } from './inertia-pages.ts';
import { settleNames } from './shared-names.ts';

/** A route with the code behind it. */
export interface Endpoint {
  route: Route;
  handler?: Fn;
  controller?: PhpClass;
  /** The template of a `Route::view()`. */
  view?: string;
  /** What serves it, when that is not read. */
  unread?: string;
  withoutMiddleware?: string[];
}

const IN_A_PACKAGE = 'handlers in packages';

export const endpointsOf = (context: Context) => context.cached(findEndpoints);

async function findEndpoints(context: Context): Promise<{ endpoints: Endpoint[]; gaps: Gap[] }> {
  const codebase = await codebaseOf(context);
  const { routes, gaps } = await declareRoutes(codebase);
  const names = new Set(routes.flatMap(({ action }) => (action.kind === 'controller' ? action.class : [])));
  const controllers = (await Promise.all([...names].map((name) => codebase.load(name)))).filter(
    (found) => found !== undefined,
  );
  const middleware = new Map<PhpClass | undefined, ControllerMiddleware[]>();
  for (const controller of controllers) middleware.set(controller, await middlewareOf(codebase, controller));

  const faulty = new Map<string, Gap>();
  const endpoints = routes.map((declared) => {
    const { label, fault, ...code } = handlerOf(codebase, declared);
    // A resource's routes share one declaration, and so one gap.
    if (fault && !faulty.has(at(declared.at))) faulty.set(at(declared.at), { ...declared.at, reason: fault });
    const { action } = declared;
    const own = (middleware.get(code.controller) ?? []).filter(
      (each) => action.kind === 'controller' && each.appliesTo(action.method),
    );
    const page = action.kind === 'builtIn' ? action.page : undefined;
    const pages = code.handler ? pagesOf(codebase, code.handler, code.controller) : page ? [page] : [];
    const { file, line } = code.handler ?? declared.at;
    const route: Route = { ...addressOf(declared, own), handler: label, file, line };
    if (pages.length > 0) route.pages = pages;
    return { ...code, route, withoutMiddleware: declared.attributes.withoutMiddleware };
  });
  await settleNames(
    codebase,
    endpoints.map(({ route }) => route),
  );
  const files = [...names].flatMap((name) => codebase.find(name)?.file ?? codebase.autoloader.candidates(name));
  return { endpoints, gaps: [...gaps, ...faulty.values(), ...codebase.faultsIn(files)] };
}

function handlerOf(
  codebase: Codebase,
  { action }: DeclaredRoute,
): Omit<Endpoint, 'route'> & { label: string; fault?: string } {
  if (action.kind === 'closure') return { label: 'Closure', handler: action.fn };
  if (action.kind === 'builtIn')
    return { label: action.label, view: action.view, unread: action.isLivewire ? LIVEWIRE : undefined };
  if (action.kind === 'unresolved') return { label: 'unresolved', fault: 'route with a computed handler' };
  const label = shortName(action.class) + (action.method === '__invoke' ? '' : `@${action.method}`);
  const controller = codebase.find(action.class);
  if (!controller) {
    const isMissing = codebase.autoloader.owns(action.class) || !action.class.includes('\\');
    return isMissing ? { label, fault: `class ${action.class} not found` } : { label, unread: IN_A_PACKAGE };
  }
  // Action classes and Livewire pages are routed like invokables.
  const names =
    action.method === '__invoke' ? ['__invoke', 'asController', 'handle', 'render'] : [action.method, '__call'];
  const handler = names.map((name) => codebase.method(controller, name)?.declaration).find((found) => found?.body);
  if (codebase.foreignParent(controller)?.startsWith('Livewire\\'))
    return { label, controller, handler, unread: LIVEWIRE };
  if (handler) return { label, controller, handler };
  if (mayInheritFromPackage(codebase, controller)) return { label, controller, unread: IN_A_PACKAGE };
  return { label, controller, fault: `${shortName(action.class)} has no method ${action.method}` };
}

const mayInheritFromPackage = (codebase: Codebase, controller: PhpClass): boolean =>
  codebase
    .lineage(controller)
    .flatMap(({ declaration: { parent, traits } }) => (parent ? [parent, ...traits] : traits))
    .some(
      (name) =>
        !codebase.find(name) && !/\\(Controller|AuthorizesRequests|ValidatesRequests|DispatchesJobs)$/.test(name),
    );

function addressOf(
  { methods, attributes, at: declared }: DeclaredRoute,
  own: ControllerMiddleware[],
): Omit<Route, 'handler' | 'file' | 'line'> {
  const { prefix, name, domain, withoutMiddleware, assumptions } = attributes;
  // `{post:slug}` names the column to bind by, which is no part of the address.
  const path = `/${prefix.replaceAll(/\{(\w+):\w+(\??)\}/g, '{$1$2}')}`;
  const all = new Set([...attributes.middleware, ...own.flatMap(({ names }) => names)]);
  const middleware = [...all].filter((each) => !withoutMiddleware.includes(each));
  const constraints = Object.entries(attributes.constraints).filter(
    ([key]) => path.includes(`{${key}}`) || path.includes(`{${key}?}`),
  );
  return {
    method: methods.join('|') || 'ANY',
    path,
    ...(name && !name.endsWith('.') && { name }),
    ...(middleware.length > 0 && { middleware }),
    ...(domain && { domain: domain.replace(/^https?:\/\//, '') }),
    ...(constraints.length > 0 && { constraints: Object.fromEntries(constraints) }),
    ...(assumptions.length > 0 && { assumed: [...new Set(assumptions)].join('; ') }),
    declared,
    ordered: true,
  };
}
