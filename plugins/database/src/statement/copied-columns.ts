// A trigger or a function may store a secret under another name: `INSERT INTO audit (before) VALUES (OLD.api_token)`.
import { isSecretName } from 'webscope/plugin';
import { bareName, type LiveTable } from '../catalog/catalog.ts';
import type { Routine } from '../catalog/routines.ts';
import { isSecretColumn } from '../show/secrets.ts';
import { Lineage } from './lineage.ts';
import type { Token } from './tokens.ts';

type Copy = [target: string, expression: Token[]];

const BEFORE_A_TARGET = /^(set|,|begin|then|else|loop|declare)$/;
const word = (text: string): Token => ({ kind: 'word', text });

/** Marks the text columns that a routine fills from a secret. */
export function markCopiedSecrets(tables: LiveTable[], routines: Routine[]): void {
  let hasMarked = false;
  for (const { body, table: own } of routines) {
    const namedIn = (tokens: Token[]) => {
      const words = new Set(tokens.map(({ text }) => text));
      return tables.filter((table) => bareName(table) === own || words.has(bareName(table)));
    };
    const secretColumns = namedIn(body).flatMap((table) => table.columns.filter((one) => isSecretColumn(table, one)));
    const followed = new Set(secretColumns.map(({ name }) => name.toLowerCase()));
    const isColumn = (name: string) => followed.has(name) || isSecretName(name);
    for (const statement of splitAt(body, /^;$/)) {
      const inserted = insertedBy(statement, tables);
      for (const [target, expression] of inserted?.copies ?? assignedBy(statement)) {
        // JSON keeps each value beside its name, and is masked by that.
        if (/json/.test(expression[0]?.text ?? '') && /object|^(row_)?to_/.test(expression[0]?.text ?? '')) continue;
        const query = [word('select'), ...expression, word('as'), word('made')];
        if (!new Lineage(query, { isColumn, tables: [] }).reaches(['made'])[0]) continue;
        if (!inserted) followed.add(target);
        for (const column of (inserted ? [inserted.table] : namedIn(statement)).flatMap(({ columns }) => columns)) {
          if (column.name.toLowerCase() !== target || column.holdsSecret || !/text|binary/.test(column.kind)) continue;
          column.holdsSecret = hasMarked = true;
        }
      }
    }
  }
  // Another routine may copy the copy.
  if (hasMarked) markCopiedSecrets(tables, routines);
}

/** At the marks and words that stand outside brackets. It ends at a bracket that it did not see opened. */
function splitAt(tokens: Token[], separator: RegExp): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    const sign = token.kind === 'mark' || token.kind === 'word' ? token.text : '';
    if (sign === '(') depth++;
    if (sign === ')' && --depth < 0) break;
    if (depth === 0 && separator.test(sign)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

const listAt = (tokens: Token[], start: number): Token[][] =>
  splitAt(splitAt(tokens.slice(start), /^(from|where|into)$/)[0] ?? [], /^,$/);

function insertedBy(statement: Token[], tables: LiveTable[]): { table: LiveTable; copies: Copy[] } | undefined {
  const texts = statement.map(({ text }) => text);
  const into = texts.findIndex(
    (text, index) => text === 'into' && /^(insert|ignore|replace)$/.test(texts[index - 1] ?? ''),
  );
  const nameAt = texts[into + 2] === '.' ? into + 3 : into + 1;
  const table = into < 0 ? undefined : tables.find((one) => bareName(one) === texts[nameAt]);
  const source = texts.findIndex((text, index) => index > nameAt && /^(values|select)$/.test(text));
  if (!table || source < 0) return undefined;
  const targets =
    texts[nameAt + 1] === '('
      ? listAt(statement, nameAt + 2).map(([name]) => name?.text ?? '')
      : table.columns.map(({ name }) => name.toLowerCase());
  const values = listAt(statement, source + (texts[source] === 'values' ? 2 : 1));
  return { table, copies: values.map((value, place) => [targets[place] ?? '', value]) };
}

/** `SET a = …`, `NEW.a := …` and `SELECT … INTO a`, of columns and variables alike. */
function assignedBy(statement: Token[]): Copy[] {
  const texts = statement.map(({ text }) => text);
  return texts.flatMap((text, index): Copy[] => {
    if (text === 'into') {
      const values = listAt(statement, texts.indexOf('select') + 1);
      const [names = []] = splitAt(statement.slice(index + 1), /^(from|where)$/);
      return splitAt(names, /^,$/).map((name, place) => [name.at(-1)?.text ?? '', values[place] ?? []]);
    }
    if (text !== '=') return [];
    const nameAt = texts[index - 1] === ':' ? index - 2 : index - 1;
    const before = texts[texts[nameAt - 1] === '.' ? nameAt - 3 : nameAt - 1] ?? 'begin';
    return BEFORE_A_TARGET.test(before) ? [[texts[nameAt] ?? '', listAt(statement, index + 1)[0] ?? []]] : [];
  });
}
