import type { Stack } from 'webscope/plugin';
import { distinct } from './distinct.ts';
import type { PythonContext } from './options.ts';
import { loadProgram } from './program.ts';
import { type Framework, requirementsAround } from './requirements.ts';
import { FASTAPI_APP, FLASK_APP } from './resolve/attributes.ts';
import type { Resolver } from './resolve/resolver.ts';
import { textOf } from './resolve/values.ts';
import { findApps } from './routes/factories.ts';

export async function stackFacts(context: PythonContext): Promise<Stack[]> {
  const { files, dir } = context;
  const resolver = await context.cached(loadProgram);
  const required = await requirementsAround(files, dir);
  return Object.entries(entryPointsOf(resolver)).flatMap(([name, entryPoints]) => {
    const version = required.find(({ framework }) => framework === name)?.version.replace(/^==/, '') || undefined;
    return entryPoints.length > 0 ? [{ name, version, dir, entryPoints }] : [];
  });
}

/** The files where each framework's app is put together. */
export function entryPointsOf(resolver: Resolver): Record<Framework, string[]> {
  const { index } = resolver.sources;
  const modules = [resolver.surroundings.settings, textOf(resolver.setting('ROOT_URLCONF'))];
  const filesOf = (appClass: RegExp) =>
    distinct(
      findApps(resolver, appClass).map(({ file }) => file),
      (file) => file,
    );
  return {
    Django: modules.flatMap((name) => index.fileOf((name && index.find(name)) ?? '') ?? []),
    FastAPI: filesOf(FASTAPI_APP),
    Flask: filesOf(FLASK_APP),
  };
}
