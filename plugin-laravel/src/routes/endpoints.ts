import { at, type Context, type Gap, type Route } from 'webscope/plugin';
import { actionsOn } from '../filament/actions.ts';
import { SAVES } from '../filament/pages.ts';
import { surfacesOf } from '../filament/surfaces.ts';
import { type Action, actionsOf } from '../livewire/actions.ts';
import { type Component, type Components, componentsOf } from '../livewire/components.ts';
import type { Fn, PhpClass } from '../php/ast.ts';
import { type Codebase, codebaseOf } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { COMPUTED } from './attributes.ts';
import { declareRoutes } from './boot.ts';
import { checksOf } from './checks.ts';
import { type ControllerMiddleware, middlewareOf } from './controller-middleware.ts';
import type { DeclaredRoute } from './declared.ts';
import { pagesOf, sharedProps } from './inertia-pages.ts';
import { settleNames } from './shared-names.ts';

/** A route with the code behind it. */
export interface Endpoint {
  route: Route;
  handler?: Fn;
  controller?: PhpClass;
  /** The template of a `Route::view()`. */
  view?: string;
  /** The Livewire component that is its page, or whose action it is. */
  component?: Component;
  action?: Action;
  /** What serves it, when that is not read. */
  unread?: string;
  withoutMiddleware?: string[];
}

const IN_A_PACKAGE = 'handlers in packages';

export const endpointsOf = (context: Context) => context.cached(findEndpoints);

async function findEndpoints(context: Context): Promise<{ endpoints: Endpoint[]; gaps: Gap[] }> {
  const codebase = await codebaseOf(context);
  const [{ routes, gaps }, components] = await Promise.all([declareRoutes(codebase), componentsOf(context)]);
  const shared = sharedProps(codebase);
  const names = new Set(routes.flatMap(({ action }) => (action.kind === 'controller' ? action.class : [])));
  const controllers = [...names].map((name) => codebase.find(name)).filter((found) => found !== undefined);
  const middleware = new Map<PhpClass | undefined, ControllerMiddleware[]>();
  for (const controller of controllers) middleware.set(controller, middlewareOf(codebase, controller));

  const faulty = new Map<string, Gap>();
  const endpoints = routes.map((declared): Endpoint => {
    const { label, fault, ...code } = handlerOf(codebase, components, declared);
    // A resource's routes share one declaration, and so one gap.
    if (fault && !faulty.has(at(declared.at))) faulty.set(at(declared.at), { ...declared.at, reason: fault });
    const { action } = declared;
    const own = (middleware.get(code.controller) ?? []).filter(
      (each) => action.kind === 'controller' && each.appliesTo(action.method),
    );
    const page = action.kind === 'builtIn' ? action.page : undefined;
    const pages = code.handler
      ? pagesOf(codebase, code.handler, code.controller, shared)
      : page
        ? { pages: [page] }
        : {};
    const { file, line } = code.handler ?? code.component?.class ?? declared.at;
    const route: Route = { ...addressOf(declared, own), handler: label, file, line, ...pages };
    return { ...code, route, withoutMiddleware: declared.attributes.withoutMiddleware };
  });
  await settleNames(
    codebase,
    endpoints.map(({ route }) => route),
  );
  endpoints.push(...(await actionEndpoints(codebase, components)));
  for (const { route, handler, controller, component, action, withoutMiddleware = [] } of endpoints) {
    const start = component && !action ? codebase.method(component.class, 'mount')?.declaration : undefined;
    const checks = checksOf(codebase, handler ?? action?.method ?? start, controller ?? component?.class);
    if (checks.length > 0) route.middleware = [...new Set([...(route.middleware ?? []), ...checks])];
    if ([...(route.middleware ?? []), ...withoutMiddleware].includes(COMPUTED))
      gaps.push({ file: route.file, line: route.line, reason: 'computed middleware', unread: true });
  }
  const files = [...names].flatMap((name) => codebase.find(name)?.file ?? codebase.autoloader.candidates(name));
  return { endpoints, gaps: [...gaps, ...faulty.values(), ...components.gaps, ...codebase.faultsIn(files)] };
}

/** Each action of each component. They share one URL, so they go by their names. */
async function actionEndpoints(codebase: Codebase, components: Components): Promise<Endpoint[]> {
  const surfaces = await surfacesOf(codebase.context);
  return components.all.flatMap((component) => {
    const surface = surfaces.get(component);
    const actions = new Map(actionsOf(codebase, component).map((action) => [action.name, action]));
    for (const action of surface ? actionsOn(surface) : []) {
      const own = actions.get(action.name);
      const isTheMethod = !action.run || action.name === SAVES.get(surface?.kind ?? '');
      const method = isTheMethod ? codebase.method(component.class, action.name)?.declaration : undefined;
      if (method)
        actions.set(action.name, {
          ...action,
          events: own?.events ?? [],
          method,
          file: method.file,
          line: method.line,
        });
      else if (action.run)
        actions.set(own ? `${action.name}#` : action.name, own ? { ...action, name: `${action.name}#2` } : action);
    }
    return [...actions.values()].map((action) => {
      const name = `${component.label}@${action.name}`;
      return {
        component,
        action,
        route: { method: 'ACTION', path: name, handler: name, file: action.file, line: action.line },
      };
    });
  });
}

function handlerOf(
  codebase: Codebase,
  components: Components,
  { action }: DeclaredRoute,
): Omit<Endpoint, 'route'> & { label: string; fault?: string } {
  if (action.kind === 'closure') return { label: 'Closure', handler: action.fn };
  if (action.kind === 'builtIn') return { label: action.label, view: action.view };
  if (action.kind === 'component') {
    const component = components.find(action.name);
    if (component) return { label: component.label, component };
    // A Volt page may be a template alone.
    const view = `livewire.${action.name}`;
    return codebase.has(codebase.path('resources/views', `${view.replaceAll('.', '/')}.blade.php`))
      ? { label: action.name, view }
      : { label: action.name, unread: `the Livewire component ${action.name}` };
  }
  if (action.kind === 'unresolved') return { label: 'unresolved', fault: 'route with a computed handler' };
  const label = shortName(action.class) + (action.method === '__invoke' ? '' : `@${action.method}`);
  const component = action.method === '__invoke' ? components.ofClass(action.class) : undefined;
  if (component) return { label: component.label, component };
  const controller = codebase.find(action.class);
  if (!controller) {
    const isMissing = codebase.autoloader.owns(action.class) || !action.class.includes('\\');
    return isMissing ? { label, fault: `class ${action.class} not found` } : { label, unread: IN_A_PACKAGE };
  }
  // Action classes are routed like invokables.
  const names = action.method === '__invoke' ? ['__invoke', 'asController', 'handle'] : [action.method, '__call'];
  const handler = names.map((name) => codebase.method(controller, name)?.declaration).find((found) => found?.body);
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
