import { inDir } from 'webscope/plugin';
import { attribute } from '../resolve/attributes.ts';
import { inherited, isA, libraryName } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import {
  argument,
  assumptionOf,
  itemsOf,
  library,
  locationOf,
  type Made,
  scalarOf,
  shortName,
  textOf,
  type Value,
} from '../resolve/values.ts';
import { type RouteTable, unreadRoutes, unresolved } from '../routes/endpoint.ts';
import { adminEndpoints } from './admin.ts';
import { NINJA_API, ninjaEndpoints } from './ninja.ts';
import { below, type Place } from './place.ts';
import { pathFromRegex } from './regex-path.ts';
import { routerEndpoints } from './rest-router.ts';
import { viewEndpoints } from './views.ts';

const DEEPEST_NESTING = 80;
const SERVES_FILES = /^static(files_urlpatterns)?$/;
const LANGUAGE_PREFIX = { path: '<language>/', constraints: { language: '[a-z]{2,3}(?:-[a-z0-9]+)?' } };
/** The URL modules that Django and its REST framework ship: path, view, name. */
const SHIPPED: Record<string, { namespace?: string; views: [string, string, string][] }> = {
  'django.contrib.auth.urls': {
    views: [
      ['login/', 'LoginView', 'login'],
      ['logout/', 'LogoutView', 'logout'],
      ['password_change/', 'PasswordChangeView', 'password_change'],
      ['password_change/done/', 'PasswordChangeDoneView', 'password_change_done'],
      ['password_reset/', 'PasswordResetView', 'password_reset'],
      ['password_reset/done/', 'PasswordResetDoneView', 'password_reset_done'],
      ['reset/<uidb64>/<token>/', 'PasswordResetConfirmView', 'password_reset_confirm'],
      ['reset/done/', 'PasswordResetCompleteView', 'password_reset_complete'],
    ],
  },
  'django.conf.urls.i18n': { views: [['setlang/', 'set_language', 'set_language']] },
  'rest_framework.urls': {
    namespace: 'rest_framework',
    views: [
      ['login/', 'LoginView', 'login'],
      ['logout/', 'LogoutView', 'logout'],
    ],
  },
};

