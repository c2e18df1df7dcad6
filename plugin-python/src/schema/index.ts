import type { Model, Table } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { addDjangoModels } from '../django/models.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { locationOf } from '../resolve/values.ts';
import type { Entity, Schema } from './entity.ts';
import { addHistoryTables } from './history.ts';
import { addSqlAlchemyModels } from './sqlalchemy.ts';

export async function loadSchema(context: PythonContext): Promise<Schema> {
  const resolver = await context.cached(loadProgram);
  const first = { name: new Map(), label: new Map(), table: new Map() };
  const schema: Schema = { entities: [], bySource: new Map(), first, gaps: [...resolver.sources.gaps] };
  addDjangoModels(resolver, schema);
  addSqlAlchemyModels(resolver, schema);
  addHistoryTables(resolver, schema);
  return schema;
}

export const isModel = ({ source }: Entity): boolean => source?.kind === 'class';

export async function modelFacts(context: PythonContext) {
  const { entities, gaps } = await context.cached(loadSchema);
  const facts = entities.filter(isModel).map(
    (entity): Model => ({
      ...locationOf(entity),
      name: entity.name,
      table: entity.table,
      fields: [...entity.fields.values()].map(({ name, column, kind }) => ({ name, column: column.name, type: kind })),
      relations: [...entity.links.values()].map(
        ({ target, many, queryName, cascades, isThroughUnknown, ...relation }) => ({
          ...relation,
          model: target?.name,
        }),
      ),
    }),
  );
  return { facts, gaps };
}

export async function tableFacts(context: PythonContext) {
  const { entities, gaps } = await context.cached(loadSchema);
  const tables = new Map<string, Table>();
  for (const entity of entities) {
    const table = tables.get(entity.table) ?? { ...locationOf(entity), name: entity.table, columns: [], indexes: [] };
    // Subclasses in one table each add their columns to it.
    const own = [...entity.fields.values()].filter((field) => field.table === entity.table).map(({ column }) => column);
    table.columns = distinct([...table.columns, ...own], ({ name }) => name);
    table.indexes = [...new Set([...table.indexes, ...entity.indexes])];
    tables.set(entity.table, table);
  }
  return { facts: [...tables.values()], gaps };
}
