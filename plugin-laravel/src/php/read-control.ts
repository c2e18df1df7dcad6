import type { Branch, Node } from './ast.ts';
import { readExpression, readExpressions, readParenthesised } from './read-expression.ts';
import { expectVariableName } from './read-function.ts';
import { readBlock, readBraced, readSettings, readStatement } from './read-statement.ts';
import { sharedText } from './shared-text.ts';
import { NOTHING, type Source } from './source.ts';

const ENDS_PART = new Set(
  '} else elseif case default endif endswitch endfor endforeach endwhile enddeclare public protected private'.split(
    ' ',
  ),
);

/** Nothing, when the statement holds no other. */
export function readControl(source: Source): Node | undefined {
  switch (source.token) {
    case '{':
      return readBraced(source);
    case 'if':
      return readIf(source);
    case 'foreach':
      return readForeach(source);
    case 'try':
      return readTry(source);
    case 'switch':
      return readSwitch(source);
    case 'for':
      return loop([...readForHead(source), readBody(source, 'endfor')]);
    case 'while':
      return loop([readTest(source).test, readBody(source, 'endwhile')]);
    case 'do':
      return readDo(source);
    case 'declare':
      source.next();
      readSettings(source);
      source.expect(')');
      return readBody(source, 'enddeclare');
    default:
      if (source.kind !== 'name' || !source.isFollowedBy(/:(?!:)/y) || ENDS_PART.has(source.token)) return undefined;
      // A label.
      source.next();
      source.next();
      return NOTHING;
  }
}

const loop = (body: Node[]): Node => ({
  kind: 'branch',
  test: NOTHING,
  testText: 'a loop runs',
  whenTrue: { kind: 'block', body },
});

/** What stands in the brackets after this keyword. */
function readTest(source: Source): { test: Node; testText: string } {
  source.next();
  const { end } = source;
  const test = readParenthesised(source);
  return { test, testText: sharedText(source.code.slice(end, source.previousEnd - 1).trim()) };
}

/** A statement, or all between a colon and this keyword. */
function readBody(source: Source, ending: string): Node {
  if (!source.take(':')) return readStatement(source);
  const body = readBlock(source, ENDS_PART);
  readEnding(source, ending);
  return body;
}

function readEnding(source: Source, ending: string): void {
  if (source.expect(ending) && ending !== '}') source.expect(';');
}

function readIf(source: Source): Node {
  const arms: Omit<Branch, 'kind'>[] = [];
  let hasColons = false;
  const readArm = () => {
    hasColons = source.take(':');
    return hasColons ? readBlock(source, ENDS_PART) : readStatement(source);
  };
  do arms.push({ ...readTest(source), whenTrue: readArm() });
  while (source.is('elseif'));
  const otherwise = source.take('else') ? readArm() : undefined;
  if (hasColons) readEnding(source, 'endif');
  return chained(arms, otherwise);
}

/** True when the subject equals one of the options. */
export const equalsAny = (subject: Node, options: Node[]): Node =>
  options
    .map((right): Node => ({ kind: 'binary', operator: '==', left: subject, right }))
    .reduce((left, right) => ({ kind: 'binary', operator: '||', left, right }));

/** Each arm is the `else` of the one before it. */
export const chained = (arms: Omit<Branch, 'kind'>[], otherwise: Node | undefined): Node =>
  arms.reduceRight<Node | undefined>((whenFalse, arm) => ({ kind: 'branch', ...arm, whenFalse }), otherwise) ?? NOTHING;

function readSwitch(source: Source): Node {
  const { test: subject, testText } = readTest(source);
  const ending = source.take(':') || !source.expect('{') ? 'endswitch' : '}';
  const arms: Omit<Branch, 'kind'>[] = [];
  let options: Node[] = [];
  let otherwise: Node | undefined;
  while (source.take(';'));
  while (source.is('case') || source.is('default')) {
    const option = source.take('case') ? readExpression(source) : undefined;
    source.take('default');
    if (!source.take(';')) source.expect(':');
    const whenTrue = readBlock(source, ENDS_PART);
    if (option) options.push(option);
    if (option && whenTrue.body.length === 0) continue;
    if (option) arms.push({ test: equalsAny(subject, options), testText, whenTrue });
    else otherwise = whenTrue;
    options = [];
  }
  readEnding(source, ending);
  return chained(arms, otherwise);
}

function readForeach(source: Source): Node {
  source.next();
  source.expect('(');
  const list = readExpression(source);
  source.expect('as');
  const first = readExpression(source);
  const [key, value] = source.take('=>') ? [first, readExpression(source)] : [undefined, first];
  source.expect(')');
  return { kind: 'foreach', source: list, key, value, body: readBody(source, 'endforeach') };
}

function readForHead(source: Source): Node[] {
  source.next();
  source.expect('(');
  const nodes: Node[] = [];
  do if (!source.is(';') && !source.is(')')) nodes.push(...readExpressions(source));
  while (source.take(';'));
  source.expect(')');
  return nodes;
}

function readDo(source: Source): Node {
  source.next();
  const body = readStatement(source);
  source.expect('while');
  const test = readParenthesised(source);
  source.expect(';');
  return loop([body, test]);
}

function readTry(source: Source): Node {
  source.next();
  const body = readBraced(source);
  const catches: { types: string[]; body: Node }[] = [];
  while (source.take('catch')) {
    const types: string[] = [];
    source.expect('(');
    do types.push(source.expectClassName());
    while (source.take('|'));
    if (!source.is(')')) expectVariableName(source);
    source.expect(')');
    catches.push({ types, body: readBraced(source) });
  }
  if (source.take('finally')) catches.push({ types: [], body: readBraced(source) });
  return { kind: 'try', body, catches };
}
