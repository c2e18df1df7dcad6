import { inherited, isA, libraryBases, methodOf, projectLineage, qualifiedName } from '../resolve/classes.ts';
import {
  argument,
  type Class,
  type Func,
  itemsOf,
  locationOf,
  type Made,
  shortName,
  textOf,
  textsOf,
  type Value,
} from '../resolve/values.ts';
import { describeMethods, type Endpoint, HTTP_VERBS, unlessEmpty } from '../routes/endpoint.ts';
import { unwrapView } from '../routes/wrappers.ts';
import { type Place, routeAt } from './place.ts';

/** The methods that a library's view class answers, by its name. */
const LIBRARY_VERBS: [RegExp, string[]][] = [
  [/\.(View|APIView|GenericAPIView|\w*ViewSet|\w*Mixin|object|ABC|Generic)$/, []],
  [/^django\..*(Template|List|Detail|Archive|ArchiveIndex|Done|Complete)View$/, ['get']],
  [/^django\..*DeleteView$/, ['get', 'post', 'delete']],
  [
    /^django\..*(Form|Create|Update|Login|PasswordChange|PasswordReset|PasswordResetConfirm)View$/,
    ['get', 'post', 'put'],
  ],
];
const REST_VERBS = {
  List: ['get'],
  Retrieve: ['get'],
  Create: ['post'],
  Update: ['put', 'patch'],
  Destroy: ['delete'],
};
const METHOD_DECORATORS: Record<string, string[]> = {
  require_GET: ['GET'],
  require_safe: ['GET'],
  require_POST: ['POST'],
};
/** Mixins that only decide who may come in, whichever library has them. */
export const GUARD_MIXIN = /(Required|PassesTest)Mixin$/;
const NOT_A_GUARD = /^(api_view|action|require_(GET|POST|safe|http_methods)|extend_schema\w*|swagger_auto_schema|)$/;

/** The overridable steps of a generic view that run for every method, and those that run only for some. */
const SHARED_STEPS =
  /^(setup|dispatch|initial|get_(queryset|object|context_data|form\w*|initial|template_names|serializer\w*|permissions)|filter_queryset|test_func)$/;
const WRITING_STEPS: Record<string, RegExp> = {
  post: /^(form_(in)?valid|get_success_url|(perform_)?create)$/,
  put: /^(perform_)?update$/,
  patch: /^(perform_|partial_)?update$/,
  delete: /^(perform_)?destroy$/,
  get: /^(list|retrieve)$/,
};

export function viewEndpoints(value: Value, name: string | undefined, place: Place): Endpoint[] {
  const { view, asView, wrappers } = unwrapView(value);
  if (view?.kind === 'function') {
    const middleware = unlessEmpty([...wrappers, ...guardsIn(view.decorators)]);
    const served = { ...locationOf(view), method: functionMethods(view), handler: qualifiedName(view), middleware };
    return [{ functions: [view], route: routeAt(place, name, served) }];
  }
  if (view?.kind === 'class')
    return classEndpoints(view, actionsOf(view, place, asView), { name, place, wrappers, options: asView?.kwargs });
  const verbs = view?.kind === 'library' ? libraryVerbs(view.name, place) : undefined;
  const served = {
    method: verbs?.length ? describeMethods(verbs) : 'ANY',
    handler: shortName(view) || 'unresolved',
    middleware: unlessEmpty(wrappers),
  };
  const own = view?.kind === 'made' && view.by.kind === 'class' ? locationOf(view.by) : undefined;
  return [{ functions: [], view, viewOptions: asView?.kwargs, route: routeAt(place, name, { ...own, ...served }) }];
}

function functionMethods({ decorators }: Func): string {
  for (const decorator of decorators) {
    const name = shortName(decorator);
    const listed = decorator.kind === 'made' ? textsOf(decorator.args[0] ?? [...decorator.kwargs.values()][0]) : [];
    if (name === 'api_view') return describeMethods(listed.length > 0 ? listed : ['GET']);
    const methods = name === 'require_http_methods' ? listed : METHOD_DECORATORS[name];
    if (methods?.length) return describeMethods(methods);
  }
  return 'ANY';
}

/** Missing for a class that the pack does not know, which may answer anything. */
function libraryVerbs(name: string, { release }: Place): string[] | undefined {
  if (/^django\..*LogoutView$/.test(name)) return release < 5 ? ['get', 'post'] : ['post'];
  const known = LIBRARY_VERBS.find(([pattern]) => pattern.test(name))?.[1];
  if (known || !/^rest_framework\.generics\./.test(name)) return known;
  return Object.entries(REST_VERBS).flatMap(([word, verbs]) => (name.includes(word) ? verbs : []));
}

