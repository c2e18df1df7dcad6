import type { Connection } from 'webscope/plugin';

export interface Token {
  /** A `name` is quoted, so it is never a keyword. MySQL runs what stands in a `hiddenCode` comment. */
  kind: 'word' | 'name' | 'string' | 'hiddenCode' | 'mark';
  /** In lower case; a name without its quotes. */
  text: string;
}

type Lexicon = [Token['kind'] | 'skip', RegExp][];

const WORD: Lexicon[number] = ['word', /[a-z_\u0080-\uffff][\w$\u0080-\uffff]*/iy];
const BLOCK_COMMENT: Lexicon[number] = ['skip', /\/\*[\s\S]*?(?:\*\/|$)/y];
const PLAIN_STRING: Lexicon[number] = ['string', /'[^']*'?/y];

// A doubled quote reads as two tokens side by side, which ends in the same place.
const LEXICONS: Record<Connection['engine'], Lexicon> = {
  postgres: [
    ['skip', /[ \t-\r]+|--[^\n\r]*/y],
    ['string', /e'(?:[^'\\]|\\[\s\S]|'')*'?/iy],
    ['string', /(\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$)[\s\S]*?(?:\1|$)/iy],
    PLAIN_STRING,
    ['name', /"[^"]*"?/y],
    WORD,
  ],
  mysql: [
    ['skip', /[ \t-\r]+|(?:#|--(?=[ \t-\r]|$))[^\n]*/y],
    ['hiddenCode', /\/\*M?!/y],
    BLOCK_COMMENT,
    ['string', /'(?:[^'\\]|\\[\s\S])*'?|"(?:[^"\\]|\\[\s\S])*"?/y],
    ['name', /`[^`]*`?/y],
    WORD,
  ],
  sqlite: [
    ['skip', /[ \t-\r]+|--[^\n]*/y],
    BLOCK_COMMENT,
    PLAIN_STRING,
    ['name', /"[^"]*"?|`[^`]*`?|\[[^\]]*\]?/y],
    WORD,
  ],
};

/** Splits SQL as its engine does, comments aside. */
export function tokenize(statement: string, engine: Connection['engine']): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  while (position < statement.length) {
    if (engine === 'postgres' && statement.startsWith('/*', position)) {
      position = endOfNestedComment(statement, position);
      continue;
    }
    const [kind, text] = tokenAt(statement, position, LEXICONS[engine]);
    position += text.length;
    if (kind !== 'skip') tokens.push({ kind, text: (kind === 'name' ? text.slice(1, -1) : text).toLowerCase() });
  }
  return tokens;
}

function tokenAt(statement: string, position: number, lexicon: Lexicon): [Lexicon[number][0], string] {
  for (const [kind, pattern] of lexicon) {
    pattern.lastIndex = position;
    const match = pattern.exec(statement);
    if (match) return [kind, match[0]];
  }
  return ['mark', statement.charAt(position)];
}

function endOfNestedComment(statement: string, start: number): number {
  let depth = 0;
  for (const mark of statement.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
  return statement.length;
}
