import type { ColumnUse, Context, FactQuery, Gap } from 'webscope/plugin';
import { wholeAppOf } from '../flow/remainder.ts';
import type { Tracer } from '../flow/tracer.ts';
import { inputFlowsOf } from '../rules/inputs.ts';
import { lookupsOf } from '../rules/parse-rules.ts';

export async function columnUsesOf(
  context: Context,
  { table, column }: FactQuery<'columnUse'>,
): Promise<{ facts: ColumnUse[]; gaps: Gap[] }> {
  const { tracer, gaps } = await context.cached(completeLog);
  const { knowledge, log } = tracer;
  const tables = table ? [table] : knowledge.tableNames();
  const facts = tables.flatMap((each) =>
    [...(column ? [column] : (knowledge.columnsOf(each) ?? log.columns()))].flatMap((name) => log.usesOf(each, name)),
  );
  facts.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line);
  return { facts, gaps };
}

/** Adds the uses that name no column in code: whole requests that are stored, and rules that query. */
async function completeLog(context: Context): Promise<{ tracer: Tracer; gaps: Gap[] }> {
  const [{ tracer, gaps }, { flows }] = await Promise.all([wholeAppOf(context), inputFlowsOf(context)]);
  const { knowledge, log } = tracer;
  for (const field of flows.flatMap(({ stored }) => stored)) {
    if (field.incidental) log.suspectIn(field, field.table, field.column);
    else log.tie(field, field.table, field.column, 'write');
  }
  for (const { field, constraints, file, line } of flows.flatMap(({ rules }) => rules)) {
    for (const { table, column } of lookupsOf(field, constraints)) {
      log.tie({ file, line }, knowledge.model(table)?.table ?? table, column, 'read');
    }
  }
  return { tracer, gaps };
}
