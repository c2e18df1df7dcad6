import { at, type Context, type FactQuery, type Gap, type Rule } from 'webscope/plugin';
import { appOf } from '../analysis/app.ts';
import { inputUsesAt, inputUsesOf } from '../rules/inputs.ts';
import { demandsOf } from '../rules/parse-rules.ts';
import { listed } from '../tracer/scope.ts';

export async function rulesOf(
  context: Context,
  { handlers }: FactQuery<'rule'>,
): Promise<{ facts: Rule[]; gaps: Gap[] }> {
  const { uses, gaps } = await (handlers ? inputUsesAt(context, handlers) : inputUsesOf(context));
  const { knowledge } = await appOf(context);
  const rules = new Map<string, Rule>();
  for (const { endpoint, traces, rules: applied, stored, refused } of uses) {
    const handler = endpoint && {
      file: endpoint.route.file,
      line: endpoint.route.line,
      ...(endpoint.component && { handler: endpoint.route.handler }),
    };
    const touched = applied.length === 0 ? [] : listed(traces, 'written');
    for (const { field, constraints, path, isInternal, neverNull, file, line } of applied) {
      if (constraints.length === 0) continue;
      const demands = demandsOf(constraints);
      // Code commonly stores such a field only in the case in which it is required.
      const isSometimesRequired = constraints.some(({ name }) => /^(required|exclude)_/.test(name));
      const targets = [...stored, ...refused].filter((each) => each.path === path);
      for (const target of targets.length > 0 ? targets : [undefined]) {
        const key = `${file}:${line} ${field} ${demands.text} ${target?.table} ${target?.column} ${target && refused.includes(target)}`;
        const rule: Rule = rules.get(key) ?? { field, ...demands, nullable: undefined, handlers: [], file, line };
        rules.set(key, rule);
        const defaulted = neverNull === true || target?.defaulted || neverNull || (isSometimesRequired && 'maybe');
        if (demands.nullable && !defaulted) rule.nullable = true;
        if (demands.nullable && defaulted === 'maybe') rule.isNullUnknown = true;
        if (target?.laterCode) rule.laterCode = target.laterCode;
        if (target && refused.includes(target)) rule.bulkAssignedTo = target.guardedBy;
        if (handler && !rule.handlers.some((each) => at(each) === at(handler) && each.handler === handler.handler))
          rule.handlers.push(handler);
        if (target) rule.table = target.table;
        else if (isInternal) rule.likelyTables ??= [];
        else if (endpoint || touched.length > 0)
          rule.likelyTables = [...new Set([...(rule.likelyTables ?? []), ...touched])].filter((table) =>
            knowledge.mayHave(table, lastPart(field)),
          );
        if (target && target.column !== lastPart(field)) rule.column = target.column;
      }
    }
  }
  return { facts: [...rules.values()], gaps };
}

const lastPart = (field: string): string => field.slice(field.lastIndexOf('.') + 1);