/** Each HTTP method with the name of the method that serves it. */
function actionsOf(view: Class, place: Place, asView?: Made): [string, string][] {
  const mapping = asView && argument(asView, 'actions', 0);
  if (mapping?.kind === 'dict') return [...mapping.entries].map(([verb, action]) => [verb, textOf(action) ?? verb]);
  const supplied = libraryBases(view).map((base) => libraryVerbs(base, place));
  const verbs = HTTP_VERBS.filter((verb) => inherited(view, verb) || supplied.some((known) => known?.includes(verb)));
  const actions = verbs.map((verb): [string, string] => [verb, verb]);
  const isOpen = supplied.includes(undefined) && !verbs.includes('get') && !inherited(view, 'http_method_names');
  return isOpen || verbs.length === 0 ? [...actions, ['ANY', 'dispatch']] : actions;
}

interface Mounting {
  name?: string;
  place: Place;
  wrappers: string[];
  options?: ReadonlyMap<string, Value>;
}

/** A route for each method that the project wrote, and one for all that the library serves. */
export function classEndpoints(
  view: Class,
  actions: [string, string][],
  { name, place, wrappers, options }: Mounting,
): Endpoint[] {
  const allowed = textsOf(options?.get('http_method_names') ?? inherited(view, 'http_method_names'));
  const groups = new Map<string, { verbs: string[]; action: string }>();
  for (const [verb, action] of actions) {
    if (allowed.length > 0 && verb !== 'ANY' && !allowed.includes(verb)) continue;
    const handler =
      methodOf(view, action) || (action !== verb && verb !== 'ANY') ? `${view.name}.${action}` : view.name;
    groups.set(handler, { verbs: [...(groups.get(handler)?.verbs ?? []), verb], action });
  }
  const permissions = itemsOf(options?.get('permission_classes') ?? inherited(view, 'permission_classes')).map(
    shortName,
  );
  const mixins = view.lineage.map(shortName).filter((base) => GUARD_MIXIN.test(base));
  const decorators = [...view.decorators, ...(methodOf(view, 'dispatch')?.decorators ?? [])];
  return [...groups].map(([handler, { verbs, action }]) => {
    const own = methodOf(view, action);
    const middleware = unlessEmpty([
      ...wrappers,
      ...guardsIn([...decorators, ...(own?.decorators ?? [])]),
      ...mixins,
      ...permissions.filter(Boolean),
    ]);
    // An inherited method serves many views, so the class is what tells this endpoint from the others.
    const location = locationOf(own?.owner === view ? own : view);
    const method = verbs.includes('ANY') ? 'ANY' : describeMethods(verbs);
    const functions = [...new Set([...(own ? [own] : []), ...stepsFor(view, verbs, action, place)])];
    return {
      functions,
      action,
      view,
      viewOptions: options,
      route: routeAt(place, name, { ...location, method, handler, middleware }),
    };
  });
}

function stepsFor(view: Class, verbs: string[], action: string, { release }: Place): Func[] {
  // Until Django 4 a POST went through `delete()`.
  const postsToDelete = release < 4 && verbs.includes('post') && isA(view, /^django\..*(DeleteView|DeletionMixin)$/);
  const isExtraAction =
    !HTTP_VERBS.includes(action) && !Object.values(WRITING_STEPS).some((steps) => steps.test(action));
  const runs = (name: string) =>
    SHARED_STEPS.test(name) ||
    (postsToDelete && name === 'delete') ||
    (!isExtraAction && verbs.some((verb) => WRITING_STEPS[verb]?.test(name) && (verb !== 'get' || action === 'get')));
  return projectLineage(view)
    .flatMap(({ scope }) => [...scope.names.keys()].filter(runs))
    .flatMap((name) => methodOf(view, name) ?? []);
}

function guardsIn(decorators: Value[]): string[] {
  return decorators
    .flatMap((decorator) => {
      const lists = decorator.kind === 'made' && /^(method_decorator|permission_classes)$/.test(shortName(decorator));
      return lists
        ? decorator.args.slice(0, 1).flatMap((inner) => (inner.kind === 'list' ? inner.items : [inner]))
        : [decorator];
    })
    .map(shortName)
    .filter((name) => !NOT_A_GUARD.test(name));
}
