import type { ColumnUse, Context, FactQuery, Gap } from 'webscope/plugin';
import { wholeAppOf } from '../flow/remainder.ts';
import type { Tracer } from '../flow/tracer.ts';
import { inputFlowsOf } from '../rules/inputs.ts';

const LISTS_COLUMNS = ['fillable', 'guarded', 'casts', 'dates', 'hidden', 'visible', 'attributes'];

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

/** Adds the uses that name no column in code: whole requests that are stored, and the models' own lists. */
async function completeLog(context: Context): Promise<{ tracer: Tracer; gaps: Gap[] }> {
  const [{ tracer, gaps }, { flows }] = await Promise.all([wholeAppOf(context), inputFlowsOf(context)]);
  const { knowledge, log } = tracer;
  for (const field of flows.flatMap(({ stored }) => stored)) {
    if (field.incidental) log.suspectIn(field, field.table, field.column);
    else log.tie(field, field.table, field.column, 'write');
  }
  for (const { declaration, model } of knowledge.classes) {
    for (const list of LISTS_COLUMNS.map((name) => declaration.properties.get(name)?.value)) {
      for (const { key, value, line } of list?.kind === 'array' ? list.items : []) {
        const named = key ?? value;
        if (named.kind !== 'literal') continue;
        for (const table of knowledge.tablesOf(model.name))
          log.suspectIn({ file: declaration.file, line }, table, String(named.value));
      }
    }
  }
  return { tracer, gaps };
}
