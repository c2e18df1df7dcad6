import type { Context, Gap, Location } from 'webscope/plugin';
import { Opaque, textOf, textsOf } from '../evaluate/values.ts';
import type { PhpClass } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import { kebab, plural, singular, snake } from '../php/words.ts';
import {
  type Attributes,
  applyAttribute,
  joinPath,
  middlewareNames,
  nest,
  noAttributes,
} from '../routes/attributes.ts';
import type { Action } from '../routes/declared.ts';
import type { Router } from '../routes/router.ts';
import { type Panel, panelsOf } from './panels.ts';
import { argumentsOf } from './parts.ts';
import type { Reader } from './reader.ts';

/** The panel's setting, the path, the route's name, Filament's own page, and whether it is for those signed in. */
const OWN_PAGES = [
  ['login', 'login', 'auth.login', 'Login', false],
  ['passwordReset', 'password-reset/request', 'auth.password-reset.request', 'RequestPasswordReset', false],
  ['passwordReset', 'password-reset/reset', 'auth.password-reset.reset', 'ResetPassword', false],
  ['registration', 'register', 'auth.register', 'Register', false],
  ['profile', 'profile', 'auth.profile', 'EditProfile', true],
  ['emailVerification', 'email-verification/prompt', 'auth.email-verification.prompt', 'EmailVerificationPrompt', true],
  [
    'emailVerification',
    'email-verification/verify/{id}/{hash}',
    'auth.email-verification.verify',
    'EmailVerificationController',
    true,
  ],
  ['tenantRegistration', 'new', 'tenant.registration', 'RegisterTenant', true],
] as const;

const DOWNLOADS = [
  ['filament/exports/{export}/download', 'filament.exports.download', 'DownloadExport'],
  [
    'filament/imports/{import}/failed-rows/download',
    'filament.imports.failed-rows.download',
    'DownloadImportFailureCsv',
  ],
] as const;

const servedBy = (name: string): Action => ({
  kind: 'controller',
  class: name.includes('\\') ? name : `Filament\\${name}`,
  method: '__invoke',
});

const under = (outer: Attributes, inner: Partial<Attributes>): Attributes =>
  nest(outer, { ...noAttributes(), ...inner });

/** Declares what Filament's own route files would, for each panel. */
export async function declarePanelRoutes(context: Context, router: Router): Promise<Gap[]> {
  const { panels, reader, gaps } = await panelsOf(context);
  for (const { settings } of panels.slice(0, 1))
    for (const [path, name, handler] of DOWNLOADS)
      router.addBuiltIn(
        { ...noAttributes(), name, middleware: ['filament.actions'] },
        ['get'],
        path,
        servedBy(handler),
        settings.at,
      );
  for (const panel of panels) declarePanel(reader, router, panel);
  return [...gaps, ...reader.evaluator.gaps];
}

