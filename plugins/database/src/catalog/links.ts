import type { Context, Model } from 'webscope/plugin';
import type { Database } from '../database.ts';
import { namesTable } from '../names.ts';
import { columnOf, type LiveColumn, type LiveTable, readForeignKeys } from './catalog.ts';

/** A column whose value names a row of another table. */
export interface Link {
  child: LiveTable;
  column: LiveColumn;
  parent: LiveTable;
  parentColumn: LiveColumn;
}

/** From foreign keys, then the models' relations, then names such as `order_id`. The first to claim a column wins. */
export async function readLinks(context: Context, database: Database): Promise<Link[]> {
  const tables = (await database.tables()).filter(({ isView }) => !isView);
  const byName = new Map(tables.map((table) => [table.name, table]));
  const links = new Map<LiveColumn, Link>();
  const add = (child?: LiveTable, columnName = '', parent?: LiveTable, parentColumnName?: string) => {
    if (!child || !parent) return;
    const column = columnOf(child, columnName);
    const soleKey = parent.key.length === 1 ? parent.key[0] : undefined;
    const parentColumn = parentColumnName ? columnOf(parent, parentColumnName) : soleKey;
    if (column && parentColumn && !links.has(column)) links.set(column, { child, column, parent, parentColumn });
  };

  for (const { table, columns, parent, parentColumns } of await readForeignKeys(database)) {
    if (columns.length === 1) add(byName.get(table), columns[0], byName.get(parent), parentColumns[0]);
  }

  const models = await context.facts('model');
  const tableOf = (model?: Model) => tables.find(({ appName }) => appName === model?.table);
  for (const model of models) {
    for (const { model: otherName, foreignKey, through } of model.relations) {
      const [own, other] = [tableOf(model), tableOf(models.find(({ name }) => name === otherName))];
      if (!foreignKey || through || !own || !other) continue;
      const [child, parent] = columnOf(own, foreignKey) ? [own, other] : [other, own];
      const isClearWhichIsChild = child === parent || !columnOf(parent, foreignKey);
      if (isClearWhichIsChild && canPointAt(child, foreignKey, parent)) add(child, foreignKey, parent);
    }
  }

  for (const child of tables) {
    for (const { name } of child.columns) {
      const subject = /^(.+)(?:_id|Id)$/.exec(name)?.[1];
      const parent = subject && tables.find((table) => table !== child && namesTable(subject, table.appName));
      if (parent && canPointAt(child, name, parent)) add(child, name, parent);
    }
  }
  return [...links.values()];
}

/** A column with a `…_type` beside it points at many tables. */
function canPointAt(child: LiveTable, name: string, parent: LiveTable): boolean {
  const isPolymorphic = name.endsWith('_id') && columnOf(child, name.replace(/_id$/, '_type'));
  return !isPolymorphic && columnOf(child, name)?.kind === parent.key[0]?.kind;
}
