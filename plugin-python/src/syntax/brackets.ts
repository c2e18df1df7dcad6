// What stands between brackets: collections, comprehensions, arguments, parameters and indexes.
import {
  CONDITION,
  firstLineOf,
  fitted,
  readExpression,
  readExpressions,
  readItemsAfter,
  startsExpression,
  TARGET,
} from './expressions.ts';
import type { Argument, Expression, ExpressionOf, Loop, Parameter } from './nodes.ts';
import type { Tokens } from './tokens.ts';

type Entry = ExpressionOf<'dict'>['entries'][number];

const startsLoop = ({ kind }: Tokens): boolean => kind === 'for' || kind === 'async';

function closed<Node>(tokens: Tokens, node: Node, closer: string): Node {
  tokens.expect(closer);
  return node;
}

export function readParentheses(tokens: Tokens): Expression {
  const { line } = tokens;
  tokens.next();
  return tokens.take(')') ? { kind: 'list', items: [], line } : closed(tokens, readBareItems(tokens), ')');
}

/** A value, a tuple or a generator, without its parentheses. */
export function readBareItems(tokens: Tokens): Expression {
  const first = readExpression(tokens);
  return tokens.kind === ',' || startsLoop(tokens) ? readCollection(tokens, first) : first;
}

export function readList(tokens: Tokens): Expression {
  const { line } = tokens;
  tokens.next();
  if (tokens.take(']')) return { kind: 'list', items: [], line };
  return closed(tokens, readCollection(tokens, readExpression(tokens)), ']');
}

const readCollection = (tokens: Tokens, first: Expression): Expression =>
  startsLoop(tokens) ? readComprehension(tokens, first) : readItemsAfter(tokens, first);

/** A dictionary or a set. */
export function readBraces(tokens: Tokens): Expression {
  const { line: opened } = tokens;
  tokens.next();
  if (tokens.take('}')) return { kind: 'dict', entries: [], line: opened };
  const key = tokens.take('**') ? undefined : readExpression(tokens);
  if (key && tokens.kind !== ':') return closed(tokens, readCollection(tokens, key), '}');
  const first = readEntry(tokens, key);
  const line = firstLineOf(key ?? first.value);
  if (key && startsLoop(tokens)) {
    return closed(tokens, readComprehension(tokens, { kind: 'list', items: [key, first.value], line }), '}');
  }
  const entries = [first];
  while (tokens.take(',') && tokens.kind !== '}') {
    entries.push(readEntry(tokens, tokens.take('**') ? undefined : readExpression(tokens)));
  }
  return closed(tokens, { kind: 'dict', entries: fitted(entries), line }, '}');
}

function readEntry(tokens: Tokens, key: Expression | undefined): Entry {
  const before = tokens.nesting.enter();
  if (key) tokens.expect(':');
  const value = readExpression(tokens);
  tokens.nesting.leave(before);
  return { key, value };
}

function readComprehension(tokens: Tokens, element: Expression): Expression {
  const loops: Loop[] = [];
  const filters: Expression[] = [];
  const before = tokens.nesting.enter();
  while (startsLoop(tokens)) {
    tokens.nesting.wrap();
    tokens.take('async');
    tokens.expect('for');
    const target = closed(tokens, readExpressions(tokens, TARGET), 'in');
    loops.push({ target, source: readExpression(tokens, CONDITION) });
    while (tokens.take('if')) filters.push(readExpression(tokens, CONDITION));
  }
  tokens.nesting.leave(before);
  return { kind: 'comprehension', element, loops: fitted(loops), filters: fitted(filters), line: firstLineOf(element) };
}

/** After the opening bracket, as with an index and parameters. */
export function readArguments(tokens: Tokens): Argument[] {
  const args: Argument[] = [];
  const before = tokens.nesting.enter();
  while (tokens.kind !== ')') {
    let name: string | undefined = readStars(tokens);
    let value = readExpression(tokens);
    const line = firstLineOf(value);
    if (!name && value.kind === 'name' && tokens.take('=')) {
      name = value.name;
      value = readExpression(tokens);
    } else if (startsLoop(tokens)) value = readComprehension(tokens, value);
    args.push({ name, value, line });
    if (!tokens.take(',')) break;
  }
  tokens.nesting.leave(before);
  return closed(tokens, fitted(args), ')');
}

function readStars(tokens: Tokens): Parameter['gathers'] {
  const { kind } = tokens;
  if (kind !== '*' && kind !== '**') return undefined;
  tokens.next();
  return kind;
}

export function readIndex(tokens: Tokens): Expression[] {
  const index = [readSlice(tokens)];
  while (tokens.take(',') && tokens.kind !== ']') index.push(readSlice(tokens));
  return closed(tokens, index, ']');
}

function readSlice(tokens: Tokens): Expression {
  const { line } = tokens;
  const first = tokens.kind === ':' ? undefined : readExpression(tokens);
  if (first && tokens.kind !== ':') return first;
  const parts = first ? [first] : [];
  while (tokens.take(':')) if (startsExpression(tokens)) parts.push(readExpression(tokens));
  return { kind: 'other', parts, line };
}

/** Those of a function, of a lambda (up to its colon) or of a generic type. */
export function readParameters(tokens: Tokens, closer: ')' | ':' | ']'): Parameter[] {
  const parameters: Parameter[] = [];
  const before = tokens.nesting.enter();
  while (tokens.kind !== closer) {
    const gathers = readStars(tokens);
    const isSeparator = gathers ? tokens.kind === ',' : tokens.take('/');
    if (!isSeparator) {
      const { line } = tokens;
      const name = tokens.name();
      const annotation = closer !== ':' && tokens.take(':') ? readExpression(tokens) : undefined;
      const fallback = tokens.take('=') ? readExpression(tokens) : undefined;
      parameters.push({ name, gathers, annotation, fallback, line });
    }
    if (!tokens.take(',')) break;
  }
  tokens.nesting.leave(before);
  return closed(tokens, fitted(parameters), closer);
}
