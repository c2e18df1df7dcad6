import { readArguments, readBraces, readIndex, readList, readParameters, readParentheses } from './brackets.ts';
import type { Expression, FunctionDefinition } from './nodes.ts';
import { readStrings } from './strings.ts';
import type { Tokens } from './tokens.ts';

/** From the loosest to the tightest. `not` is here for `not in`. */
const OPERATORS = [
  'if :=',
  'or',
  'and',
  '< > == >= <= != <> in is not',
  '|',
  '^',
  '&',
  '<< >>',
  '+ -',
  '* / // % @',
  '**',
  '. ( [',
];
const POWERS = new Map(OPERATORS.flatMap((group, power) => group.split(' ').map((one) => [one, power] as const)));
const powerOf = (operator: string): number => POWERS.get(operator) ?? -1;
const [ANY, COMPARISON, EXPONENT, SUFFIX] = [powerOf('if'), powerOf('in'), powerOf('**'), powerOf('.')];
/** What stops before `if`, and what stops before `in`. */
export const [CONDITION, TARGET] = [powerOf('or'), powerOf('|')];

const OPENINGS = new Set('name number quote ( [ { - + ~ * ... not lambda await yield None True False'.split(' '));

export const startsExpression = (tokens: Tokens): boolean => OPENINGS.has(tokens.kind);

/** An attribute has the line of its name. Any other node has that of its first part, even after a bracket. */
export const firstLineOf = (node: Expression): number =>
  node.kind === 'attribute' ? firstLineOf(node.object) : node.line;

/** An expression whose operators are all at least as tight as `loosest`. */
export function readExpression(tokens: Tokens, loosest = ANY): Expression {
  const { nesting } = tokens;
  const before = nesting.enter();
  let left = readOperand(tokens, loosest);
  for (let power = powerOf(tokens.kind); power >= loosest; power = powerOf(tokens.kind)) {
    nesting.wrap();
    left = power === SUFFIX ? readSuffix(tokens, left) : readOperation(tokens, left, power);
  }
  nesting.leave(before);
  return left;
}

/** One expression, or a tuple with no brackets. */
export function readExpressions(tokens: Tokens, loosest = ANY): Expression {
  const first = readExpression(tokens, loosest);
  if (tokens.kind !== ',') return first;
  const before = tokens.nesting.enter();
  const tuple = readItemsAfter(tokens, first, loosest);
  tokens.nesting.leave(before);
  return tuple;
}

export function readItemsAfter(tokens: Tokens, first: Expression, loosest = ANY): Expression {
  const items = [first];
  while (tokens.take(',') && startsExpression(tokens)) items.push(readExpression(tokens, loosest));
  return { kind: 'list', items: fitted(items), line: firstLineOf(first) };
}

/** An array that has grown holds room for 16 more items, and trees are kept. */
export const fitted = <Item>(items: Item[]): Item[] => items.slice();

function readOperand(tokens: Tokens, loosest: number): Expression {
  const { kind, word, line } = tokens;
  switch (kind) {
    case 'name':
      tokens.next();
      return { kind: 'name', name: word, line };
    case 'quote':
      return readStrings(tokens);
    case '(':
      return readParentheses(tokens);
    case '[':
      return readList(tokens);
    case '{':
      return readBraces(tokens);
    case 'number':
      tokens.next();
      return { kind: 'literal', value: Number(word.replaceAll('_', '')), line };
    case 'None':
    case 'True':
    case 'False':
      tokens.next();
      return { kind: 'literal', value: kind === 'None' ? null : kind === 'True', line };
    default:
      return readPrefixed(tokens, loosest);
  }
}

function readPrefixed(tokens: Tokens, loosest: number): Expression {
  const { kind, line } = tokens;
  if (!startsExpression(tokens)) tokens.fail();
  tokens.next();
  switch (kind) {
    case '...':
      return { kind: 'other', parts: [], line };
    case 'await':
      return readExpression(tokens, SUFFIX);
    case 'yield': {
      const parts = tokens.take('from') || startsExpression(tokens) ? [readExpressions(tokens)] : [];
      return { kind: 'other', parts, yields: true, line: parts[0] ? firstLineOf(parts[0]) : line };
    }
    case 'lambda': {
      const parameters = readParameters(tokens, ':');
      const body = [{ kind: 'return' as const, value: readExpression(tokens, loosest) }];
      const definition: FunctionDefinition = {
        kind: 'def',
        name: 'lambda',
        parameters,
        returns: undefined,
        decorators: [],
        body,
        line,
      };
      return { kind: 'lambda', definition, line };
    }
    case '*': {
      const value = readExpression(tokens, loosest);
      return { kind: 'spread', value, line: firstLineOf(value) };
    }
    default: {
      const value = readExpression(tokens, kind === 'not' ? COMPARISON : EXPONENT);
      return { kind: 'unary', operator: kind, value, line: firstLineOf(value) };
    }
  }
}

function readSuffix(tokens: Tokens, object: Expression): Expression {
  const { kind } = tokens;
  tokens.next();
  if (kind === '(') return { kind: 'call', callee: object, args: readArguments(tokens), line: firstLineOf(object) };
  if (kind === '[') return { kind: 'index', object, index: readIndex(tokens), line: firstLineOf(object) };
  const { line } = tokens;
  return { kind: 'attribute', object, name: tokens.name(), line };
}

function readOperation(tokens: Tokens, left: Expression, power: number): Expression {
  const line = firstLineOf(left);
  const operator = readOperator(tokens);
  if (operator === ':=') {
    return left.kind === 'name'
      ? { kind: 'walrus', name: left.name, value: readExpression(tokens), line }
      : tokens.fail();
  }
  // `a ** b ** c` groups to the right.
  const right = readExpression(tokens, power === EXPONENT ? power : power + 1);
  if (operator === 'if') {
    tokens.expect('else');
    return { kind: 'conditional', test: right, whenTrue: left, whenFalse: readExpression(tokens), line };
  }
  if (power !== COMPARISON || powerOf(tokens.kind) !== COMPARISON)
    return { kind: 'binary', operator, left, right, line };
  const parts = [left, right];
  while (powerOf(tokens.kind) === COMPARISON) {
    readOperator(tokens);
    parts.push(readExpression(tokens, power + 1));
  }
  return { kind: 'other', parts, line };
}

function readOperator(tokens: Tokens): string {
  const { kind } = tokens;
  tokens.next();
  if (kind === 'not') return tokens.take('in') ? 'not in' : tokens.fail();
  return kind === 'is' && tokens.take('not') ? 'is not' : kind;
}
