// Finds secrets in rows of data, by the heading of their column or by the key beside them.
import { isKeyColumn, isSecretName, isValueColumn, maybeSecretName } from './names.ts';
import type { Span } from './shapes.ts';
import { isKeyOfSecret, isRecord, secretsAmongUnnamed } from './unnamed.ts';
import { looksGenerated } from './values.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** A title, a comment or Excel's `sep=;` may stand above the headings. */
const MOST_ABOVE_HEADINGS = 20;
const COPY = /^COPY [^\n(]{1,200}\(([^\n()]{1,20000})\) FROM stdin;\r?\n/gim;

export const mayHoldSecrets = (column: string): boolean =>
  isSecretName(column) || maybeSecretName(column) || isValueColumn(column);

/** Tells which cells of a row are secrets. `columns` is empty where they are not known. */
export function secretCellsUnder(columns: string[], ofAccounts = false): (cells: string[]) => boolean[] {
  if (columns.length === 0) return (cells) => secretsAmongUnnamed(cells, ofAccounts);
  const kinds = columns.map((name) => ({
    isSecret: isSecretName(name),
    mayBeSecret: maybeSecretName(name),
    isKey: isKeyColumn(name),
    isValue: isValueColumn(name),
  }));
  return (cells) =>
    cells.map((cell, place) => {
      const kind = kinds[place];
      if (!kind) return false;
      if (kind.isSecret || (kind.mayBeSecret && looksGenerated(cell))) return true;
      return kind.isValue && cells.some((key, other) => kinds[other]?.isKey && isKeyOfSecret(key, cell));
    });
}

/** One span for each line, so that a file keeps its line numbers. */
export const byLine = (text: string, [start, end]: Span): Span[] =>
  [...text.slice(start, end).matchAll(/[^\r\n]+/g)].map(({ 0: line, index }) => [
    start + index,
    start + index + line.length,
  ]);

/** In a CSV or TSV file. The separator is not guessed: each one is tried that gives the table a secret's heading. */
export function secretsInTable(saved: string, ofAccounts: boolean): Span[] {
  const text = saved.replace(/\r(?!\n)/g, '\n');
  const readings = SEPARATORS.map((separator) => ({ separator, ...headingsOf(text, separator) }));
  const split = readings.filter(({ columns }) => columns.length > 1);
  // Where the first row is one secret's name, a separator further down is part of a secret.
  const isOneColumn = split.length === 0 || isSecretName(/^[\w" -]*(?=\r?\n)/.exec(text)?.[0] ?? '');
  const whole = isOneColumn ? [{ separator: '\0', ...headingsOf(text, '\0') }] : [];
  const tried = [...split, ...whole];
  const underHeadings = tried
    .filter(({ columns }) => columns.length > 0)
    .flatMap(({ separator, columns, end }) =>
      secretsOfRows(text, columns, rowsOf(text, text.indexOf('\n', end) + 1 || text.length, separator, true)),
    );
  const widest = tried.reduce((one, other) => (other.columns.length > one.columns.length ? other : one));
  if (!isRecord(widest.columns, ofAccounts)) return underHeadings;
  return [...underHeadings, ...secretsOfRows(text, [], rowsOf(text, 0, widest.separator, true), ofAccounts)];
}

/** The first row of several cells that names a secret or is as wide as the next; else the first row. */
function headingsOf(text: string, separator: string): { columns: string[]; end: number } {
  const rows: { columns: string[]; end: number }[] = [];
  for (const row of rowsOf(text, 0, separator, true)) {
    const columns = row.map((cell) => text.slice(...cell));
    if (!columns.some(Boolean) || /^(# |sep=)/.test(columns[0] ?? '')) continue;
    if (rows.push({ columns, end: row.at(-1)?.[1] ?? 0 }) > MOST_ABOVE_HEADINGS) break;
  }
  const headings = rows.find(
    ({ columns }, place) =>
      columns.filter(Boolean).length > 1 &&
      (columns.some(mayHoldSecrets) || columns.length >= (rows[place + 1]?.columns.length ?? 0)),
  );
  return headings ?? rows[0] ?? { columns: [], end: 0 };
}

/** In the `COPY` blocks of a PostgreSQL dump. */
export const secretsInCopies = (text: string): Span[] =>
  [...(/FROM stdin;/i.test(text) ? text.matchAll(COPY) : [])].flatMap(({ 0: found, 1: list = '', index }) => {
    const start = index + found.length;
    const end = text.indexOf('\n\\.', start - 1);
    return secretsOfRows(text, list.split(','), rowsOf(end < 0 ? text : text.slice(0, end), start, '\t', false));
  });

function secretsOfRows(text: string, columns: string[], rows: Iterable<Span[]>, ofAccounts = false): Span[] {
  if (columns.length > 0 && !columns.some(mayHoldSecrets)) return [];
  const secretCells = secretCellsUnder(columns, ofAccounts);
  const spans: Span[] = [];
  for (const row of rows) {
    const cells = row.map((cell) => text.slice(...cell));
    const areSecret = secretCells(cells);
    // A separator inside a bare cell shifts those after it, so a secret may be any of several.
    const shift = columns.length > 0 ? Math.max(0, row.length - columns.length) : 0;
    for (const [place, cell] of row.entries()) {
      const isSecret = areSecret.slice(Math.max(0, place - shift), place + 1).includes(true);
      if (isSecret && !/^(\\N|NULL)$/.test(cells[place] ?? '')) spans.push(...byLine(text, cell));
    }
  }
  return spans;
}

/** Where each cell lies, without its quotes. */
function* rowsOf(text: string, start: number, separator: string, hasQuotes: boolean): Generator<Span[]> {
  let row: Span[] = [];
  for (let from = start; from < text.length || row.length > 0; ) {
    const opening = text[from] === ' ' ? from + 1 : from;
    let closing = hasQuotes && text[opening] === '"' ? text.indexOf('"', opening + 1) : -1;
    while (closing >= 0 && text[closing + 1] === '"') closing = text.indexOf('"', closing + 2);
    let end = Math.max(from, closing);
    while (end < text.length && text[end] !== separator && text[end] !== '\n') end++;
    const last = text[end - 1] === '\r' ? end - 1 : end;
    row.push(closing >= 0 && closing === last - 1 ? [opening + 1, closing] : [from, last]);
    from = end + 1;
    if (text[end] === separator) continue;
    yield row;
    row = [];
  }
}
