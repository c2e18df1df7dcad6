// A Flask app often sets its defaults, then loads a file over them. That file is read, or the database is unknown.
import { posix } from 'node:path';
import { type Gap, inDir } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { readVariable } from '../resolve/environment.ts';
import { newFrame } from '../resolve/frame.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { Scope } from '../resolve/scope.ts';
import { runBlock } from '../resolve/statements.ts';
import { argument, assumptionOf, type Load, locationOf, type Made, scalarOf, textOf } from '../resolve/values.ts';
import { readPython } from '../syntax/file.ts';
import { rivalGap, rivalsOf } from './other-branches.ts';

const URI = 'SQLALCHEMY_DATABASE_URI';

/** Applies what the app loads after it has set its database. Gives the files that count, or why that cannot be done. */
export async function applyLaterSettings(
  context: PythonContext,
  resolver: Resolver,
  app: Made,
): Promise<{ files: string[]; gap?: Gap }> {
  const config = app.attributes.get('config');
  const files: string[] = [];
  if (config?.kind !== 'dict') return { files };
  const stated = config.entries.get(URI);
  const [rival] = rivalsOf(config, [URI]);
  if (rival) return { files, gap: rivalGap(rival, URI) };
  for (const load of config.loads?.filter(({ over }) => over.get(URI) === stated) ?? []) {
    const reason = `${load.method} may set another ${URI}, from settings that cannot be read here`;
    const refusal = { files, gap: { ...locationOf(load), reason } };
    if (load.method === 'from_prefixed_env') {
      const prefix = argument(load, 'prefix', 0);
      if (prefix && !textOf(prefix)) return refusal;
      const value = readVariable(`${textOf(prefix) ?? 'FLASK'}_${URI}`, config.entries.get(URI), resolver);
      if (value.kind !== 'unknown') config.entries.set(URI, value);
      continue;
    }
    const file = fileOf(load, app, context, resolver);
    if (file === undefined) return refusal;
    files.push(file);
    const isOptional = scalarOf(load.kwargs.get('silent') ?? load.args.slice(1).at(-1)) === true;
    if (isOptional && !(await context.files.exists(file))) continue;
    const text = await context.files.read(file).catch(() => undefined);
    if (text === undefined || /\bimport \*/.test(text)) return refusal;
    if (!text.includes(URI)) continue;
    if (load.isConditional || !/^from_(pyfile|envvar)$/.test(load.method)) return refusal;
    const { body, errorLine } = readPython({ file, text });
    if (errorLine) return refusal;
    const scope = new Scope(resolver, file);
    runBlock(body, newFrame(scope));
    const value = scope.own(URI);
    if (value) config.entries.set(URI, value);
  }
  return { files };
}

export const instanceFolder = (app: Made, dir: string): string =>
  textOf(app.kwargs.get('instance_path')) ?? inDir(dir, 'instance');

/** From the project's root. Nothing for a file outside it, or one that a variable out of sight chooses. */
function fileOf(load: Load, app: Made, { root, dir }: PythonContext, resolver: Resolver): string | undefined {
  if (!/^from_(pyfile|envvar|file|json)$/.test(load.method)) return undefined;
  const [first] = load.args;
  const named = load.method === 'from_envvar' ? readVariable(textOf(first), undefined, resolver) : first;
  const path = textOf(named);
  const inInstance = app.kwargs.get('instance_relative_config');
  const isPlaceKnown = [inInstance, app.kwargs.get('instance_path')].every((one) => !one || one.kind === 'constant');
  if (!path || assumptionOf(named) || !isPlaceKnown || app.kwargs.has('root_path')) return undefined;
  const base = posix.resolve('/', root.replaceAll('\\', '/'));
  const folder = scalarOf(inInstance) ? instanceFolder(app, dir) : posix.dirname(app.file);
  const file = posix.relative(base, posix.resolve(base, folder, path));
  return file.startsWith('../') ? undefined : file;
}
