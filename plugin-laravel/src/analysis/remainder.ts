import type { Gap } from 'webscope/plugin';
import { writeColumns } from '../framework/columns.ts';
import { factoryTables } from '../framework/factories.ts';
import type { Fn, PhpClass } from '../php/ast.ts';
import type { InputUse } from '../rules/inputs.ts';
import { Trace } from '../tracer/scope.ts';
import { newScope, type Tracer } from '../tracer/tracer.ts';
import { Analysis } from './analysis.ts';
import type { Carriers } from './carriers.ts';
import { suspectListedColumns } from './column-lists.ts';
import { traceMethod } from './methods.ts';
import { addUnnamedUses } from './unnamed-uses.ts';

/** Traces what no handler leads to: commands, jobs, policies, seeders, mail templates. */
export class Remainder {
  /** Its log and its queries hold the handlers' too. */
  readonly tracer: Tracer;
  readonly gaps: Gap[];

  constructor(
    private readonly handlers: Analysis,
    inputs: InputUse[],
    paths: string[],
    /** Of these files, only some methods. */
    private readonly carriers?: Carriers,
  ) {
    this.tracer = new Analysis(handlers.app).tracer;
    this.tracer.log.copyFrom(handlers.tracer.log);
    for (const query of handlers.tracer.queries) this.tracer.queries.push(query);
    this.#addFiles(paths);
    this.#addTemplates();
    addUnnamedUses(this.tracer, inputs);
    this.gaps = [...this.tracer.knowledge.codebase.faultsIn(paths), ...handlers.app.templates.gaps()];
  }

  #addFiles(paths: string[]): void {
    const { tracer } = this;
    const files = tracer.knowledge.codebase.files(paths);
    for (const declared of files.flatMap(({ classes }) => classes)) {
      this.#addMethods(declared);
      traceFactory(tracer, declared);
      suspectListedColumns(tracer, declared);
    }
    for (const { file, body, functions } of files) {
      for (const fn of functions) if (!this.#hasTraced(fn, 'any')) tracer.trace(fn, undefined, []);
      tracer.runBody(body, newScope(new Trace(file)));
    }
  }

  /** Those that nothing was seen to render. They come last, since the files say what a template is given. */
  #addTemplates(): void {
    const { templates } = this.tracer;
    for (const template of this.handlers.app.templates.all())
      if (![this.handlers.tracer.templates, templates].some((each) => each.hasTraced(template)))
        templates.trace(this.tracer, template, new Map());
  }

  #addMethods(declared: PhpClass): void {
    const { codebase, classes: models } = this.tracer.knowledge;
    const some = this.carriers?.get(declared.file);
    const methods = [...declared.methods.values()].filter((method) => some?.has(method) ?? true);
    // A trait's methods mean something only in the models that use it.
    const users =
      declared.kind === 'trait'
        ? models
            .map(({ declaration }) => declaration)
            .filter((model) => codebase.lineage(model).some((each) => each.declaration === declared))
        : [];
    for (const receiver of users.length > 0 ? users : [declared])
      for (const method of methods)
        if (method.body && !this.#hasTraced(method, users.length > 0 ? receiver : 'any'))
          traceMethod(this.tracer, receiver, method);
  }

  #hasTraced(fn: Fn, late: PhpClass | 'any'): boolean {
    return this.handlers.tracer.hasTraced(fn, late) || this.tracer.hasTraced(fn, late);
  }
}

function traceFactory(tracer: Tracer, factory: PhpClass): void {
  const tables = factoryTables(tracer.knowledge, factory);
  const definition = factory.methods.get('definition');
  if (!tables || !definition) return;
  const trace = traceMethod(tracer, factory, definition);
  writeColumns({ tracer, scope: newScope(trace), at: definition }, { tables }, trace.result);
}
