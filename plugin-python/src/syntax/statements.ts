// Blocks, and the statements that have one. Each is added to a body before its later clauses, which may be broken.
import { readArguments, readParameters } from './brackets.ts';
import { firstLineOf, fitted, readExpression, readExpressions, TARGET } from './expressions.ts';
import type { Expression, Statement } from './nodes.ts';
import { attempt, skipStatement } from './recovery.ts';
import { assignment, readSimpleStatements } from './simple-statements.ts';
import { readStrings } from './strings.ts';
import { FAULT, type Tokens } from './tokens.ts';

const IN_PATTERN = new Set('name number None True False as ( ) [ ] { } , : . | = + - * **'.split(' '));

/** Adds to `body` the statements that are indented more than `outer`, less those that are broken. */
export function readLines(tokens: Tokens, outer: number, body: Statement[], read = readStatement): void {
  const { nesting } = tokens;
  const before = nesting.enter();
  const { level } = nesting;
  const margin = outer < 0 ? 0 : tokens.indent;
  while (tokens.indent > outer) {
    const { start, indent } = tokens;
    if (indent !== margin) tokens.noteFault();
    try {
      read(tokens, body);
    } catch (error) {
      if (error !== FAULT) throw error;
      nesting.level = level;
      skipStatement(tokens, { start, indent });
    }
  }
  nesting.leave(before);
}

/** From the colon on. A missing colon or an empty block does not cost the statement. */
function readBlock(tokens: Tokens, body: Statement[] = [], read = readStatement): Statement[] {
  const { indent, line } = tokens;
  if (tokens.kind === 'newline') tokens.noteFault();
  else tokens.expect(':');
  if (!tokens.take('newline')) readSimpleStatements(tokens, body);
  else if (tokens.indent > indent) readLines(tokens, indent, body, read);
  else tokens.noteFault(line);
  return body;
}

const takeClause = (tokens: Tokens, keyword: string, indent: number): boolean =>
  tokens.indent === indent && tokens.take(keyword);

function readStatement(tokens: Tokens, body: Statement[]): void {
  if (tokens.take('async') && !/^(def|for|with)$/.test(tokens.kind)) tokens.fail();
  const { kind } = tokens;
  if (kind === 'def' || kind === 'class' || kind === '@') body.push(readDefinition(tokens));
  else if (kind === 'if' || kind === 'while') readIf(tokens, body);
  else if (kind === 'for') readFor(tokens, body);
  else if (kind === 'try') readTry(tokens, body);
  else if (kind === 'with') readWith(tokens, body);
  else {
    const subject = kind === 'name' && tokens.word === 'match' && attempt(tokens, readMatchSubject);
    if (subject) {
      body.push({ kind: 'expression', value: subject });
      readBlock(tokens, body, readCase);
    } else readSimpleStatements(tokens, body);
  }
}

function readDefinition(tokens: Tokens): Statement {
  const { indent } = tokens;
  const decorators: Expression[] = [];
  while (tokens.take('@')) {
    decorators.push(readExpression(tokens));
    tokens.expect('newline');
    if (tokens.indent !== indent) tokens.noteFault();
  }
  const isClass = tokens.take('class');
  if (!isClass) {
    tokens.take('async');
    tokens.expect('def');
  }
  const { line } = tokens;
  const name = tokens.name();
  if (tokens.take('[')) readParameters(tokens, ']');
  if (isClass) {
    const args = tokens.take('(') ? readArguments(tokens) : [];
    return { kind: 'class', name, args, decorators: fitted(decorators), body: fitted(readBlock(tokens)), line };
  }
  tokens.expect('(');
  const parameters = readParameters(tokens, ')');
  const returns = tokens.take('->') ? readExpression(tokens) : undefined;
  return {
    kind: 'def',
    name,
    parameters,
    returns,
    decorators: fitted(decorators),
    body: fitted(readBlock(tokens)),
    line,
  };
}

