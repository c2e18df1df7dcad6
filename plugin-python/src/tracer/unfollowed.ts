import type { Gap } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { libraryBases, libraryName } from '../resolve/classes.ts';
import { inApp } from '../sources.ts';
import type { Handler } from './handlers.ts';
import { withCallees } from './trace.ts';

const HEARS_MODEL = String.raw`\b(pre|post)_(save|delete)\b.*\bsender\b|^\s*sender\s*=|\blistens?(_for)?\(`;
/** Classes whose work is either known or the project's own. */
const PLAIN_VIEW =
  /^django\.(views\.|contrib\.auth\.mixins)|^rest_framework\.(views|generics|viewsets|mixins|routers)|^flask\w*\.|^(abc|typing|builtins)\.|^object$/;

/** What runs for these handlers and is not followed: a library's view, and code that listens to a model. */
export async function unfollowed(context: PythonContext, handlers: Handler[]): Promise<Gap[]> {
  const heard = await context.cached(heardModels);
  return handlers.flatMap(({ endpoint: { route, view, model }, own, saves, subject }) => {
    const bases = view?.kind === 'class' ? libraryBases(view) : view ? [libraryName(view)] : [];
    const isForeign = !model && bases.some((base) => base && !PLAIN_VIEW.test(base));
    const traces = withCallees([...own, ...saves]);
    const blind = route.method === 'GET' ? undefined : traces.find(({ writesBlindly }) => writesBlindly)?.func;
    const written = traces.flatMap((trace) => [...trace.written]);
    const changed = [...written, ...(subject && route.method !== 'GET' ? [subject] : [])];
    const names = new Set(changed.map(({ name }) => name.replace(/.*\./, '')).filter((name) => heard.has(name)));
    const reached = new Set([subject, ...traces.flatMap(({ entities }) => [...entities])]);
    const untyped = traces
      .flatMap((trace) => trace.untyped)
      .find(({ entities }) => !entities.some((entity) => reached.has(entity)))?.site;
    return [
      ...(untyped ? [`a record of unknown class at ${untyped.file}:${untyped.node.line}`] : []),
      ...(isForeign ? ['views in libraries'] : []),
      ...(blind ? [`writes to an unknown table in ${blind.file}`] : []),
      ...[...names].map((name) => `signal receivers of ${name}`),
    ].map((reason) => ({ file: route.file, line: route.line, reason, unread: true }));
  });
}

async function heardModels(context: PythonContext): Promise<Set<string>> {
  const hits = await context.files.search(HEARS_MODEL, { regex: true, glob: inApp(context, '**/*.py') });
  return new Set(hits.flatMap(({ text }) => text.match(/\w+/g) ?? []));
}
