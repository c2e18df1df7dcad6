import type { Gap } from 'webscope/plugin';
import { Evaluator, type Framework } from '../evaluate/evaluator.ts';
import { argumentOf, Closure, Instance, type Invocation, Opaque, textOf } from '../evaluate/values.ts';
import { declarePanelRoutes } from '../filament/routes.ts';
import type { PhpClass } from '../php/ast.ts';
import { readComposer } from '../php/autoload.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { callsIn } from '../php/walk.ts';
import { applyAttribute, noAttributes } from './attributes.ts';
import { declareAuthRoutes } from './auth-routes.ts';
import type { DeclaredRoute } from './declared.ts';
import { registeredAmong } from './providers.ts';
import { Router } from './router.ts';
import { isFacade, unaccountedRegistrations } from './unaccounted.ts';

const RUNS_ITS_CLOSURE = new Set(['routes', 'booted', 'booting']);

/** Follows the app's start-up (its providers, then bootstrap/app.php) and collects the routes declared on the way. */
export async function declareRoutes(codebase: Codebase): Promise<{ routes: DeclaredRoute[]; gaps: Gap[] }> {
  const evaluator: Evaluator = new Evaluator(codebase, (receiver, invocation) => play(receiver, invocation));
  const router = new Router(evaluator);
  const play = framework(evaluator, router);
  const providers = await providersOf(codebase);
  const routeFiles = codebase.filesWith('routeDeclarations');

  const panelGaps = await declarePanelRoutes(codebase.context, router);
  for (const provider of providers) {
    const instance = new Instance(provider);
    for (const method of ['register', 'boot', 'map']) evaluator.results(instance, method);
  }
  evaluator.include(codebase.path('bootstrap/app.php'));
  if (!routeFiles.some((file) => evaluator.visited.has(file))) loadByConvention(codebase, router);

  await declareSanctumRoute(codebase, router);

  const routes = router.routes();
  const unloaded = codebase.files(routeFiles.filter((file) => !evaluator.visited.has(file)));
  for (const { file, body } of unloaded) {
    if (callsIn(body).some(({ receiver }) => isFacade(receiver?.kind === 'class' ? receiver.name : '')))
      evaluator.gap({ file, line: 1 }, 'declares routes, but nothing was found that loads it');
  }
  const loaded = codebase.files([...evaluator.visited]);
  const unaccounted = loaded.flatMap((file) => unaccountedRegistrations(codebase, file, router.heard));
  return { routes, gaps: [...evaluator.gaps, ...unaccounted, ...panelGaps, ...codebase.faultsIn(evaluator.visited)] };
}

function framework(evaluator: Evaluator, router: Router): Framework {
  return (receiver, invocation) => {
    const { name, args, at } = invocation;
    const [first] = args;
    if (isRouter(receiver)) return router.call(invocation);
    if (typeof receiver === 'string' && shortName(receiver) === 'Volt' && name === 'route')
      return router.call({ ...invocation, name: 'livewire' });
    if (/^(app|resolve|make)$/.test(name) && /^router$|\\Router$/.test(textOf(first) ?? '')) return router;
    if (typeof receiver === 'string' && shortName(receiver) === 'Auth' && name === 'routes') {
      const confirm = evaluator.codebase.find('App\\Http\\Controllers\\Auth\\ConfirmPasswordController');
      declareAuthRoutes(router, invocation, confirm !== undefined);
    } else if (name === 'routesAreCached') return false;
    else if (name === 'withRouting') withRouting(router, invocation);
    else if (name === 'loadRoutesFrom' || (RUNS_ITS_CLOSURE.has(name) && first instanceof Closure))
      router.load(first, at);
    return undefined;
  };
}

function isRouter(receiver: Parameters<Framework>[0]): boolean {
  if (receiver instanceof Opaque)
    return receiver.calls.length === 0 && /\\Routing\\(Router|Registrar)$/.test(receiver.origin);
  return typeof receiver === 'string' && isFacade(receiver);
}

function withRouting(router: Router, invocation: Invocation): void {
  const { at } = invocation;
  const using = argumentOf(invocation, 0, 'using');
  if (using) {
    router.load(using, at);
    return;
  }
  const api = argumentOf(invocation, 2, 'api');
  const apiGroup = { ...noAttributes(), middleware: ['api'] };
  const apiPrefix = invocation.named.has('apiPrefix') ? invocation.named.get('apiPrefix') : 'api';
  applyAttribute(apiGroup, { name: 'prefix', args: [apiPrefix ?? ''] });
  if (api) router.within(apiGroup, () => router.load(api, at));
  const health = invocation.named.get('health');
  if (health) router.addBuiltIn(noAttributes(), ['get'], health, { kind: 'builtIn', label: 'health check' }, at);
  const web = argumentOf(invocation, 1, 'web');
  if (web) router.within({ ...noAttributes(), middleware: ['web'] }, () => router.load(web, at));
  const then = invocation.named.get('then');
  if (then) router.load(then, at);
}

/** Many apps that are otherwise read whole require Sanctum, which adds this one route. */
async function declareSanctumRoute(codebase: Codebase, router: Router): Promise<void> {
  const file = codebase.path('composer.json');
  if (!(await readComposer(codebase.context.files, file))?.require['laravel/sanctum']) return;
  const attributes = { ...noAttributes(), name: 'sanctum.csrf-cookie', middleware: ['web'] };
  attributes.assumptions.push("Sanctum's default settings");
  router.addBuiltIn(
    attributes,
    ['get'],
    'sanctum/csrf-cookie',
    { kind: 'builtIn', label: 'Sanctum' },
    { file, line: 1 },
  );
}

function loadByConvention(codebase: Codebase, router: Router): void {
  for (const group of ['api', 'web']) {
    const file = codebase.path('routes', `${group}.php`);
    if (!codebase.has(file)) continue;
    const isApi = group === 'api';
    const assumptions = isApi ? ['the usual api prefix'] : [];
    const attributes = { ...noAttributes(), prefix: isApi ? 'api' : '', middleware: [group], assumptions };
    router.within(attributes, () => router.load(file, { file, line: 1 }));
  }
}

/** The providers that may declare routes and that some other file registers. Those with macros come first. */
async function providersOf(codebase: Codebase): Promise<PhpClass[]> {
  const mentions = new Set(codebase.filesWith('routeLoaders'));
  const declared = codebase.files(codebase.filesWith('providers')).flatMap(({ classes }) => classes);
  const providers = declared.filter(
    (each) => !each.isAbstract && codebase.lineage(each).some(({ declaration }) => mentions.has(declaration.file)),
  );
  const isRouteProvider = ({ name }: PhpClass) => Number(name.includes('Route'));
  return (await registeredAmong(codebase, providers)).sort((a, b) => isRouteProvider(a) - isRouteProvider(b));
}
