import { at, type ColumnUse, type Context, type FactQuery, type Gap, type Hit } from 'webscope/plugin';
import { appAround, wholeAppOf } from '../analysis/table-users.ts';
import { isAppCode } from '../php/codebase.ts';
import { sourceGlobs } from '../php/search.ts';
import type { Tracer } from '../tracer/tracer.ts';

export async function columnUsesOf(
  context: Context,
  { table, column }: FactQuery<'columnUse'>,
): Promise<{ facts: ColumnUse[]; gaps: Gap[] }> {
  const isPlain = table && column && /^\w+$/.test(table + column);
  const [{ tracer, gaps }, mentions] = await Promise.all([
    isPlain ? appAround(context, [table], column) : wholeAppOf(context),
    isPlain ? mentionsOf(context, table, column) : [],
  ]);
  const { knowledge, log } = tracer;
  const tables = table ? [table] : knowledge.tableNames();
  const facts = tables.flatMap((each) =>
    [...(column ? [column] : (knowledge.columnsOf(each) ?? log.columns()))].flatMap((name) => log.usesOf(each, name)),
  );
  if (isPlain) facts.push(...neverMet(mentions, tracer, table, column));
  facts.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line);
  // Nobody is surprised that Eloquent reads an id; what must not be said is that nothing does.
  const seen = new Set(facts.flatMap((use) => (use.access === 'maybe' ? [] : `${use.table}.${use.column}`)));
  const columns = tables
    .flatMap((each) =>
      usedByFramework(tracer, each).flatMap((name) => (column && name !== column ? [] : `${each}.${name}`)),
    )
    .filter((name) => !seen.has(name));
  const file = knowledge.codebase.path('composer.json');
  const outside = { file, line: 1, reason: "the framework's own uses", unread: true, within: context.dir, columns };
  return { facts, gaps: columns.length > 0 ? [...gaps, outside] : gaps };
}

const isComment = (line: string): boolean => /^(<\?php)?\s*(\/\/|#|\/?\*|\{\{--)/.test(line);

/** `->column`, `['column']` and `table.column`. */
async function mentionsOf(context: Context, table: string, column: string): Promise<Hit[]> {
  const pattern = String.raw`->${column}(?:[^\w(]|$)|\w\[['"]${column}['"]\]|(?:^|[\s(,=])${table}\.${column}\b`;
  return context.files.search(pattern, { regex: true, glob: await sourceGlobs(context, '*.php') });
}

/** Those on lines where tracing never met the name, whatever kept it from them. */
function neverMet(hits: Hit[], { log }: Tracer, table: string, column: string): ColumnUse[] {
  const met = log.linesOf(column);
  return hits
    .filter((hit) => !met.has(at(hit)) && isAppCode(hit.file) && !isComment(hit.text))
    .map(({ file, line }) => ({ table, column, access: 'maybe', file, line }));
}

const KEPT_BY_ELOQUENT = ['id', 'created_at', 'updated_at', 'deleted_at'];
const KEPT_BY_AUTH = ['password', 'remember_token', 'email_verified_at'];

/** A table with no model and no query in the project, such as `sessions`, is there for a package. */
function usedByFramework({ knowledge, queries }: Tracer, table: string): string[] {
  const models = knowledge.classes.filter(({ model }) => model.table === table);
  if (models.length === 0 && !queries.some((query) => query.table === table))
    return [...(knowledge.columnsOf(table) ?? [])];
  const signsIn = models.some(({ model }) => [...knowledge.users.values()].includes(model.name));
  return [...KEPT_BY_ELOQUENT, ...(signsIn ? KEPT_BY_AUTH : [])];
}
