import type { Rule } from 'webscope/plugin';
import type { LiveColumn, LiveTable } from '../catalog/catalog.ts';
import { fold } from '../names.ts';
import { isEmpty, type SentField, type SentRecord, withoutIndexes } from './sent.ts';
import { holdsValue, isCut, textOf } from './values.ts';
import type { TableRow } from './watch.ts';

export interface Tie {
  field: SentField;
  row: TableRow;
  column: LiveColumn;
}

export interface Ties {
  ties: Tie[];
  untied: SentField[];
  /** Records that no row answers to. */
  homeless: SentRecord[];
}

export interface Clues {
  /** The rules that the handler applies. */
  rules: Rule[];
  expectedTable(record: SentRecord): LiveTable | undefined;
}

/** A shorter value, such as 1 or "yes", turns up in unrelated columns by chance. */
const SHORTEST_TELLING = 4;
const SHORTEST_TELLING_START = 10;

export const ruleFor = (rules: Rule[], { path }: SentField): Rule | undefined =>
  rules.find(({ field }) => field === withoutIndexes(path));

const holds = ({ field, row, column }: Tie) => holdsValue(row.after?.get(column.name) ?? null, field.value, column);
const confirms = (tie: Tie) => !isEmpty(tie.field.value) && !tie.row.table.key.includes(tie.column) && holds(tie);

/** Gives each record the row that is most like it, and each field a column: by rule, by name, then by value. */
export function tieRecords(records: SentRecord[], rows: TableRow[], clues: Clues): Ties {
  const homes = chooseRows(records, rows, clues);
  const spare = rows.filter((row) => ![...homes.values()].includes(row));
  const result: Ties = { ties: [], untied: [], homeless: [] };
  for (const record of records) {
    const home = homes.get(record);
    let left = record.fields;
    const take = (ties: Tie[]) => {
      result.ties.push(...ties);
      left = left.filter((field) => !ties.some((tie) => tie.field === field));
    };
    if (home) take(tiesByName(left, home, clues.rules));
    // One form may fill several tables.
    for (const row of spare) {
      const ties = tiesByName(left, row, clues.rules);
      if (ties.some(confirms)) take(ties);
    }
    for (const field of left) take(tieByValue(field, home ? [home, ...spare] : spare, result.ties));
    left = left.filter(({ value }) => !isEmpty(value) && !isSpreadOverRows(value, spare));
    if (!home && left.length > 0 && !result.ties.some(({ field }) => record.fields.includes(field))) {
      result.homeless.push(record);
    } else result.untied.push(...left);
  }
  return result;
}

function chooseRows(records: SentRecord[], rows: TableRow[], clues: Clues): Map<SentRecord, TableRow> {
  const isOneTable = new Set(rows.map(({ table }) => table)).size === 1;
  const pairs = records.flatMap((record) => {
    const expected = clues.expectedTable(record);
    return rows.flatMap((row) => {
      const ties = tiesByName(record.fields, row, clues.rules);
      const isExpected = expected ? row.table === expected : isOneTable && record.path === '';
      if (!isExpected && !ties.some(confirms)) return [];
      return { record, row, score: ties.length + 2 * ties.filter(holds).length + (isExpected ? 2 : 0) };
    });
  });
  const homes = new Map<SentRecord, TableRow>();
  const taken = new Set<TableRow>();
  for (const { record, row } of pairs.sort((a, b) => b.score - a.score)) {
    if (homes.has(record) || taken.has(row)) continue;
    homes.set(record, row);
    taken.add(row);
  }
  return homes;
}

const columnsByName = new WeakMap<LiveTable, Map<string, LiveColumn>>();

function tiesByName(fields: SentField[], row: TableRow, rules: Rule[]): Tie[] {
  const { table } = row;
  const columns = columnsByName.get(table) ?? new Map(table.columns.map((column) => [fold(column.name), column]));
  columnsByName.set(table, columns);
  return fields.flatMap((field) => {
    const rule = ruleFor(rules, field);
    const name = fold((rule?.table === table.appName && rule.column) || field.name);
    const isKey = /^(\d+|[\da-f-]{36})$/i.test(textOf(field.value));
    const column = columns.get(name) ?? (isKey ? columns.get(`${name}id`) : undefined);
    return column ? { field, row, column } : [];
  });
}

function tieByValue(field: SentField, rows: TableRow[], taken: Tie[]): Tie[] {
  const text = textOf(field.value);
  if (text.length < SHORTEST_TELLING || field.value === null || typeof field.value === 'boolean') return [];
  const free = rows.flatMap((row) =>
    row.table.columns
      .filter((column) => !taken.some((tie) => tie.row === row && tie.column === column))
      .map((column) => ({ field, row, column })),
  );
  const holdsStart = ({ row, column }: Tie) => {
    const cell = row.after?.get(column.name) ?? '';
    return cell.length >= SHORTEST_TELLING_START && cell !== row.before?.get(column.name) && isCut(text, cell);
  };
  const tie = free.find(holds) ?? free.find(holdsStart);
  return tie ? [tie] : [];
}

/** A list of plain values, stored a row each, as a pivot table does. */
function isSpreadOverRows(value: unknown, rows: TableRow[]): boolean {
  if (!Array.isArray(value)) return false;
  return [...new Set(rows.map(({ table }) => table))].some((table) =>
    table.columns.some((column) =>
      value.every((item) => rows.some((row) => row.table === table && row.after?.get(column.name) === textOf(item))),
    ),
  );
}
