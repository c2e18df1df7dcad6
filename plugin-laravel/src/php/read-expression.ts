import type { Node } from './ast.ts';
import { readArguments, readFollowing, readOperand } from './read-operand.ts';
import { NOTHING, type Source } from './source.ts';

/** From the loosest. */
const LEVELS = [
  'or',
  'xor',
  'and',
  '?',
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != <> === !== <=>',
  '< <= > >=',
  '|>',
  '.',
  '<< >>',
  '+ -',
  '* / %',
  'instanceof',
  '**',
];
const PRECEDENCE = new Map(
  LEVELS.flatMap((level, index) => level.split(' ').map((symbol) => [symbol, index] as const)),
);
const levelOf = (operator: string): number => PRECEDENCE.get(operator) ?? -1;
/** The loosest operators that the operand of `=`, of `!` and of `-` takes in. */
const [ASSIGNED, NEGATED, SIGNED] = [levelOf('?'), levelOf('instanceof'), levelOf('**')];

const ASSIGNS = new Set('= += -= *= /= .= %= &= |= ^= **= <<= >>= ??='.split(' '));
/** `$$name` is a block. */
const ASSIGNABLE = new Set<Node['kind']>(['variable', 'property', 'index', 'array', 'block']);
const CAST = /(int(eger)?|bool(ean)?|float|double|real|string|binary|array|object|unset|void)[ \t]*\)/iy;
const ENDS_EXPRESSION = new Set([';', ')', ']', ',', ':']);

/** Stops at an operator that is looser than `loosest`. */
export function readExpression(source: Source, loosest = 0): Node {
  const outer = source.nesting.enter();
  let left = readPrefixed(source);
  while (levelOf(source.token) >= loosest) left = readOperation(source, left);
  source.nesting.leave(outer);
  return left;
}

/** With commas between them. */
export function readExpressions(source: Source): Node[] {
  const nodes = [readExpression(source)];
  while (source.take(',')) nodes.push(readExpression(source));
  return nodes;
}

export function readParenthesised(source: Source): Node {
  source.expect('(');
  const node = readExpression(source);
  source.expect(')');
  return node;
}

function readOperation(source: Source, left: Node): Node {
  const operator = source.token;
  const tighter = levelOf(operator) + (operator === '??' || operator === '**' ? 0 : 1);
  source.next();
  if (operator === '.' && left.kind === 'concat') {
    left.parts.push(readExpression(source, tighter));
    return left;
  }
  source.nesting.wrap();
  if (operator === '.') return { kind: 'concat', parts: [left, readExpression(source, tighter)] };
  if (operator === '?') {
    if (source.take(':')) return { kind: 'binary', operator: '?:', left, right: readExpression(source, tighter) };
    const whenTrue = readExpression(source);
    source.expect(':');
    return { kind: 'branch', test: left, whenTrue, whenFalse: readExpression(source, tighter) };
  }
  const right: Node =
    operator === 'instanceof' && source.kind === 'name' && !source.isFollowedBy(/::/y)
      ? { kind: 'class', name: source.expectClassName() }
      : readExpression(source, tighter);
  return { kind: 'binary', operator, left, right };
}

function readPrefixed(source: Source): Node {
  const { token, line } = source;
  switch (token) {
    case '':
      return readAssignable(source);
    case '!':
      return { kind: 'not', value: readAfter(source, NEGATED) };
    case '-':
      return {
        kind: 'binary',
        operator: '-',
        left: { kind: 'literal', value: 0, line },
        right: readAfter(source, SIGNED),
      };
    case '+':
    case '~':
    case '@':
    case '&':
      return readAfter(source, SIGNED);
    case 'clone':
      return readClone(source);
    case '++':
    case '--':
      return incremented(readAfter(source, SIGNED));
    case '...':
      return { kind: 'spread', value: readAfter(source, 0) };
    case 'throw':
      return { kind: 'leave', value: readAfter(source, 0) };
    case 'include':
    case 'include_once':
    case 'require':
    case 'require_once':
      return { kind: 'include', path: readAfter(source, 0), line };
    case 'print':
      return { kind: 'block', body: [readAfter(source, ASSIGNED)] };
    case 'yield':
      return readYield(source);
    default:
      return token === '(' && source.isFollowedBy(CAST) ? readCast(source) : readAssignable(source);
  }
}

function readAfter(source: Source, loosest: number): Node {
  source.next();
  return readExpression(source, loosest);
}

/** An assignment takes the operand before it, whatever precedes that: `!$a = b()` negates the assignment. */
function readAssignable(source: Source): Node {
  const target = readOperand(source);
  const operator = source.token;
  if (ASSIGNABLE.has(target.kind) && ASSIGNS.has(operator))
    return { kind: 'assign', operator, target, value: readAfter(source, ASSIGNED) };
  return source.take('++') || source.take('--') ? incremented(target) : target;
}

const incremented = (target: Node): Node => ({ kind: 'assign', operator: '++', target, value: NOTHING });

function readCast(source: Source): Node {
  const { line } = source;
  source.next();
  const name = `(${source.token})`;
  source.next();
  return { kind: 'call', name, args: [readAfter(source, SIGNED)], line };
}

/** `clone($a, […])` also sets properties of the copy. */
function readClone(source: Source): Node {
  const { line } = source;
  source.next();
  if (!source.is('(')) return readExpression(source, SIGNED);
  const [original = NOTHING, ...changes] = readArguments(source);
  return readFollowing(
    source,
    changes.length > 0 ? { kind: 'call', name: 'clone', args: [original, ...changes], line } : original,
  );
}

function readYield(source: Source): Node {
  source.next();
  source.take('from');
  const body = ENDS_EXPRESSION.has(source.token) ? [] : [readExpression(source, ASSIGNED)];
  if (source.take('=>')) body.push(readExpression(source, ASSIGNED));
  return { kind: 'block', body };
}