/** Also an `elif`, and a `while`, whose body is taken to run at most once. */
function readIf(tokens: Tokens, body: Statement[]): void {
  const { indent, kind, nesting } = tokens;
  const before = nesting.enter();
  const otherwise: Statement[] = [];
  tokens.next();
  body.push({ kind: 'if', test: readExpression(tokens), body: fitted(readBlock(tokens)), otherwise });
  if (tokens.kind === 'elif' && tokens.indent === indent && kind !== 'while') readIf(tokens, otherwise);
  else if (takeClause(tokens, 'else', indent)) readBlock(tokens, otherwise);
  nesting.leave(before);
}

function readFor(tokens: Tokens, body: Statement[]): void {
  const { indent } = tokens;
  tokens.next();
  const target = readExpressions(tokens, TARGET);
  tokens.expect('in');
  body.push({ kind: 'for', target, source: readExpressions(tokens), body: fitted(readBlock(tokens)) });
  if (takeClause(tokens, 'else', indent)) readBlock(tokens, body);
}

function readTry(tokens: Tokens, body: Statement[]): void {
  const { indent } = tokens;
  tokens.next();
  const tried = readBlock(tokens);
  const handlers: Statement[] = [];
  body.push({ kind: 'try', body: tried, handlers });
  if (tokens.indent !== indent || (tokens.kind !== 'except' && tokens.kind !== 'finally')) tokens.noteFault();
  while (takeClause(tokens, 'except', indent)) {
    // The star of `except*` is read as a spread.
    if (tokens.kind !== ':') readExpressions(tokens);
    if (tokens.take('as')) tokens.name();
    readBlock(tokens, handlers);
  }
  if (takeClause(tokens, 'else', indent)) readBlock(tokens, tried);
  if (takeClause(tokens, 'finally', indent)) readBlock(tokens, body);
}

function readWith(tokens: Tokens, body: Statement[]): void {
  tokens.next();
  const items = (tokens.kind === '(' && attempt(tokens, readBracketedWithItems)) || readWithItems(tokens);
  for (const item of items) body.push(item);
  readBlock(tokens, body);
}

/** Fails where the bracket belongs to the first item, as in `with (a or b).open() as c`. */
function readBracketedWithItems(tokens: Tokens): Statement[] {
  tokens.next();
  const items = readWithItems(tokens);
  tokens.expect(')');
  return tokens.kind === ':' ? items : tokens.fail();
}

function readWithItems(tokens: Tokens): Statement[] {
  const items: Statement[] = [];
  do {
    const value = readExpression(tokens);
    items.push(
      tokens.take('as')
        ? assignment([readExpression(tokens)], value, firstLineOf(value))
        : { kind: 'expression', value },
    );
  } while (tokens.take(',') && tokens.kind !== ')');
  return items;
}

/** Fails where `match` is a name, as in `match[0]: int = 1`. */
function readMatchSubject(tokens: Tokens): Expression {
  tokens.next();
  const subject = readExpressions(tokens);
  const { start, line } = tokens;
  tokens.expect(':');
  if (tokens.kind !== 'newline') tokens.fail();
  tokens.restartAfter('name', start, line);
  return subject;
}

/** A pattern runs no code, so it is passed over. */
function readCase(tokens: Tokens, body: Statement[]): void {
  const { line } = tokens;
  if (tokens.name() !== 'case') tokens.fail();
  do {
    if (tokens.kind === 'quote') readStrings(tokens);
    else if (IN_PATTERN.has(tokens.kind)) tokens.next();
    else tokens.fail();
  } while (tokens.openBrackets !== 0 || (tokens.kind !== ':' && tokens.kind !== 'if'));
  const parts = tokens.take('if') ? [readExpression(tokens)] : [];
  body.push({ kind: 'if', test: { kind: 'other', parts, line }, body: readBlock(tokens), otherwise: [] });
}
