import type { Column, Model, Rule, Table, ValueType } from 'webscope/plugin';
import { groupBy } from '../lists.ts';

type Cast = NonNullable<Model['castTypes']>[number];

/** What is gone when a column of the first type is cast to the second. */
const LOST: Partial<Record<`${ValueType} ${ValueType}`, string>> = {
  'decimal integer': 'the fraction',
  'float integer': 'the fraction',
  'decimal boolean': 'the number',
  'float boolean': 'the number',
  'datetime date': 'the time',
};

/** The model drops the validated value without a word. */
export function assignmentFault(column: Column, assignable: Model['assignable']): string | false {
  if (!assignable) return false;
  const isListed = (names: string[]) => names.includes(column.name) || names.includes('*');
  const isDropped = 'only' in assignable ? !isListed(assignable.only) : isListed(assignable.except);
  return isDropped && 'validated but not fillable';
}

/** The casts that lose part of what their column holds. Each stands where a rule would. */
export function lossyCasts(models: Model[], tables: Table[]) {
  const byName = groupBy(tables, ({ name }) => name);
  return models.flatMap(({ table, castTypes = [], casts = {} }) =>
    castTypes.flatMap((cast) => {
      const column = byName.get(table)?.[0]?.columns.find(({ name }) => name === cast.column);
      const lost = column && lostBy(cast, column);
      if (!lost) return [];
      const { file, line } = cast;
      const rule: Rule = { file, line, field: cast.column, text: casts[cast.column] ?? cast.type, handlers: [], table };
      // An app often keeps a day in a time stamp's column, and means to.
      return { rule, table, column, faults: [`the cast loses ${lost}`], heuristic: cast.type === 'date' };
    }),
  );
}

function lostBy({ type, scale }: Cast, column: Column): string | undefined {
  if (column.type === 'decimal' && column.scale === 0 && type === 'integer') return undefined;
  const isCoarser = scale !== undefined && column.scale !== undefined && scale < column.scale;
  return isCoarser ? `decimal places (${scale} < ${column.scale})` : LOST[`${column.type} ${type}`];
}
