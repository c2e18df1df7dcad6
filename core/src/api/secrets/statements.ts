// Finds the values of secret columns in SQL. A query's error fills them in, often with no quotes.
import { isSecretName, wordsOf } from './names.ts';
import { byLine, mayHoldSecrets, secretCellsUnder } from './rows.ts';
import type { Span } from './shapes.ts';
import { isAboutAccounts } from './unnamed.ts';
import { isNotation } from './values.ts';

/** Each pattern below needs one of these. Most texts have none, and one pass is cheaper than all. */
const MAY_HOLD_ONE = /into\s|SQL: |update \S{1,200} set |Key \(|Duplicate entry|Failing row/i;
const INSERT =
  /\binto\s{1,40}([^\s(]{1,200})\s{0,40}(?:\(([^()]{1,4000})\)\s{0,40})?(?:overriding \w+ value )?values?\s{0,40}\(/gi;
const CREATE = /\bcreate table (?:if not exists )?([^\s(]{1,200})\s{0,40}\(/gi;
const NO_COLUMN = /^(constraint|primary|foreign|unique|check|fulltext|spatial)\b|^(key|index)\b[^(]*\(\D/i;
const NEXT_ROW = /\s{0,40}\)\s{0,40},(?:\s{0,40}--[^\n]{0,200}\n){0,5}\s{0,40}\(/y;
/** With escapes as in MySQL, or without. Runs of plain text are one step, so an article's length does not count. */
const inQuotes = (quote: string, escapes = ''): string =>
  `${quote}[^${quote}${escapes}]*(?:(?:${escapes && `${escapes}.|`}${quote}${quote})[^${quote}${escapes}]*){0,20000}${quote}`;
const QUOTED = new RegExp(
  String.raw`(?:[EN]|_\w{1,10} ?)?(?:${inQuotes("'", '\\\\')}|${inQuotes("'")}|${inQuotes('"', '\\\\')})(?=(?:::\w{1,20})?\s{0,40}[,)])`,
  'y',
);
const ROW_END = /\)(?=[)"'`\]]|[ \t]{0,40}(?:$|[,;]|--|on\b|returning\b|as\b))/imy;
const LONGEST_VALUE = 20_000;
const MOST_VALUES = 2000;
const IS_FILLED_IN = /\bSQL: /;

const FILLED_IN = /(?:\bSQL: |\bupdate [^\s(]{1,200} set )[^\n]{1,20000}/gi;
const COMPARISON =
  /\b(\w{1,100})\\?["`\]]? (?:=|like) (.{1,2000}?)(?=, \S{1,200} = | (?:where|and|or|limit|order by|returning) |\)(?: at | \{| \[|$)|;?$)/gi;
/** The database's own account, and SQLAlchemy's. The first group says which columns the second may hold. */
const REPORTS = [
  /\bKey \(([^()\n]{1,200})\)=\((?<values>[^\n]{1,2000}?)\) (?:already|is) /dg,
  /\bDuplicate entry '(?=[^\n]{1,400}?' for key '([\w.]{1,200})')(?<values>[^\n]{1,400}?)' for key/dg,
  /\[SQL: ([^[\]]{1,4000})\]\s\[parameters: (?<values>[^\n]{1,20000})\]/dg,
];
const FAILING_ROW = /Failing row contains \(((?:(?!\)\.)[^\n]){1,20000})/g;

/** A bound parameter, or a call that makes the value, such as `gen_random_uuid()`. */
const isParameter = (value: string): boolean =>
  /^(\?|[$:@]\w+|%s|%\(\w+\)s|null|default|''|\w+\((\d*|\w+\(\d*\))\))$/i.test(value);

/** In a dump or a log all is data but a template's slot. In code, the quotes may also hold a variable. */
const isData = (quoted: string, isFilledIn: boolean): boolean =>
  isFilledIn ? !/^(\$?\{.*\}|%s|\?|•+)$/.test(quoted) : !isNotation(quoted) && !/^["$]/.test(quoted);

const tableName = (written: string): string => written.replace(/^.*\.|\W/g, '').toLowerCase();

/** The columns of the tables that a dump creates, since its inserts often name none. */
function createdTables(text: string): Map<string, string[]> {
  const tables = new Map<string, string[]>();
  const statements = [...text.matchAll(CREATE)];
  for (const [place, { 0: found, 1: table = '', index }] of statements.entries()) {
    const parts = [''];
    const body = text.slice(
      index + found.length,
      Math.min(index + LONGEST_VALUE, statements[place + 1]?.index ?? text.length),
    );
    let depth = 0;
    for (const [piece] of body.matchAll(/'[^']*'|--.*|\w+|./gs)) {
      if (piece === '(') depth++;
      if (piece === ')' && --depth < 0) break;
      if (piece === ',' && depth === 0) parts.push('');
      else if (!piece.startsWith('--')) parts[parts.length - 1] += piece;
    }
    const columns = parts.map((part) => part.trim()).filter((part) => !NO_COLUMN.test(part));
    tables.set(
      tableName(table),
      columns.map((part) => /^(["`[]).*?["`\]]|^\S*/.exec(part)?.[0] ?? ''),
    );
  }
  return tables;
}

/** In `code`, a bare word is a variable, unless the statement is quoted from an error. */
export function secretsInStatements(text: string, isCode: boolean): Span[] {
  if (!MAY_HOLD_ONE.test(text)) return [];
  const spans: Span[] = [];
  const add = ([start, end]: Span, isFilledIn: boolean) => {
    const value = text.slice(start, end);
    if (value === '' || isParameter(value)) return;
    const quoted = /^'(.*)'$/s.exec(value)?.[1];
    if (quoted === undefined) {
      if (isFilledIn && !value.includes('\n')) spans.push([start, end]);
    } else if (isData(quoted, isFilledIn)) spans.push(...byLine(text, [start + 1, end - 1]));
  };

  let readTo = 0;
  let created: Map<string, string[]> | undefined;
  for (const { 0: found, 1: table = '', 2: list, index } of text.matchAll(INSERT)) {
    if (index < readTo) continue;
    created ??= createdTables(text);
    const columns = list?.split(',') ?? created.get(tableName(table)) ?? [];
    if (columns.length > 0 && !columns.some(mayHoldSecrets)) continue;
    const secretCells = secretCellsUnder(columns, isAboutAccounts(tableName(table)));
    const isFilledIn = !isCode || IS_FILLED_IN.test(text.slice(Math.max(0, index - 30), index));
    for (let start = index + found.length; start > 0; start = NEXT_ROW.test(text) ? NEXT_ROW.lastIndex : 0) {
      const values = valuesOfRow(text, start, columns.length);
      const areSecret = secretCells(values.map((value) => text.slice(...value).replace(/^[EN]?['"]|['"]$/g, '')));
      // A comma inside a bare value shifts those after it, so a secret may be any of several.
      const shift = columns.length > 0 ? Math.max(0, values.length - columns.length) : 0;
      for (const [place, value] of values.entries())
        if (areSecret.slice(Math.max(0, place - shift), place + 1).includes(true)) add(value, isFilledIn);
      readTo = values.at(-1)?.[1] ?? start;
      NEXT_ROW.lastIndex = readTo;
    }
  }
  for (const { 0: statement, index } of text.matchAll(FILLED_IN)) {
    for (const { 0: found, 1: column = '', 2: value = '', index: offset } of statement.matchAll(COMPARISON)) {
      const end = index + offset + found.length;
      if (isSecretName(column)) add([end - value.length, end], !isCode || IS_FILLED_IN.test(statement));
    }
  }
  for (const { 1: columns = '', indices } of REPORTS.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const values = indices?.groups?.values;
    const words = wordsOf(columns).split('_').concat(columns.split(/\W+/));
    if (values && words.some((word) => isSecretName(word.replace(/_(unique|key|idx|index)$/i, '')))) spans.push(values);
  }
  // It names no columns, so any of its values may be a secret.
  for (const { 0: found, 1: row = '', index } of text.matchAll(FAILING_ROW))
    spans.push([index + found.length - row.length, index + found.length]);
  return spans;
}

function valuesOfRow(text: string, start: number, columns: number): Span[] {
  const values: Span[] = [];
  for (let from = start; values.length < MOST_VALUES; ) {
    while (/\s/.test(text.charAt(from))) from++;
    QUOTED.lastIndex = from;
    let end = QUOTED.test(text) ? QUOTED.lastIndex : from;
    const limit = Math.min(text.length, end + LONGEST_VALUE);
    for (let depth = 0; end < limit && text[end] !== '\n'; end++) {
      ROW_END.lastIndex = end;
      if (text[end] === '(') depth++;
      else if (text[end] === ')' && depth > 0) depth--;
      else if (depth === 0 && (text[end] === ',' || (values.length + 1 >= columns && ROW_END.test(text)))) break;
    }
    values.push([from, from + text.slice(from, end).trimEnd().length]);
    while (end < limit && /\s/.test(text.charAt(end))) end++;
    if (text[end] !== ',') break;
    from = end + 1;
  }
  return values;
}
