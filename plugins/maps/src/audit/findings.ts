import { at, type Column, type Gap, type Model, type Rule, type Table } from 'webscope/plugin';
import { groupBy, uniqueBy } from '../lists.ts';
import { compare, doubts, NO_BOUND, unguardedSize } from './compare.ts';
import { assignmentFault, lossyCasts } from './losses.ts';

/** With more tables to choose from, a guess is shown only when it holds for all of them. */
const FEW_TABLES = 3;

export interface Finding {
  rule: Rule;
  table: string;
  column: Column;
  faults: string[];
  /** The code does not show which table the value goes to, or later code may undo the fault. */
  heuristic: boolean;
}

export interface Audit {
  findings: Finding[];
  /** How many rules the code ties to a column. */
  tied: number;
  /** What could not be compared. */
  undecided: Gap[];
  /** Columns for long text that a rule fills with no bound. */
  unguarded: { column: string; size: string }[];
}

export function audit(rules: Rule[], tables: Table[], models: Model[]): Audit {
  const places = tables.flatMap(({ name, columns, indexes }) =>
    columns.map((column) => ({
      table: name,
      column,
      isKey: indexes.some((index) => index.primary && index.columns.join() === column.name),
    })),
  );
  const byColumnName = groupBy(places, ({ column }) => column.name);
  const modelsByName = groupBy(models, ({ name }) => name);
  const isConverted = conversions(models);
  let tied = 0;
  const undecided: Gap[] = [];
  const unguarded: Audit['unguarded'] = [];

  const findings = rules.flatMap((rule): Finding[] => {
    const named = byColumnName.get(rule.column ?? rule.field.split('.').at(-1) ?? '') ?? [];
    const allowed = rule.table ? [rule.table] : rule.likelyTables;
    // An `id` that nothing ties to a table most likely says which row is meant.
    const candidates = named.filter(({ table, isKey }) => (allowed?.includes(table) ?? true) && (rule.table || !isKey));
    if (rule.table && candidates.length > 0) tied++;
    const { file, line, field } = rule;
    for (const { table, column } of candidates.length <= FEW_TABLES ? candidates : [])
      for (const doubt of doubts(rule, column, isConverted(table, column.name)))
        undecided.push({ file, line, reason: `${field}: ${doubt} ${table}.${column.name}` });
    for (const { table, column } of rule.table ? candidates : []) {
      const size = unguardedSize(rule, column);
      if (size) unguarded.push({ column: `${table}.${column.name}`, size });
    }
    const [model] = modelsByName.get(rule.bulkAssignedTo ?? '') ?? [];
    const findingAt = ({ table, column }: (typeof candidates)[number]): Finding => {
      // What never reaches the column cannot overflow it.
      const dropped = rule.type !== 'file' && assignmentFault(column, model?.assignable);
      if (dropped) return { rule, table, column, faults: [dropped], heuristic: !rule.table };
      const faults = compare(rule, column, isConverted(table, column.name));
      return { rule, table, column, faults, heuristic: !rule.table || rule.laterCode !== undefined };
    };
    const isFaulty = (place: (typeof candidates)[number]) => findingAt(place).faults.length > 0;
    const first = (candidates.length <= FEW_TABLES || candidates.every(isFaulty)) && candidates.find(isFaulty);
    return first ? [findingAt(first)] : [];
  });

  findings.push(...lossyCasts(models, tables));

  // The commonest and mildest kind goes last, where a long answer is cut.
  const rank = ({ heuristic, faults }: Finding) =>
    2 * Number(heuristic) + Number(faults.every((fault) => fault === NO_BOUND));
  findings.sort((a, b) => rank(a) - rank(b));
  return {
    findings: uniqueBy(findings, ({ rule, table }) => `${at(rule)} ${rule.field} ${table}`),
    tied,
    undecided,
    unguarded,
  };
}

/** A hash or a cipher text has a size of its own, whatever was typed. */
function conversions(models: Model[]): (table: string, column: string) => boolean {
  const converted = new Set(
    models.flatMap(({ table, casts = {} }) =>
      Object.entries(casts).flatMap(([field, cast]) => (/hash|encrypt/i.test(cast) ? `${table}.${field}` : [])),
    ),
  );
  return (table, column) => column === 'password' || converted.has(`${table}.${column}`);
}
