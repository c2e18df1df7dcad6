import type { Cell, Result } from '../engines/session.ts';

export type Row = Map<string, Cell>;

/** An added row has no `before`, a removed one no `after`. */
export interface RowChange {
  before?: Row;
  after?: Row;
}

export const toRow = (columns: string[], cells: Cell[]): Row =>
  new Map(columns.map((name, index) => [name, cells[index] ?? null]));

export const changedColumns = ({ before, after }: RowChange): string[] =>
  [...(after?.keys() ?? [])].filter((name) => before?.get(name) !== after?.get(name));

/** Pairs rows by their `key` columns. With no key, a row is known by all its cells, and twins are counted. */
export function diffRows(before: Result, after: Result, key: string[]): RowChange[] {
  const unpaired = new Map<string, Cell[][]>();
  const identityBefore = identifier(before, key);
  for (const cells of before.rows) {
    const identity = identityBefore(cells);
    const twins = unpaired.get(identity) ?? [];
    twins.push(cells);
    unpaired.set(identity, twins);
  }

  const changes: RowChange[] = [];
  const identityAfter = identifier(after, key);
  for (const cells of after.rows) {
    const earlier = unpaired.get(identityAfter(cells))?.pop();
    if (earlier?.length === cells.length && earlier.every((cell, index) => cell === cells[index])) continue;
    changes.push({ before: earlier && toRow(before.columns, earlier), after: toRow(after.columns, cells) });
  }
  const removed = [...unpaired.values()].flat().map((cells) => ({ before: toRow(before.columns, cells) }));
  return [...changes, ...removed];
}

function identifier({ columns }: Result, key: string[]): (cells: Cell[]) => string {
  const places = key.map((name) => columns.indexOf(name));
  return (cells) => JSON.stringify(key.length > 0 ? places.map((place) => cells[place]) : cells);
}
