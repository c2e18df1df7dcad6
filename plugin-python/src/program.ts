import { posix } from 'node:path';
import { settingsModuleIn } from './detect.ts';
import type { PythonContext } from './options.ts';
import { Resolver } from './resolve/resolver.ts';
import { loadSources, type Sources } from './sources.ts';

/** The app with every module followed, at its default settings. Get it through `context.cached`. */
export async function loadProgram(context: PythonContext): Promise<Resolver> {
  const sources = await context.cached(loadSources);
  const resolver = new Resolver(sources, { root: context.root, settings: await findSettings(context, sources) });
  for (const file of sources.parsed.keys()) resolver.moduleOfFile(file);
  return resolver;
}

/** Django's settings module: the option, else the one that an entry point names, else the only likely one. */
export async function findSettings(context: PythonContext, { parsed, index }: Sources): Promise<string | undefined> {
  if (context.options.settings) return context.options.settings;
  const files = [...parsed.keys()];
  for (const name of ['manage.py', 'wsgi.py', 'asgi.py']) {
    for (const file of files.filter((path) => posix.basename(path) === name)) {
      const module = settingsModuleIn(await context.files.read(file));
      if (module && index.find(module)) return module;
    }
  }
  const [only, another] = files.filter((file) =>
    parsed
      .get(file)
      ?.body.some(
        (node) =>
          node.kind === 'assign' &&
          node.targets.some((target) => target.kind === 'name' && target.name === 'ROOT_URLCONF'),
      ),
  );
  return only && !another ? index.nameOf(index.pathOf(only)) : undefined;
}
