import type { Location } from 'webscope/plugin';
import { declaredIn, inherited, isA, projectLineage } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { type Class, locationOf, textOf, textsOf } from '../resolve/values.ts';
import { type ColumnType, integer, plain, varchar } from './column-types.ts';
import { type Entity, type Field, register, type Schema } from './entity.ts';

const VERSION_COLUMNS = {
  transaction_id: integer('big'),
  end_transaction_id: integer('big'),
  operation_type: integer('small'),
};
const TRANSACTION_COLUMNS = { id: integer('big'), issued_at: plain('datetime'), remote_addr: varchar(undefined, 50) };
const HISTORY_COLUMNS = {
  history_id: integer(''),
  history_date: plain('datetime'),
  history_change_reason: varchar(undefined, 100),
  history_type: varchar(undefined, 1),
  history_user_id: integer(''),
};

/** The tables that SQLAlchemy-Continuum and django-simple-history add beside a model's own. */
export function addHistoryTables(resolver: Resolver, schema: Schema): void {
  function add(table: string, place: Location, own: Record<string, ColumnType>, copied: Field[] = []): Entity {
    const location = locationOf(place);
    const added = Object.entries(own).map(([name, type]) => ({
      name,
      kind: type.declaredType,
      column: { ...type, ...location, name, nullable: true },
    }));
    const fields = [...copied, ...added].map(({ name, kind, column }): [string, Field] => [
      name,
      { name, kind, table, column: { ...column, nullable: true, references: undefined } },
    ]);
    const entity = { ...location, name: table, table, fields: new Map(fields), links: new Map(), indexes: [] };
    register(schema, entity);
    return entity;
  }

  const models = schema.entities.flatMap((entity) =>
    entity.source?.kind === 'class' && !entity.sharesTable ? [{ entity, cls: entity.source }] : [],
  );
  for (const { entity, cls } of models) {
    const records = declaredIn(projectLineage(cls)).find(({ value }) => isA(value, /^simple_history\b.*Records$/));
    if (records?.value?.kind !== 'made') continue;
    const { kwargs } = records.value;
    const table = textOf(kwargs.get('table_name')) ?? entity.label?.replace('.', '_historical') ?? '';
    entity.history = add(table, records, HISTORY_COLUMNS, without(entity, textsOf(kwargs.get('excluded_fields'))));
  }

  const setUp = resolver
    .callsOf('make_versioned')
    .find((call) => isA(call, /^sqlalchemy_(continuum|history)\.make_versioned$/));
  if (!setUp) return;
  const transactions = add('transaction', setUp, TRANSACTION_COLUMNS);
  const addVersions = (entity: Entity, place: Location, excluded: string[]) => {
    entity.history ??= add(`${entity.table}_version`, place, VERSION_COLUMNS, without(entity, excluded));
    entity.history.parent = transactions;
  };
  for (const { entity, cls } of models) {
    const options = inherited(cls, '__versioned__');
    if (options?.kind !== 'dict') continue;
    addVersions(entity, placeOfOptions(cls), textsOf(options.entries.get('exclude')));
    const linkTables = [...entity.links.values()].map(({ through }) => through);
    for (const link of schema.entities.filter(({ table }) => linkTables.includes(table))) addVersions(link, link, []);
  }
  for (const call of resolver.callsOf('version_class').filter((made) => isA(made, /\.version_class$/))) {
    const versions = call.args[0] && schema.bySource.get(call.args[0])?.history;
    if (versions) schema.bySource.set(call, versions);
  }
}

const without = ({ fields }: Entity, excluded: string[]): Field[] =>
  [...fields.values()].filter(({ name }) => !excluded.includes(name));

const placeOfOptions = ({ file, line, scope }: Class): Location => ({
  file,
  line: scope.declarations.get('__versioned__')?.line ?? line,
});
