import { type Answer, at, auditVerdict, type Context, count, describeGaps, fail, unknownName } from 'webscope/plugin';
import { shortName } from '../php/names.ts';
import { type InputUse, inputUsesOf } from '../rules/inputs.ts';
import { tablesOf } from '../tables/migrations.ts';

const CATCHES_DUPLICATES = /^(UniqueConstraintViolationException|QueryException|PDOException|Exception|Throwable)$/;

export async function uniqueIndexes(context: Context, [only]: string[]): Promise<Answer> {
  const [tables, { uses, gaps }] = await Promise.all([tablesOf(context), inputUsesOf(context)]);
  const names = tables.facts.map(({ name }) => name);
  if (only && !names.includes(only)) return fail(unknownName('table', only, names));
  const indexes = tables.facts
    .filter(({ name }) => !only || name === only)
    .flatMap(({ name, indexes: own }) =>
      own.filter(({ unique, primary }) => unique && !primary).map((index) => ({ table: name, ...index })),
    );
  const writers = new Map<string, InputUse[]>();
  for (const use of uses) {
    for (const table of new Set(use.stored.map((field) => field.table)))
      writers.set(table, [...(writers.get(table) ?? []), use]);
  }
  const findings = indexes.flatMap((index) => {
    const exposed = (writers.get(index.table) ?? []).flatMap(
      (use) => unguardedWrite(use, index.table, index.columns) ?? [],
    );
    return exposed.length > 0
      ? [[`${index.table}(${index.columns.join(', ')}) ${at(index)}`, ...exposed].join('\n  ')]
      : [];
  });
  const summary = `${findings.length} of ${count(indexes.length, 'unique index', 'unique indexes')} can be hit by input with no rule, lookup or catch before it`;
  const lines = [
    findings.length > 0 ? `FAIL ${summary}` : summary,
    ...findings,
    ...describeGaps([...tables.gaps, ...gaps]),
  ];
  return {
    text: lines.join('\n'),
    verdict: auditVerdict(findings.length, tables.gaps.length + gaps.length),
    more: 'Give a table.',
  };
}

function unguardedWrite(
  { endpoint, stored, rules, traces }: InputUse,
  table: string,
  columns: string[],
): string | undefined {
  const fields = stored.filter((field) => field.table === table && columns.includes(field.column) && !field.incidental);
  const [exposed] = fields.filter(({ tolerant }) => !tolerant);
  if (!endpoint || !exposed) return undefined;
  const hasRule = rules.some(
    ({ path, constraints }) =>
      fields.some((field) => field.path === path) && constraints.some(({ name }) => /unique|^\(custom\)$/i.test(name)),
  );
  const isHandled = traces.some(
    ({ lookups, caught }) =>
      columns.some((column) => lookups.includes(`${table}.${column}`)) ||
      caught.some((type) => CATCHES_DUPLICATES.test(shortName(type))),
  );
  const { method, path, handler } = endpoint.route;
  return hasRule || isHandled ? undefined : `${method} ${path} ${handler} writes ${exposed.column} at ${at(exposed)}`;
}
