// Finds the values of secret columns in SQL. A query's error fills them in, often with no quotes.
import { isSecretName, wordsOf } from './names.ts';
import type { Span } from './shapes.ts';
import { isNotation } from './values.ts';

const INSERT = /\binto [^\s(]{1,200} ?\(([^()]{1,4000})\)\s{0,40}values\s{0,40}\(/gi;
const NEXT_ROW = /\),\s{0,40}\(/y;
const QUOTED = /'(?:[^'\\]|\\.|''){0,20000}'(?=\s{0,40}[,)])/y;
const ROW_END = /\)(?=[,;)"\]]|[ \t]{0,40}(?:$|on\b|returning\b|as\b))/imy;
const LONGEST_VALUE = 20_000;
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
const FAILING_ROW = /(?<=\bFailing row contains \()(?:(?!\)\.)[^\n]){1,20000}/g;

/** A bound parameter, or a call that makes the value, such as `gen_random_uuid()`. */
const isParameter = (value: string): boolean =>
  /^(\?|[$:@]\w+|%s|%\(\w+\)s|null|default|''|\w+\((\d*|\w+\(\d*\))\))$/i.test(value);

/** In `code`, a bare word is a variable, unless the statement is quoted from an error. */
export function secretsInStatements(text: string, isCode: boolean): Span[] {
  const spans: Span[] = [];
  const add = ([start, end]: Span, isFilledIn: boolean) => {
    const value = text.slice(start, end);
    if (value === '' || isParameter(value)) return;
    const quoted = /^'([^\n]*)'$/.exec(value)?.[1];
    if (quoted === undefined) {
      if (isFilledIn && !value.includes('\n')) spans.push([start, end]);
    } else if (!isNotation(quoted) && (isFilledIn || !/^["$]/.test(quoted))) spans.push([start + 1, end - 1]);
  };

  let readTo = 0;
  for (const { 0: found, 1: list = '', index } of text.matchAll(INSERT)) {
    const areSecret = list.split(',').map(isSecretName);
    if (index < readTo || !areSecret.includes(true)) continue;
    const isFilledIn = !isCode || IS_FILLED_IN.test(text.slice(Math.max(0, index - 30), index));
    for (let start = index + found.length; start > 0; start = NEXT_ROW.test(text) ? NEXT_ROW.lastIndex : 0) {
      const values = valuesOfRow(text, start, areSecret.length);
      // A comma inside a bare value shifts those after it, so a secret may be any of several.
      const shift = Math.max(0, values.length - areSecret.length);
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
  for (const { 0: row, index } of text.matchAll(FAILING_ROW)) spans.push([index, index + row.length]);
  return spans;
}

function valuesOfRow(text: string, start: number, columns: number): Span[] {
  const values: Span[] = [];
  const limit = Math.min(text.length, start + LONGEST_VALUE);
  for (let from = start; from < limit; ) {
    while (/\s/.test(text.charAt(from))) from++;
    QUOTED.lastIndex = from;
    let end = QUOTED.test(text) ? QUOTED.lastIndex : from;
    for (let depth = 0; end < limit && text[end] !== '\n'; end++) {
      ROW_END.lastIndex = end;
      if (text[end] === '(') depth++;
      else if (text[end] === ')' && depth > 0) depth--;
      else if (depth === 0 && (text[end] === ',' || (values.length + 1 >= columns && ROW_END.test(text)))) break;
    }
    values.push([from, end]);
    if (text[end] !== ',') break;
    from = end + 1;
  }
  return values;
}
