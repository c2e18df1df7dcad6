// Finds secrets in rows of data, by the heading of their column or by the key beside them.
import { isKeyColumn, isSecretName, isValueColumn, maybeSecretName } from './names.ts';
import type { Span } from './shapes.ts';
import { looksGenerated } from './values.ts';

/** What is said before a table's headings: a comment, or Excel's `sep=;`. */
const PREAMBLE = /^(?:(?:# [^\n]*|sep=.)?\r?\n){0,100}/;
const COPY = /^COPY [^\n(]{1,200}\(([^\n()]{1,20000})\) FROM stdin;\r?\n/gim;

/** Tells which cells of a row are secrets. Where the columns are not known, a setting's value follows its key. */
export function secretCellsUnder(columns: string[]): (cells: string[]) => boolean[] {
  const kinds = columns.map((name) => ({
    isSecret: isSecretName(name),
    mayBeSecret: maybeSecretName(name),
    isKey: isKeyColumn(name),
    isValue: isValueColumn(name),
  }));
  const hides = (key: string, cell: string) =>
    /^\S+$/.test(key) && (isSecretName(key) || (maybeSecretName(key) && looksGenerated(cell)));
  return (cells) =>
    cells.map((cell, place) => {
      const kind = kinds[place];
      if (!kind) return columns.length === 0 && hides(cells[place - 1] ?? '', cell);
      if (kind.isSecret || (kind.mayBeSecret && looksGenerated(cell))) return true;
      return kind.isValue && cells.some((key, other) => kinds[other]?.isKey && hides(key, cell));
    });
}

/** One span for each line, so that a file keeps its line numbers. */
export const byLine = (text: string, [start, end]: Span): Span[] =>
  [...text.slice(start, end).matchAll(/[^\r\n]+/g)].map(({ 0: line, index }) => [
    start + index,
    start + index + line.length,
  ]);

/** In a CSV or TSV file. */
export function secretsInTable(text: string): Span[] {
  const start = PREAMBLE.exec(text)?.[0].length ?? 0;
  const heading =
    text
      .slice(start, start + 20_000)
      .split('\n', 1)[0]
      ?.replace(/"[^"]*"/g, '') ?? '';
  const [separator = ','] = [',', ';', '\t', '|'].sort((a, b) => heading.split(b).length - heading.split(a).length);
  const rows = rowsOf(text, start, separator, true);
  const columns = (rows.next().value ?? []).map((cell: Span) => text.slice(...cell));
  return secretsOfRows(text, columns, rows);
}

/** In the `COPY` blocks of a PostgreSQL dump. */
export const secretsInCopies = (text: string): Span[] =>
  [...text.matchAll(COPY)].flatMap(({ 0: found, 1: list = '', index }) => {
    const start = index + found.length;
    const end = text.indexOf('\n\\.', start - 1);
    return secretsOfRows(text, list.split(','), rowsOf(end < 0 ? text : text.slice(0, end), start, '\t', false));
  });

function secretsOfRows(text: string, columns: string[], rows: Iterable<Span[]>): Span[] {
  if (!columns.some((name) => isSecretName(name) || maybeSecretName(name) || isValueColumn(name))) return [];
  const secretCells = secretCellsUnder(columns);
  const spans: Span[] = [];
  for (const row of rows) {
    const cells = row.map((cell) => text.slice(...cell));
    const areSecret = secretCells(cells);
    // A separator inside a bare cell shifts those after it, so a secret may be any of several.
    const shift = Math.max(0, row.length - columns.length);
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
