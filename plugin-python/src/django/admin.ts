import { inherited, libraryName, methodOf } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { argument, type Class, locationOf, type Made, textOf, textsOf, type Value } from '../resolve/values.ts';
import type { Endpoint } from '../routes/endpoint.ts';
import { appOf } from './apps.ts';
import { below, type Place, routeAt } from './place.ts';

/** Path, name, methods, and the `ModelAdmin` steps that run for it. */
const MODEL_PAGES: [string, string, string, string[]][] = [
  ['', 'changelist', 'GET|POST', []],
  ['add/', 'add', 'GET|POST', ['save_model', 'save_related']],
  ['<path:object_id>/history/', 'history', 'GET', []],
  ['<path:object_id>/delete/', 'delete', 'GET|POST', ['delete_model']],
  ['<path:object_id>/change/', 'change', 'GET|POST', ['save_model', 'save_related']],
];

export interface Registration {
  model: Class;
  admin?: Class;
  call: Made;
  /** Missing for the default site. */
  site?: Value;
}

/** The project's models that an admin site edits. */
export function adminRegistrations(resolver: Resolver): Registration[] {
  return resolver.callsOf('register').flatMap((call) => {
    if (call.by.kind === 'made') return [];
    const name = libraryName(call);
    const isDecorator = /^django\.contrib\.admin\.(decorators\.)?register$/.test(name);
    if (!isDecorator && !/^django\.contrib\.admin\..*[sS]ite\.register$/.test(name)) return [];
    const admin = isDecorator ? call.calls[0]?.args[0] : argument(call, 'admin_class', 1);
    const site = call.by.kind === 'member' ? call.by.of : call.kwargs.get('site');
    return (isDecorator ? call.args : call.args.slice(0, 1))
      .flatMap((models) => (models.kind === 'list' ? models.items : [models]))
      .filter((model) => model.kind === 'class')
      .map((model) => ({
        model,
        admin: admin?.kind === 'class' ? admin : undefined,
        call,
        site: site?.kind === 'made' ? site : undefined,
      }));
  });
}

/** The pages of the project's models. The site's own pages are its index, its sign-in and one route for the rest. */
export function adminEndpoints(site: Value | undefined, outer: Place, resolver: Resolver): Endpoint[] {
  const siteName = site?.kind === 'made' ? textOf(argument(site, 'name', 0)) : undefined;
  const place = { ...outer, namespace: `${outer.namespace}${siteName ?? 'admin'}:` };
  const own = (path: string, name: string | undefined, method: string): Endpoint => ({
    functions: [],
    route: routeAt(below(place, { path }), name, { method, handler: name ? `AdminSite.${name}` : 'AdminSite' }),
  });
  const pages = adminRegistrations(resolver)
    .filter((registration) => registration.site === site)
    .flatMap(({ model, admin, call }) => {
      const [app, name] = [appOf(model).label, model.name.toLowerCase()];
      return MODEL_PAGES.map(([path, page, method, steps]): Endpoint => {
        const served = { ...locationOf(admin ?? call), method, handler: `${admin?.name ?? 'ModelAdmin'}.${page}_view` };
        const functions = [
          `${page}_view`,
          'get_queryset',
          ...steps,
          ...(admin && page === 'changelist' ? textsOf(inherited(admin, 'actions')) : []),
        ].flatMap((step) => (admin && methodOf(admin, step)) || []);
        return {
          functions,
          action: page,
          view: admin,
          model,
          route: routeAt(below(place, { path: `${app}/${name}/${path}` }), `${app}_${name}_${page}`, served),
        };
      });
    });
  return [
    own('', 'index', 'GET'),
    own('login/', 'login', 'GET|POST'),
    own('logout/', 'logout', 'POST'),
    ...pages,
    own('<path:url>', undefined, 'ANY'),
  ];
}
