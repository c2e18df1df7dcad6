import {
  type Answer,
  at,
  type Column,
  type Context,
  countOrUnknown,
  fail,
  isWhole,
  type Model,
  type Relation,
  type Table,
  unknownName,
} from 'webscope/plugin';
import { gapLines, shortName } from './names.ts';

const MOST_DESCRIBED = 3;

/** What the code says, and the tables to compare with the database. */
interface Description {
  answer: Answer;
  tables: Pick<Model, 'table' | 'connection'>[];
}

export async function model(context: Context, [name = '']: string[]): Promise<Answer> {
  // The drift below needs the connection, so it is worked out while the rest is looked up.
  const connecting = name && !context.project.database && context.facts('connection');
  const [{ answer, tables }] = await Promise.all([context.analyse<Description>('model', name), connecting]);
  for (const table of tables) for (const { text } of await context.facts('drift', table)) context.note(text);
  return answer;
}

export async function describeModel(context: Context, name: string): Promise<Description> {
  const [models, tables] = await Promise.all([context.facts('model'), context.facts('table')]);
  const found = name ? findModels(models, name) : models;
  if (name && found.length === 0) {
    const miss = unknownName(
      'model',
      name,
      models.map((each) => shortName(each.name)),
    );
    return { answer: fail([miss, ...gapLines(models.gaps)].join('\n')), tables: [] };
  }
  if (!name || found.length > MOST_DESCRIBED) {
    const lines = found.map((each) => `${each.name} ${each.table} ${at(each)}`);
    const title = `${countOrUnknown(found.length, isWhole(models), 'model')}; model <name> describes one`;
    return { answer: { text: [title, ...lines, ...gapLines(models.gaps)].join('\n') }, tables: [] };
  }

  const described = found.map((each) => ({ each, table: findTable(tables, each.table, each.connection) }));
  const files = new Set(
    described.flatMap(({ each, table }) => [each, ...(table?.columns ?? [])].map(({ file }) => file)),
  );
  const gaps = [...models.gaps, ...tables.gaps].filter(({ file, reason, within }) =>
    within
      ? described.some(({ table }) => !table)
      : files.has(file) || found.some(({ table }) => file.includes(table) || reason.includes(table)),
  );
  const lines = described.flatMap(({ each, table }) => describe(each, table));
  if (found.length > 1) lines.unshift(`${found.length} models answer to ${name}`);
  return {
    answer: { text: [...lines, ...gapLines(gaps)].join('\n') },
    tables: found.map(({ table, connection }) => ({ table, connection })),
  };
}

/** By full name, else by the end of it, else by table or file. */
export function findModels(models: Model[], name: string): Model[] {
  const normal = (text: string) =>
    `.${text
      .toLowerCase()
      .replace(/[\\/]+/g, '.')
      .replace(/^\./, '')}`;
  const wanted = normal(name);
  const tests: ((each: Model) => boolean)[] = [
    (each) => normal(each.name) === wanted,
    (each) => normal(each.name).endsWith(wanted),
    (each) => normal(each.table) === wanted || each.file === name,
  ];
  return tests.map((test) => models.filter(test)).find(({ length }) => length > 0) ?? [];
}

/** Two connections may each have a table of this name. */
function findTable(tables: Table[], name: string, connection?: string): Table | undefined {
  const named = tables.filter((table) => table.name === name);
  return named.find((table) => table.connection === connection) ?? named[0];
}

function describe(model: Model, table?: Table): string[] {
  const fields = fieldLines(model, table);
  const traits = [
    `table ${model.table}`,
    model.connection && `connection ${model.connection}`,
    model.softDelete && `soft-deleted by ${model.softDelete}`,
  ];
  return [
    `${model.name} ${at(model)}: ${traits.filter(Boolean).join(', ')}`,
    table ? `fields (${at(table)})` : 'fields (the code does not declare this table; `schema` asks the database)',
    ...fields.map((line) => `  ${line}`),
    ...(model.relations.length > 0 ? ['relations'] : []),
    ...model.relations.map((relation) => `  ${relationLine(relation, model)}`),
    ...(model.assignable ? [`mass-assignable: ${assignableText(model.assignable)}`] : []),
  ];
}

function fieldLines({ fields = [], casts = {} }: Model, table?: Table): string[] {
  const types = new Map<string, string | undefined>();
  for (const column of table?.columns ?? []) {
    const field = fields.find((each) => each.column === column.name && each.name !== column.name);
    const text = columnText(column, table?.indexes ?? []);
    types.set(field?.name ?? column.name, field ? `(${column.name}) ${text}` : text);
  }
  for (const { name, type } of fields) if (!types.has(name)) types.set(name, type);
  const castOf = new Map(Object.entries(casts));
  return [...new Set([...types.keys(), ...castOf.keys()])].map((name) =>
    [name, types.get(name), castOf.has(name) && `cast ${castOf.get(name)}`].filter(Boolean).join(' '),
  );
}

function columnText(column: Column, indexes: Table['indexes']): string {
  const own = indexes.filter(({ columns }) => columns.length === 1 && columns[0] === column.name);
  return [
    column.declaredType,
    own.some(({ primary }) => primary) ? 'primary' : own.some(({ unique }) => unique) && 'unique',
    column.nullable && 'null',
    column.default !== undefined && `default ${column.default || "''"}`,
    column.references && `→ ${column.references.table}`,
  ]
    .filter(Boolean)
    .join(' ');
}

const relationLine = (relation: Relation, owner: Model): string =>
  [
    relation.name,
    relation.kind,
    relation.model && shortName(relation.model),
    relation.foreignKey && `by ${relation.foreignKey}`,
    relation.through && `through ${relation.through}`,
    relation.file === owner.file ? `:${relation.line}` : at(relation),
  ]
    .filter(Boolean)
    .join(' ');

function assignableText(assignable: NonNullable<Model['assignable']>): string {
  if ('only' in assignable) return assignable.only.join(', ') || 'nothing';
  if (assignable.except.includes('*')) return 'nothing';
  return assignable.except.length > 0 ? `all but ${assignable.except.join(', ')}` : 'every field';
}
