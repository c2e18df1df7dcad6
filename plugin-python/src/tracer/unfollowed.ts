import type { Gap } from 'webscope/plugin';
import { GUARD_MIXIN } from '../django/views.ts';
import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { libraryBases, libraryName, methodOf } from '../resolve/classes.ts';
import type { Schema } from '../schema/entity.ts';
import { inApp } from '../sources.ts';
import type { Handler } from './handlers.ts';
import { receiversOf } from './signals.ts';
import { type Trace, withCallees } from './trace.ts';
import { loadTracer, type Tracer } from './tracer.ts';

const HEARS_MODEL = String.raw`\b(pre|post)_(save|delete)\b.*\bsender\b|\b(pre|post)_(save|delete)\.connect\(|^\s*sender\s*=|\blistens?(_for)?\(`;
/** How far below the start of a call its `sender=` may stand. */
const CALL_LINES = 4;
/** Classes whose work is either known or the project's own. */
const PLAIN_VIEW =
  /^django\.(views\.|contrib\.(auth\.(mixins|views)|messages\.views))|^rest_framework\.(views|generics|viewsets|mixins|routers)|^flask\w*\.|^(abc|typing|builtins)\.|^object$|^(braces|django_filters|django_tables2)\./;

/** What runs for these handlers and is not followed: a library's view, a write to an unknown model, a stray receiver. */
export async function unfollowed(context: PythonContext, handlers: Handler[]): Promise<Gap[]> {
  const heard = await context.cached(heardUnseen);
  const tracer = await context.cached(loadTracer);
  const { schema } = tracer;
  return handlers.flatMap(({ endpoint: { route, view, model }, own, generic }) => {
    const bases = view?.kind === 'class' ? libraryBases(view) : view ? [libraryName(view)] : [];
    const isForeign = !model && bases.some((base) => base && !PLAIN_VIEW.test(base) && !GUARD_MIXIN.test(base));
    const traces = withCallees([...own, generic]);
    const writes = new Set(traces.flatMap((trace) => [...trace.writes]));
    const blind = traces.find((trace) => writesBlindly(trace, writes, schema, route.method === 'GET'));
    const reached = new Set(traces.flatMap(({ entities }) => [...entities]));
    const changed = [...reached].filter(({ table }) => writes.has(table));
    const names = new Set(changed.map(({ name }) => name.replace(/.*\./, '')).filter((name) => heard.has(name)));
    const untyped = traces
      .flatMap((trace) => trace.untyped)
      .find(({ entities }) => !entities.some((entity) => reached.has(entity)))?.site;
    const stray = traces
      .flatMap(({ strayCalls }) => (route.method === 'GET' ? [] : strayCalls))
      .find(({ name }) => writtenByNamesakes(name, tracer).some((table) => !writes.has(table)))?.site;
    return [
      ...(stray && !untyped ? [`a call on an object of unknown class at ${stray.file}:${stray.node.line}`] : []),
      ...(untyped ? [`a record of unknown class at ${untyped.file}:${untyped.node.line}`] : []),
      ...(isForeign ? ['views in libraries'] : []),
      ...(blind ? [`writes to an unknown table in ${blind.func?.file ?? route.file}`] : []),
      ...[...names].map((name) => `signal receivers of ${name}`),
    ].map((reason) => ({ file: route.file, line: route.line, reason, unread: true }));
  });
}

/** The tables that the project's methods of this name write; `?` when they write, but no table is known. */
function writtenByNamesakes(name: string, tracer: Tracer): string[] {
  const known = namesakeWrites(tracer);
  const read = () =>
    tracer.resolver.classes.flatMap((cls) => {
      const func = cls.scope.names.has(name) ? methodOf(cls, name) : undefined;
      const traces = func ? withCallees([tracer.trace(func, tracer.selfFor(func, cls))]) : [];
      return traces.flatMap(({ writes, writesBlindly, seemsToWrite }) => [
        ...writes,
        ...(writesBlindly || seemsToWrite ? ['?'] : []),
      ]);
    });
  const tables = known.get(name) ?? [...new Set(read())];
  known.set(name, tables);
  return tables.length > 1 ? tables.filter((table) => table !== '?') : tables;
}

const namesakeWrites = memoize((_: Tracer) => new Map<string, string[]>());

/** Besides a save of something unknown: a commit of nothing that was seen, and a column set on something unknown. */
function writesBlindly(trace: Trace, writes: Set<string>, { entities }: Schema, isGet: boolean): boolean {
  if (trace.writesBlindly || (trace.seemsToWrite && writes.size === 0)) return true;
  return (
    !isGet &&
    trace.uses.some(({ access, field, name }) => {
      const owners =
        access === 'write' && !field ? entities.filter(({ label, fields }) => !label && fields.has(name)) : [];
      return owners.some(({ source }) => source?.kind === 'class') && !owners.some(({ table }) => writes.has(table));
    })
  );
}

/** The words on lines that connect a receiver which was not followed, such as a library's, or one in a loop. */
async function heardUnseen(context: PythonContext): Promise<Set<string>> {
  const followed = receiversOf(await context.cached(loadTracer)).filter(
    ({ listener, sender }) => listener?.kind === 'function' && sender?.kind !== 'unknown',
  );
  const hits = await context.files.search(HEARS_MODEL, { regex: true, glob: inApp(context, '**/*.py') });
  const unseen = hits.filter(({ file, line, text }) => {
    const reach = /^\s*sender/.test(text) ? CALL_LINES : 0;
    return !followed.some((one) => one.file === file && line >= one.line && line <= one.line + reach);
  });
  return new Set(unseen.flatMap(({ text }) => text.match(/\w+/g) ?? []));
}