function declarePanel(reader: Reader, router: Router, { settings, pages, resources }: Panel): void {
  const listed = (name: string) =>
    middlewareNames(settings.calls.flatMap((call) => (call.name === name ? argumentsOf(call).slice(0, 1) : [])));
  const id = textOf(settings.value('id')) ?? '';
  const open: Attributes = {
    ...noAttributes(),
    name: `filament.${id}.`,
    middleware: [`panel:${id}`, ...listed('middleware')],
  };
  applyAttribute(open, { name: 'prefix', args: [settings.value('path') ?? ''] });
  if (settings.last('domain')) applyAttribute(open, { name: 'domain', args: [settings.value('domain') ?? null] });
  const signedIn = under(open, { middleware: listed('authMiddleware') });
  const hasTenants = settings.last('tenant') !== undefined;
  const tenantPath =
    hasTenants && !settings.last('tenantDomain')
      ? joinPath(textOf(settings.value('tenantRoutePrefix')) ?? '', '{tenant}')
      : '';
  const inside = under(signedIn, { prefix: tenantPath, middleware: listed('tenantMiddleware') });
  const add = (group: Attributes, name: string, path: string, handler: string, at: Location, method = 'get') =>
    router.addBuiltIn(under(group, { name }), [method], path, servedBy(handler), at);

  for (const [setting, usual, name, page, isInside] of OWN_PAGES) {
    const call = settings.last(setting);
    const given =
      call && argumentsOf(call)[Number(/ResetPassword$|Controller$/.test(page) && !page.startsWith('Request'))];
    if (!call || given === null) continue;
    const own = reader.codebase.find(textOf(given) ?? '');
    const path = textOf(settings.value(`${setting}RouteSlug`) ?? (own && reader.setting(own, 'slug'))) ?? usual;
    add(isInside ? signedIn : open, name, path, textOf(given) ?? page, call.at);
  }
  add(signedIn, 'auth.logout', 'logout', 'LogoutController', settings.at, 'post');
  add(inside, 'home', '', 'RedirectToHomeController', settings.at);
  if (hasTenants) add(signedIn, 'tenant', '', 'RedirectToTenantController', settings.at);
  const profile = textOf(settings.value('tenantProfile'));
  const profilePage = reader.codebase.find(profile ?? '');
  const profileSlug = profilePage && textOf(reader.setting(profilePage, 'slug'));
  if (profile) add(inside, 'tenant.profile', profileSlug ?? 'profile', profile, settings.at);

  for (const name of pages) {
    const page = reader.codebase.find(name);
    const base = shortName((page && reader.codebase.foreignParent(page)) ?? name);
    const usual = kebab(base === 'Cluster' ? shortName(name).replace(/(?<=.)Cluster$/, '') : shortName(name));
    const slug = (page && textOf(reader.setting(page, 'slug'))) ?? usual;
    const path = (page && textOf(reader.setting(page, 'routePath'))) ?? (base === 'Dashboard' ? '' : slug);
    const group = page ? withOwnSettings(reader, inside, page) : inside;
    const routeName = `${base === 'Cluster' ? '' : 'pages.'}${slug.replaceAll('/', '.')}`;
    add(group, routeName, path, name, page ? { file: page.file, line: page.line } : settings.at);
  }
  for (const name of resources) {
    const resource = reader.codebase.find(name);
    if (!resource) reader.evaluator.gap(settings.at, `the pages of ${name}, which is not in the project`);
    if (!resource) continue;
    const group = groupOf(reader, inside, resource);
    const listedPages = reader.pagesOf(resource);
    if (
      !reader.codebase.method(resource, 'getPages') &&
      !reader.codebase.foreignParent(resource)?.startsWith('Filament\\')
    )
      listedPages.push({ key: '' });
    for (const { key, page, route } of listedPages) {
      const path = textOf(route?.args[0]);
      if (page && route && path !== undefined) add(group, key, path, page, route.at);
      else reader.evaluator.gap(resource, `computed pages of ${shortName(name)}`);
    }
  }
}

/** Its cluster's path and name, and its own middleware. */
function withOwnSettings(reader: Reader, outer: Attributes, declared: PhpClass): Attributes {
  const cluster = reader.classAt(declared, 'cluster');
  const slug =
    cluster &&
    (textOf(reader.setting(cluster, 'slug')) ?? kebab(shortName(cluster.name).replace(/(?<=.)Cluster$/, '')));
  return under(outer, {
    ...(slug && { prefix: slug, name: `${slug.replaceAll('/', '.')}.` }),
    middleware: textsOf(reader.setting(declared, 'routeMiddleware')),
    withoutMiddleware: textsOf(reader.setting(declared, 'withoutRouteMiddleware')),
  });
}

function groupOf(reader: Reader, outer: Attributes, resource: PhpClass, depth = 0): Attributes {
  const stated = reader.setting(resource, 'slug');
  const slug = textOf(stated) ?? usualSlug(resource.name);
  const parent = depth < 5 ? reader.classAt(resource, 'parentResource') : undefined;
  const unresolved = stated instanceof Opaque && reader.codebase.method(resource, 'getSlug') !== undefined;
  if (!parent)
    return under(withOwnSettings(reader, outer, resource), {
      prefix: slug,
      name: `resources.${slug.replaceAll('/', '.')}.`,
      unresolved,
    });
  const parameter = snake(singular(shortName(reader.modelOf(parent))));
  const children = kebab(plural(shortName(reader.modelOf(resource))));
  const own = textOf(stated) ?? slug.split('/').at(-1);
  return under(groupOf(reader, outer, parent, depth + 1), {
    prefix: `{${parameter}}/${own}`,
    name: `${children}.`,
    unresolved,
  });
}

/** `Resources\Shop\OrderResource` and `Resources\Shop\Orders\OrderResource` are both at shop/orders. */
function usualSlug(className: string): string {
  const steps = className.split('\\');
  const name = plural((steps.pop() ?? '').replace(/Resource$/, ''));
  const folders = steps.includes('Resources') ? steps.slice(steps.lastIndexOf('Resources') + 1) : [];
  return [...(folders.at(-1) === name ? folders.slice(0, -1) : folders), name].map(kebab).join('/');
}
