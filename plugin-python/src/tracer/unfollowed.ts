import type { Gap } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { GUARD_MIXIN } from '../django/views.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { findRegistrations } from '../registrations.ts';
import { libraryBases, libraryName } from '../resolve/classes.ts';
import { loadGenericWork } from './generic-work.ts';
import type { Handler } from './handlers.ts';
import { recordingLibraries } from './request-hooks.ts';
import type { Site } from './shapes.ts';
import { receiversOf } from './signals.ts';
import { type Doubt, withCallees } from './trace.ts';
import { loadTracer } from './tracer.ts';

/** How far below the start of a call its `sender=` may stand. */
const CALL_LINES = 4;
const DOUBTS_SHOWN = 3;
/** Classes whose work is either known or the project's own. */
const PLAIN_VIEW =
  /^django\.(views\.|contrib\.(auth\.(mixins|views)|messages\.views))|^rest_framework\.(views|generics|viewsets|mixins|routers)|^flask\w*\.|^(abc|typing|builtins)\.|^object$|^(braces|django_filters|django_tables2)\./;

/** What runs for these handlers and is not followed: a library's view or middleware, a write to an unknown model, a stray receiver. */
export async function unfollowed(context: PythonContext, handlers: Handler[]): Promise<Gap[]> {
  const heard = await context.cached(heardUnseen);
  const recording = recordingLibraries(await context.cached(loadTracer));
  const genericWork = await context.cached(loadGenericWork);
  return handlers.flatMap((handler) => {
    const { route, view, model } = handler.endpoint;
    const bases = view?.kind === 'class' ? libraryBases(view) : view ? [libraryName(view)] : [];
    const isForeign = !model && bases.some((base) => base && !PLAIN_VIEW.test(base) && !GUARD_MIXIN.test(base));
    const traces = withCallees([...handler.own, genericWork(handler), ...handler.hooks]);
    const writes = new Set(traces.flatMap((trace) => [...trace.writes]));
    const doubts = telling(
      traces.flatMap((trace) => trace.doubts),
      writes,
      route.method === 'GET',
    );
    const reached = new Set(traces.flatMap(({ entities }) => [...entities]));
    const changed = [...reached].filter(({ table }) => writes.has(table));
    const names = new Set(changed.map(({ name }) => name.replace(/.*\./, '')).filter((name) => heard.has(name)));
    const untyped = traces
      .flatMap((trace) => trace.untyped)
      .find(({ entities }) => !entities.some((entity) => reached.has(entity)))?.site;
    const isNews = untyped && !doubts.some(({ site }) => placeOf(site) === placeOf(untyped));
    return [
      ...doubts.map(({ what, site }) => `${what} at ${placeOf(site)}`),
      ...(isNews ? [`a record of unknown class at ${placeOf(untyped)}`] : []),
      ...(isForeign ? ['views in libraries'] : []),
      ...recording.map((library) => `middleware of ${library}`),
      ...[...names].map((name) => `signal receivers of ${name}`),
    ].map((reason) => ({ file: route.file, line: route.line, reason, unread: true }));
  });
}

/** Those that could add a table to what is known to be written, the surest first. */
function telling(doubts: Doubt[], writes: Set<string>, isGet: boolean): Doubt[] {
  const mayWrite = !isGet || writes.size > 0 || doubts.some(({ weight }) => weight !== 'likely');
  const weighing = (wanted: Doubt['weight']) =>
    doubts.filter(
      ({ weight, tables }) => weight === wanted && (tables?.().some((table) => !writes.has(table)) ?? true),
    );
  const strong = [...weighing('sure'), ...(mayWrite ? weighing('likely') : [])];
  const shown = strong.length > 0 || writes.size > 0 ? strong : weighing('faint');
  return distinct(shown, ({ site }) => placeOf(site)).slice(0, DOUBTS_SHOWN);
}

const placeOf = ({ file, node }: Site): string => `${file}:${node.line}`;

/** The words on lines that connect a receiver which was not followed, such as a library's, or one in a loop. */
async function heardUnseen(context: PythonContext): Promise<Set<string>> {
  const followed = receiversOf(await context.cached(loadProgram)).filter(
    ({ listener, sender }) => listener?.kind === 'function' && sender?.kind !== 'unknown',
  );
  const { receivers } = await context.cached(findRegistrations);
  const unseen = receivers.filter(({ file, line, text }) => {
    const reach = /^\s*sender/.test(text) ? CALL_LINES : 0;
    return !followed.some((one) => one.file === file && line >= one.line && line <= one.line + reach);
  });
  return new Set(unseen.flatMap(({ text }) => text.match(/\w+/g) ?? []));
}
