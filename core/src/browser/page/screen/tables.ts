import { isRendered, isShown } from '../looks.ts';
import { textOf } from '../text.ts';
import { all, closest, lineage, memo, parentOf } from '../tree.ts';

const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
export const ROW = 'tr, [role=row]';

/** Rows far down a long table. Only their raw text is looked at, until something is sought in them. */
export const farRows = (): Element[] => all('tbody > tr:nth-child(n + 101)');

export interface Grid {
  element: Element;
  header: Element[];
  rows: Element[];
}

export const cellsOf = (row: Element): Element[] => {
  const cells = [...row.children].filter((child) => child.matches(CELL));
  return (cells.length > 0 ? cells : all(CELL, row)).filter(isRendered);
};

const isHeader = (row: Element) =>
  row.parentElement?.localName === 'thead' || row.querySelector('td, [role=cell], [role=gridcell]') === null;

const rowsOf = (table: Element) =>
  table instanceof HTMLTableElement ? [...table.rows] : all(ROW, table).filter((row) => closest(row, TABLE) === table);

/** A table whose head stays put while it scrolls is often two tables, the first holding only the head. */
const headerOf = memo((table: Element): Element[] => {
  const own = rowsOf(table).find(isHeader);
  if (own) return cellsOf(own);
  for (const ancestor of lineage(table).slice(1, 6)) {
    const tables = all(TABLE, ancestor);
    const before = tables[tables.indexOf(table) - 1];
    if (before) return rowsOf(before).every(isHeader) ? headerOf(before) : [];
  }
  return [];
});

/** The tables of data. Those that only lay out a form have no header. */
export function gridsIn(root: Element): Grid[] {
  const grids = all(TABLE, root)
    .filter((table) => isShown(table) && !table.matches('[role=presentation]'))
    .map((element) => ({ element, header: headerOf(element), rows: rowsOf(element).filter(isDataRow) }))
    .filter(
      ({ element, header }) =>
        header.length > 0 || !element.querySelector('input:not([type=checkbox], [type=hidden]), select, textarea'),
    );
  return grids.filter(
    ({ header, rows }, index) => rows.length > 0 || !header[0] || grids[index + 1]?.header[0] !== header[0],
  );
}

/** Spacers, and a lone wide cell that says "no data", are not records. */
function isDataRow(row: Element): boolean {
  if (isHeader(row) || row.ariaHidden === 'true' || row.parentElement?.localName === 'tfoot' || !isRendered(row))
    return false;
  return row.childElementCount > 1 || !row.firstElementChild?.matches('[colspan]:not([colspan="1"])');
}

/** The heading of the column that holds this element. */
export function columnOf(element: Element): string | undefined {
  const cell = closest(element, CELL);
  const row = cell && parentOf(cell);
  const table = row && closest(row, TABLE);
  if (!table || isHeader(row)) return undefined;
  const heading = headerOf(table)[cellsOf(row).indexOf(cell)];
  return (heading && textOf(heading)) || undefined;
}
