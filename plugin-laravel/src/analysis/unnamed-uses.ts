import { guardsOf } from '../framework/guards.ts';
import type { InputUse } from '../rules/inputs.ts';
import { lookupsOf } from '../rules/parse-rules.ts';
import type { Tracer } from '../tracer/tracer.ts';

/** Adds the uses that name no column in code: whole requests that are stored, rules that query, and `token` guards. */
export function addUnnamedUses({ knowledge, log }: Tracer, uses: InputUse[]): void {
  for (const field of uses.flatMap(({ stored }) => stored)) {
    if (field.incidental) log.suspectIn(field, field.table, field.column);
    else log.tie(field, field.table, field.column, 'write');
  }
  for (const { field, constraints, file, line } of uses.flatMap(({ rules }) => rules)) {
    for (const { table, column } of lookupsOf(field, constraints)) {
      log.tie({ file, line }, knowledge.model(table)?.table ?? table, column, 'read');
    }
  }
  const { guards, usualModel } = guardsOf(knowledge.codebase);
  for (const { name, at, model = usualModel, table = knowledge.model(model)?.table, tokenColumn } of guards)
    if (table && tokenColumn) log.tie({ ...at, symbol: `guard ${name}` }, table, tokenColumn, 'read');
}
