import { FAULT, type Tokens } from './tokens.ts';

/** A line break, or what may hide one. A string that is never closed takes the rest of its line or of the file. */
const PIECE = /\n|#[^\n]*|\\.|("""|''')(?:\\.|.)*?(?:\1|$)|(["'])(?:\\.|(?!\2)[^\n])*\2?/gs;
const STATEMENT_START = /[ \t\f]*(?![\s#)\]}])/y;

/** Reads a part of one logical line in a way that may turn out wrong. Then the cursor is put back. */
export function attempt<Result>(tokens: Tokens, read: (tokens: Tokens) => Result): Result | undefined {
  const { start, line, nesting } = tokens;
  const { level } = nesting;
  try {
    return read(tokens);
  } catch (error) {
    if (error !== FAULT) throw error;
    nesting.level = level;
    tokens.restartAfter('name', start, line);
    return undefined;
  }
}

/**
 * Notes a syntax error and moves to the next line that is indented no more than the broken statement, whose body is
 * thus left out too. That may be the line of the fault, as after an unclosed bracket, but no earlier one: no text is
 * read over and over.
 */
export function skipStatement(tokens: Tokens, { start, indent }: { start: number; indent: number }): void {
  const { text, lineStart, firstLine } = tokens;
  const earliest = Math.max(start + 1, text.lastIndexOf('\n', tokens.furthestFault - 1) + 1);
  let at = lineStart;
  while (at < text.length - 1 && (at < earliest || !startsStatement(text, at, indent))) at = nextLine(text, at);
  tokens.noteFault(at <= tokens.start ? firstLine : tokens.line);
  tokens.restartAfter('newline', at, firstLine + text.slice(lineStart, at).split('\n').length - 2);
}

function startsStatement(text: string, at: number, mostIndent: number): boolean {
  STATEMENT_START.lastIndex = at;
  const margin = STATEMENT_START.exec(text)?.[0];
  return margin !== undefined && margin.replace(/ {0,7}\t/g, ' '.repeat(8)).length <= mostIndent;
}

function nextLine(text: string, from: number): number {
  PIECE.lastIndex = from;
  for (let piece = PIECE.exec(text); piece; piece = PIECE.exec(text)) if (piece[0] === '\n') return PIECE.lastIndex;
  return text.length - 1;
}
