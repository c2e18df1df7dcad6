import { type Answer, at, auditVerdict, type Context, count, describeGaps, type Location } from 'webscope/plugin';
import { appAround } from '../analysis/table-users.ts';
import { modelsOf } from '../models/models.ts';
import { readComposer } from '../php/autoload.ts';
import { shortName } from '../php/names.ts';
import { inputUsesOf } from '../rules/inputs.ts';
import { lookupsOf } from '../rules/parse-rules.ts';
import { tablesOf } from '../tables/migrations.ts';

type Use = Location & { table: string; connection?: string; how: string };

const isTenants = (connection: string | undefined): boolean => /tenant/i.test(connection ?? '');

export async function tenantQueries(context: Context): Promise<Answer> {
  const [tables, { classes }] = await Promise.all([tablesOf(context), modelsOf(context)]);
  const models = classes.filter(({ isBase }) => !isBase).map(({ model }) => model);
  const tenantModels = models.filter(({ connection }) => isTenants(connection));
  const tenantTables = new Set([
    ...tables.facts.filter(({ connection }) => isTenants(connection)).map(({ name }) => name),
    ...tenantModels.map(({ table }) => table),
  ]);
  // A table that both databases have may be meant in either.
  const migrated = new Set(tables.facts.filter(({ connection }) => isTenants(connection)).map(({ name }) => name));
  for (const { name, connection } of tables.facts)
    if (!isTenants(connection) && migrated.has(name)) tenantTables.delete(name);
  if (tenantTables.size === 0)
    return { text: 'No tenant tables: no migration lies in a tenant folder, and no model names a tenant connection.' };

  const [{ tracer, gaps }, { uses: inputs }] = await Promise.all([
    appAround(context, [...tenantTables]),
    inputUsesOf(context),
  ]);
  const composer = await readComposer(context.files, tracer.knowledge.codebase.path('composer.json'));
  // Where no model names the tenants' connection, the app must be switching the default one.
  const defaultIsCentral = tenantModels.length > 0 && !composer?.require['stancl/tenancy'];
  const uses: Use[] = [
    ...tracer.queries.map((query) => ({ ...query, how: 'queried' })),
    ...models.map((model) => ({ ...model, how: `read by ${shortName(model.name)}` })),
    ...inputs
      .flatMap(({ rules }) => rules)
      .flatMap(({ field, constraints, file, line }) =>
        lookupsOf(field, constraints).map((lookup) => ({ ...lookup, how: `checked by ${lookup.rule}`, file, line })),
      ),
  ];
  const central = uses.filter(
    ({ table, connection }) =>
      tenantTables.has(table) && (connection ? connection !== '?' && !isTenants(connection) : defaultIsCentral),
  );
  const findings = [
    ...new Set(
      central.map((use) => `${at(use)} ${use.table} ${use.how} through ${use.connection ?? 'the default connection'}`),
    ),
  ].sort();
  const summary = `${count(findings.length, 'use')} of ${count(tenantTables.size, 'tenant table')} through the central connection`;
  return {
    text: [
      findings.length > 0 ? `FAIL ${summary}` : summary,
      ...findings,
      ...describeGaps([...tables.gaps, ...gaps]),
    ].join('\n'),
    verdict: auditVerdict(findings.length, tables.gaps.length + gaps.length),
  };
}
