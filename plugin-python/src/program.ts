import { posix } from 'node:path';
import { settingsModuleIn } from './detect.ts';
import type { PythonContext } from './options.ts';
import { invoke } from './resolve/calls.ts';
import { isA, methodOf } from './resolve/classes.ts';
import { newFrame } from './resolve/frame.ts';
import { Resolver } from './resolve/resolver.ts';
import { itemsOf, textOf } from './resolve/values.ts';
import { makeApps } from './routes/factories.ts';
import { filesMatching, inApp, listSources, parseSources, type Sources } from './sources.ts';

const IMPORTS = String.raw`^\s*(from|import)\s+`;
const FRAMEWORKS = '(django|rest_framework|fastapi|starlette|flask|quart|apiflask|sqlalchemy|sqlmodel)';

/** The app with every module followed, at its default settings. Get it through `context.cached`. */
export async function loadProgram(context: PythonContext): Promise<Resolver> {
  const sources = await context.cached(loadAppSources);
  const resolver = new Resolver(sources, { root: context.root, settings: await context.cached(findSettings) });
  for (const file of sources.parsed.keys()) resolver.moduleOfFile(file);
  for (const config of resolver.classes.filter((cls) => isA(cls, /^django\.apps\b.*AppConfig$/))) {
    const ready = methodOf(config, 'ready');
    if (ready) invoke(ready, { args: [], kwargs: new Map() }, newFrame(ready.scope));
  }
  // What a factory sets up, such as a folder of templates, must not wait for a question about routes.
  makeApps(resolver);
  return resolver;
}

/** The packages that make up the web app, what they import, and what imports them. Parsing the rest would be waste. */
export async function loadAppSources(context: PythonContext): Promise<Sources> {
  const { index, files } = await context.cached(listSources);
  const anchors =
    (await installedModules(context)) ??
    (await filesMatching(context, IMPORTS + FRAMEWORKS)).map((file) => index.pathOf(file));
  const packages = new Set(anchors.map((path) => index.outermostPackage(path)));
  const own = new Set(files.filter((file) => packages.has(index.outermostPackage(index.pathOf(file)))));
  const outside = files.filter((file) => !own.has(file));
  const names = [...packages]
    .flatMap((path) => [posix.basename(path), index.nameOf(path)])
    .filter((name) => /^[\w.]+$/.test(name));
  // The packages are parsed while the rest is searched.
  const [inside, importers, included] = await Promise.all([
    parseSources(context, [...own]),
    outside.length > 0 && names.length > 0
      ? filesMatching(context, `${IMPORTS}(${[...new Set(names)].join('|')})\\b`)
      : [],
    includableUrls(context, outside),
  ]);
  const added = new Set([...importers, ...included].filter((file) => !own.has(file)));
  if (added.size === 0) return inside;
  return parseSources(
    context,
    files.filter((file) => own.has(file) || added.has(file)),
  );
}

/** `include("api.urls")` needs no import and no installed app, only a string elsewhere that starts with `api`. */
async function includableUrls(context: PythonContext, files: string[]): Promise<string[]> {
  const { index } = await context.cached(listSources);
  const candidates = files.filter((file) => /(^|\/)\w*urls(\.py$|\/)/.test(file));
  const segments = new Set(candidates.flatMap((file) => index.pathOf(file).split('/')));
  const names = [...segments].filter((name) => /^\w+$/.test(name) && index.find(name));
  if (names.length === 0) return [];
  const pattern = `["'](${names.join('|')})[."']`;
  const isIn = (file: string, path: string) => `${index.pathOf(file)}/`.startsWith(`${path}/`);
  const named = new Set<string>();
  for (const { file, text } of await context.files.search(pattern, { regex: true, glob: inApp(context, '**/*.py') })) {
    for (const [, name = ''] of text.matchAll(/["'](\w+)(?=[."'])/g)) {
      const path = segments.has(name) && index.find(name);
      if (path && !isIn(file, path)) named.add(path);
    }
  }
  return candidates.filter((file) => [...named].some((path) => isIn(file, path)));
}

/** The sources of Django's settings alone. */
export async function loadSettingsSources(context: PythonContext): Promise<Sources> {
  const { index } = await context.cached(listSources);
  const file = index.fileOf(index.find((await context.cached(findSettings)) ?? '') ?? '');
  return parseSources(context, file ? [file] : []);
}

/** The paths of the project's modules that Django's settings name; missing when they don't tell. */
async function installedModules(context: PythonContext): Promise<string[] | undefined> {
  const settings = await context.cached(findSettings);
  const sources = await context.cached(loadSettingsSources);
  const resolver = new Resolver(sources, { root: context.root, settings });
  const apps = itemsOf(resolver.setting('INSTALLED_APPS')).map(textOf);
  if (apps.length === 0 || apps.includes(undefined)) return undefined;
  return [settings, textOf(resolver.setting('ROOT_URLCONF')), ...apps].flatMap(
    (name) => sources.index.find(name?.split('.')[0] ?? '') ?? [],
  );
}

/** Django's settings module: the option, else the one that an entry point names, else the only likely one. */
export async function findSettings(context: PythonContext): Promise<string | undefined> {
  if (context.options.settings) return context.options.settings;
  const { index, files } = await context.cached(listSources);
  for (const name of ['manage.py', 'wsgi.py', 'asgi.py']) {
    for (const file of files.filter((path) => posix.basename(path) === name)) {
      const module = settingsModuleIn(await context.files.read(file));
      if (module && index.find(module)) return module;
    }
  }
  const [only, another] = await filesMatching(context, String.raw`^ROOT_URLCONF\s*=`);
  return only && !another ? index.nameOf(index.pathOf(only)) : undefined;
}
