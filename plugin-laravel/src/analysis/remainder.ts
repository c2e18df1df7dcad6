import type { Context, Gap } from 'webscope/plugin';
import { writeColumns } from '../framework/columns.ts';
import { factoryTables } from '../framework/factories.ts';
import type { Fn, PhpClass } from '../php/ast.ts';
import { inputUsesOf } from '../rules/inputs.ts';
import { isMigration } from '../tables/migrations.ts';
import { Trace } from '../tracer/scope.ts';
import { newScope, type Tracer } from '../tracer/tracer.ts';
import { Analysis } from './analysis.ts';
import { type App, appOf } from './app.ts';
import { suspectListedColumns } from './column-lists.ts';
import { allHandlersOf } from './handlers.ts';
import { holdersOf } from './holders.ts';
import { traceMethod } from './methods.ts';
import { addUnnamedUses } from './unnamed-uses.ts';

const NOT_CODE = /(^|\/)(lang|config)\//;

export const isAppCode = (path: string): boolean => !isMigration(path) && !NOT_CODE.test(path);

interface Traced {
  /** Its log and its queries hold the handlers' too. */
  tracer: Tracer;
  gaps: Gap[];
}

const codeOf = async ({ knowledge }: App): Promise<string[]> =>
  (await knowledge.codebase.filesMatching(String.raw`->|::|\bclass\b`)).filter(isAppCode);

export const wholeAppOf = (context: Context): Promise<Traced> => context.cached(traceAll);

const traceAll = async (context: Context) => traceRemainder(context, await codeOf(await appOf(context)));

/** As `wholeAppOf`, without the code that neither holds a row of these tables nor names the column. */
export async function appAround(context: Context, tables: string[], column?: string): Promise<Traced> {
  const app = await appOf(context);
  const [code, naming] = await Promise.all([
    codeOf(app),
    column ? app.knowledge.codebase.filesMatching(String.raw`\b${column}\b`) : [],
  ]);
  // The whole app is traced once for all questions, which pays when each would need most of it.
  const holders = await holdersOf(app, tables, code.length / 2);
  if (!holders) return wholeAppOf(context);
  for (const file of naming) holders.add(file);
  return traceRemainder(
    context,
    code.filter((file) => holders.has(file)),
  );
}

/** Traces what no handler leads to: commands, jobs, policies, seeders, mail templates. */
async function traceRemainder(context: Context, chosen: string[]): Promise<Traced> {
  const [{ tracer: handlers, app }, { uses }] = await Promise.all([allHandlersOf(context), inputUsesOf(context)]);
  const { tracer } = new Analysis(app);
  tracer.log.copyFrom(handlers.log);
  for (const query of handlers.queries) tracer.queries.push(query);
  const isTraced = (fn: Fn, late: PhpClass | 'any') => handlers.hasTraced(fn, late) || tracer.hasTraced(fn, late);
  const { codebase, classes: models } = app.knowledge;
  const files = codebase.files(chosen);
  for (const declared of files.flatMap(({ classes }) => classes)) {
    // A trait's methods mean something only in the models that use it.
    const users =
      declared.kind === 'trait'
        ? models
            .map(({ declaration }) => declaration)
            .filter((model) => codebase.lineage(model).some((each) => each.declaration === declared))
        : [];
    for (const receiver of users.length > 0 ? users : [declared]) {
      for (const method of declared.methods.values()) {
        if (method.body && !isTraced(method, users.length > 0 ? receiver : 'any'))
          traceMethod(tracer, receiver, method);
      }
    }
    traceFactory(tracer, declared);
    suspectListedColumns(tracer, declared);
  }
  for (const { file, body, functions } of files) {
    for (const fn of functions) if (!isTraced(fn, 'any')) tracer.trace(fn, undefined, []);
    tracer.runBody(body, newScope(new Trace(file)));
  }
  const { templates } = tracer;
  for (const template of templates.all)
    if (!handlers.templates.hasTraced(template) && !templates.hasTraced(template))
      templates.trace(tracer, template, new Map());
  addUnnamedUses(tracer, uses);
  return { tracer, gaps: [...codebase.faultsIn(chosen), ...app.templateGaps] };
}

function traceFactory(tracer: Tracer, factory: PhpClass): void {
  const tables = factoryTables(tracer.knowledge, factory);
  const definition = factory.methods.get('definition');
  if (!tables || !definition) return;
  const trace = traceMethod(tracer, factory, definition);
  writeColumns({ tracer, scope: newScope(trace), at: definition }, { tables }, trace.result);
}
