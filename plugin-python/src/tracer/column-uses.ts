import type { ColumnUse, FactQuery, Gap } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { addTo } from '../index-by.ts';
import type { PythonContext } from '../options.ts';
import { inherited, qualifiedName } from '../resolve/classes.ts';
import type { Scope } from '../resolve/scope.ts';
import type { Class } from '../resolve/values.ts';
import { type Entity, fieldOf } from '../schema/entity.ts';
import { inApp, listSources, type Sources } from '../sources.ts';
import type { Statement } from '../syntax/nodes.ts';
import { noteTemplateUses } from '../templates/uses.ts';
import { isManager, modelsServedBy, subjectOf } from './conventions.ts';
import { loadGenericWork } from './generic-work.ts';
import { loadHandlers } from './handlers.ts';
import { neverMet } from './never-met.ts';
import { noteOptionUses } from './options-uses.ts';
import { noteResponseUses } from './response-uses.ts';
import { rowsOf, type Shape } from './shapes.ts';
import { walkBlock } from './statements.ts';
import { newTrace, type Use } from './trace.ts';
import { loadTracer, type Tracer } from './tracer.ts';
import { Walk } from './walk.ts';

export async function columnUseFacts(context: PythonContext, { table, column }: FactQuery<'columnUse'>) {
  const { schema, resolver } = await context.cached(loadTracer);
  const uses = await context.cached(loadUses);
  const entities = [...new Set([...schema.entities, ...(schema.user ? [schema.user] : [])])].filter(
    (entity) => !table || entity.table === table,
  );
  const facts = uses.flatMap(({ site, name, field, access }): ColumnUse[] => {
    if (field && column && field.column.name !== column) return [];
    const candidates = field ? [field] : entities.flatMap((entity) => fieldOf(entity, name) ?? []);
    return candidates
      .filter((one) => (!table || one.table === table) && (!column || one.column.name === column))
      .map((one) => ({
        file: site.file,
        line: site.node.line,
        table: one.table,
        column: one.column.name,
        access: field ? access : 'maybe',
        symbol: site.func && qualifiedName(site.func),
      }));
  });
  if (table && column) {
    const fields = entities.flatMap((entity) =>
      [...entity.fields.values()].filter((one) => one.column.name === column),
    );
    for (const { history } of entities) {
      if (history && [...history.fields.values()].some((one) => one.column.name === column))
        facts.push({
          file: history.file,
          line: history.line,
          table,
          column,
          access: 'read',
          symbol: `copied to ${history.table}`,
        });
    }
    facts.push(...(await neverMet(context, table, column, [column, ...fields.map(({ name }) => name)])));
  }
  const keyOf = (use: ColumnUse) => `${use.table} ${use.column} ${use.file}:${use.line}`;
  const tied = new Set(facts.filter(({ access }) => access !== 'maybe').map(keyOf));
  const kept = facts.filter((use) => use.access !== 'maybe' || !tied.has(keyOf(use)));
  const sorted = distinct(kept, (use) => keyOf(use) + use.access).sort(
    (a, b) => a.file.localeCompare(b.file) || a.line - b.line,
  );
  const outside = table ? await filesOutside(context, resolver.sources, table) : [];
  return { facts: sorted, gaps: [...resolver.sources.gaps, ...outside] };
}

/** Scripts that neither belong to the app nor import it can still reach its tables through SQL. */
async function filesOutside(context: PythonContext, { parsed }: Sources, table: string): Promise<Gap[]> {
  const unparsed = new Set((await context.cached(listSources)).files.filter((file) => !parsed.has(file)));
  if (unparsed.size === 0 || !/^\w+$/.test(table)) return [];
  const inSql = String.raw`\b(from|into|update|join)\s+\W?${table}\b`;
  const hits = await context.files.search(inSql, { regex: true, ignoreCase: true, glob: inApp(context, '**/*.py') });
  return hits
    .filter(({ file, text }) => unparsed.has(file) && !/\bimport\b/.test(text))
    .map(({ file, line }) => ({ file, line, reason: 'SQL outside the app', unread: true }));
}

/** Reads the whole app, since what a function is given is known only from its callers. */
async function loadUses(context: PythonContext): Promise<Use[]> {
  const genericWork = await context.cached(loadGenericWork);
  for (const handler of await context.cached(loadHandlers)) genericWork(handler);
  const tracer = await context.cached(loadTracer);
  const { resolver, settled } = tracer;
  const heirs = new Map<object, Class[]>();
  for (const cls of resolver.classes) for (const base of cls.lineage.slice(1)) addTo(heirs, base, cls);
  const outside = newTrace();
  const readOutsideFunctions = (body: Statement[], scope: Scope) => {
    const walk = new Walk(tracer, scope, outside);
    walkBlock(body, walk);
    return walk;
  };

  for (const [file, { body }] of resolver.sources.parsed) {
    const { scope } = resolver.moduleOfFile(file);
    readOutsideFunctions(body, scope);
    for (const value of [...scope.names.values()]) {
      if (typeof value !== 'function' && value.kind === 'function' && value.file === file && !value.owner)
        tracer.trace(value);
    }
  }
  for (const cls of resolver.classes) {
    const walk = readOutsideFunctions(cls.node.body, cls.scope);
    const entity = tracer.schema.bySource.get(cls);
    for (const subject of entity ? [entity] : subjectsOf(cls, tracer)) noteOptionUses(cls, subject, walk);
    for (const value of cls.scope.names.values()) {
      if (typeof value === 'function' || value.kind !== 'function') continue;
      // A mixin's or an abstract model's `self` is each model that inherits the method.
      const models = (heirs.get(cls) ?? []).filter(
        (heir) => tracer.schema.bySource.has(heir) && inherited(heir, value.name) === value,
      );
      const selves: (Shape | undefined)[] = isManager(cls)
        ? [cls, ...(heirs.get(cls) ?? [])].flatMap((manager) => modelsServedBy(manager, tracer)).map(rowsOf)
        : [...(entity || models.length === 0 ? [cls] : []), ...models].map((one) => tracer.selfFor(value, one));
      for (const self of selves.length > 0 ? selves : [undefined]) tracer.trace(value, self);
    }
  }
  await noteResponseUses(context, outside);
  await noteTemplateUses(context, outside);
  return [outside, ...tracer.traces].flatMap(({ uses }) =>
    uses.filter(({ field, site }) => field || !settled.has(site.node)),
  );
}

function subjectsOf(cls: Class, tracer: Tracer): Entity[] {
  const subject = subjectOf(cls, tracer);
  return subject ? [subject] : modelsServedBy(cls, tracer);
}