export function djangoRoutes(resolver: Resolver, dir: string, release: number): RouteTable {
  const table: RouteTable = { endpoints: [], gaps: [] };
  const converters = customConverters(resolver);
  const open: Value[] = [];

  function visit(entry: Value, place: Place): void {
    if (open.includes(entry) || open.length > DEEPEST_NESTING) {
      table.gaps.push({ ...place.declared, reason: 'these URL patterns include themselves' });
      return;
    }
    open.push(entry);
    if (entry.kind === 'list') for (const item of entry.items) visit(item, place);
    else if (entry.kind === 'module') visit(attribute(entry, 'urlpatterns', resolver), place);
    else if (entry.kind === 'made')
      visitCall(entry, { ...below(place, {}, entry.condition), declared: locationOf(entry) });
    else if (entry.kind === 'member' && entry.name === 'urls') visitOwner(entry.of, place);
    else if (entry.kind === 'library') visitLibrary(entry.name, place);
    else table.gaps.push(unresolved('a list of URL patterns', entry, place.declared));
    open.pop();
  }

  function visitCall(call: Made, place: Place): void {
    const name = shortName(call);
    if (['path', 're_path', 'url'].includes(name)) visitPattern(call, place);
    else if (name === 'include') visitInclude(call, place);
    else if (name === 'format_suffix_patterns') visit(call.args[0] ?? call, place);
    else if (name === 'get_urls' && call.by.kind === 'member') visitOwner(call.by.of, place);
    else if (name === 'i18n_patterns') {
      const isBare = scalarOf(call.kwargs.get('prefix_default_language')) === false;
      visit({ kind: 'list', items: call.args }, below(place, isBare ? {} : LANGUAGE_PREFIX));
    } else if (!SERVES_FILES.test(name)) visitLibrary(libraryName(call), place);
  }

  function visitPattern(call: Made, outer: Place): void {
    const [route, view] = [argument(call, 'route', 0), argument(call, 'view', 1)];
    const text = textOf(route);
    if (text === undefined || !view) {
      table.gaps.push(unresolved('the path', route, call));
      return;
    }
    const unnamed = Object.keys(outer.constraints).filter((name) => /^arg\d+$/.test(name)).length;
    const pattern =
      shortName(call) === 'path'
        ? { path: text, constraints: constraintsIn(text, converters) }
        : pathFromRegex(text, unnamed);
    const place = below(outer, pattern, assumptionOf(route));
    if (view.kind === 'list') visitInclude({ ...call, args: [view], kwargs: new Map() }, place);
    else if (['include', 'urls'].includes(shortName(view)) && view.kind !== 'function') visit(view, place);
    else {
      if (view.kind === 'unknown') table.gaps.push(unresolved('the view', view, call));
      table.endpoints.push(...viewEndpoints(view, textOf(argument(call, 'name', 3)), place));
    }
  }

  function visitInclude(call: Made, place: Place): void {
    const given = argument(call, 'arg', 0) ?? call;
    // `(patterns, app_name)`, or the older `(patterns, app_name, namespace)`.
    const [first, appName, ownNamespace] = textOf(itemsOf(given)[1]) ? itemsOf(given) : [given];
    const dotted = textOf(first);
    const patterns = dotted ? resolver.importModule(dotted) : (first ?? given);
    if (dotted && patterns.kind === 'unknown') {
      table.gaps.push({ ...place.declared, reason: `the module ${dotted} is missing` });
      return;
    }
    const declaredName = patterns.kind === 'module' ? textOf(patterns.scope.own('app_name')) : undefined;
    const namespace =
      textOf(argument(call, 'namespace', 1) ?? ownNamespace) ??
      declaredName ??
      textOf(appName) ??
      SHIPPED[dotted ?? '']?.namespace;
    visit(patterns, namespace ? { ...place, namespace: `${place.namespace}${namespace}:` } : place);
  }

  function visitOwner(owner: Value, place: Place): void {
    const read = isA(owner, NINJA_API)
      ? ninjaEndpoints
      : isA(owner, /^rest_framework\w*\.routers\./) && routerEndpoints;
    if (owner.kind === 'made' && read) {
      const { endpoints, gaps } = read(owner, place, resolver);
      table.endpoints.push(...endpoints);
      table.gaps.push(...gaps);
    } else if (isA(owner, /AdminSite$/)) table.endpoints.push(...adminEndpoints(owner, place, resolver));
    else visitLibrary(libraryName(owner), place);
  }

  function visitLibrary(name: string, place: Place): void {
    const shipped = SHIPPED[name];
    if (name === 'django.contrib.admin.site.urls') table.endpoints.push(...adminEndpoints(undefined, place, resolver));
    else if (!shipped) table.gaps.push(unreadRoutes(`${name} under ${place.path}`, place.declared));
    for (const [path, view, routeName] of shipped?.views ?? []) {
      table.endpoints.push(
        ...viewEndpoints(library(`django.contrib.auth.views.${view}`), routeName, below(place, { path })),
      );
    }
  }

  const { settings } = resolver.surroundings;
  const root = textOf(resolver.setting('ROOT_URLCONF'));
  const urls = root ? resolver.importModule(root) : undefined;
  if (urls?.kind === 'module') {
    const assumed = assumptionOf(resolver.setting('ROOT_URLCONF'));
    visit(urls, {
      path: '/',
      constraints: {},
      namespace: '',
      declared: { file: urls.scope.file, line: 1 },
      assumed,
      release,
    });
  } else if (settings || resolver.made.some((made) => libraryName(made) === 'django.urls.path')) {
    const reason = `no ROOT_URLCONF was found${settings ? ` through ${settings}` : ''}: set the Python pack's "settings" option`;
    table.gaps.push({ file: inDir(dir, 'manage.py'), line: 1, reason });
  }
  return table;
}

function customConverters(resolver: Resolver): Map<string, string> {
  const converters = new Map<string, string>();
  for (const {
    args: [converter, name],
  } of resolver.callsOf('register_converter')) {
    const regex = converter?.kind === 'class' ? textOf(inherited(converter, 'regex')) : undefined;
    if (regex) converters.set(textOf(name) ?? '', regex);
  }
  return converters;
}

function constraintsIn(path: string, converters: Map<string, string>): Record<string, string> {
  const parameters = [...path.matchAll(/<(\w+):(\w+)>/g)];
  return Object.fromEntries(
    parameters.flatMap(([, type = '', name]) => (converters.has(type) ? [[name, converters.get(type)]] : [])),
  );
}
