import type { ArrayLiteral, Node } from './ast.ts';
import { shortName } from './names.ts';
import { readClass } from './read-class.ts';
import { chained, equalsAny } from './read-control.ts';
import { readExpression, readParenthesised } from './read-expression.ts';
import { readAttributes, readFunction } from './read-function.ts';
import { readInterpolated, readString } from './read-string.ts';
import { sharedText } from './shared-text.ts';
import { NOTHING, type Source } from './source.ts';
import { stringOf } from './walk.ts';

const NO_ARGUMENTS: Node[] = [];
const SINGLE_COLON = /:(?!:)/y;
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
/** An expression that runs into one of these was left unfinished. */
const RESERVED = new Set(
  `abstract as break case catch class const continue default do echo else elseif enddeclare endfor endforeach endif
  endswitch endwhile extends final finally for foreach global if implements interface namespace private protected public
  return switch trait try use while`.split(/\s+/),
);

/** A value, with the calls, members and indexes that follow it. After `new`, the brackets are the constructor's. */
export function readOperand(source: Source, takesCalls = true): Node {
  const { line } = source;
  return readFollowing(source, readValue(source, takesCalls), line, takesCalls);
}

export function readFollowing(source: Source, value: Node, start = source.line, takesCalls = true): Node {
  let node = value;
  for (; ; source.nesting.wrap()) {
    const { token } = source;
    if (token === '->' || token === '?->' || token === '::') node = readMember(source, node, takesCalls);
    else if (token === '(' && takesCalls)
      node = { kind: 'call', receiver: node, name: '__invoke', args: readArguments(source), line: start };
    else if (source.take('[')) {
      const { line } = source;
      node = { kind: 'index', object: node, index: source.is(']') ? undefined : readExpression(source), line };
      source.expect(']');
    } else return node;
  }
}

function readMember(source: Source, object: Node, takesCalls: boolean): Node {
  const isStatic = source.is('::');
  source.next();
  const { line, kind } = source;
  const member = kind === 'name' ? undefined : readComputedName(source);
  const name = member ? (stringOf(member) ?? '') : source.takeText();
  const computed = !name && member?.kind !== 'variable' && { nameFrom: member };
  if (takesCalls && source.is('('))
    return { kind: 'call', receiver: object, name, args: readArguments(source), line, ...computed };
  if (isStatic && kind === 'variable' && member?.kind === 'variable')
    return { kind: 'property', object, name: member.name, line };
  return isStatic && name
    ? { kind: 'classConstant', owner: object, name }
    : { kind: 'property', object, name, line, ...computed };
}

/** `$name`, `$$name` or `{…}`. */
function readComputedName(source: Source): Node {
  if (source.kind === 'variable') return source.variable(source.takeVariableName());
  const isVariable = source.is('$');
  while (source.take('$'));
  const name = source.take('{') ? readExpression(source) : undefined;
  if (name) source.expect('}');
  else if (!isVariable) source.fail();
  return isVariable ? { kind: 'block', body: [name ?? readComputedName(source)] } : (name ?? NOTHING);
}

function readValue(source: Source, takesCalls: boolean): Node {
  const { kind, token, line } = source;
  if (kind === 'variable' || token === '$') return readComputedName(source);
  if (kind === 'string') return asClassIfScoped(source, readString(source));
  if (kind === 'name') return takesCalls ? readNamed(source) : { kind: 'class', name: source.expectClassName() };
  if (kind === 'number') return { kind: 'literal', value: numberIn(source.takeText()), line };
  if (token === '[') return readArray(source, '[', ']');
  if (token === '(') return readParenthesised(source);
  if (token === '"' || token === '<<<' || token === '`') return readInterpolated(source);
  if (token === '#[') return readClosure(source);
  source.fail();
  return NOTHING;
}

const numberIn = (text: string): number => Number(text.replaceAll('_', '').replace(/^0(?=\d+$)/, '0o'));

/** `'App\Shop'::class`. Such a name is never relative. */
const asClassIfScoped = (source: Source, text: Node): Node =>
  source.is('::') ? { kind: 'class', name: source.names.resolve(`\\${stringOf(text)?.replace(/^\\/, '')}`) } : text;

function readNamed(source: Source): Node {
  const { token, line, text } = source;
  if (token === 'function' || token === 'fn' || (token === 'static' && !source.isFollowedBy(/::/y)))
    return readClosure(source);
  if (RESERVED.has(token)) {
    source.fail();
    return NOTHING;
  }
  source.next();
  if (token === 'new') return readCreation(source, line);
  if (source.is('::')) return { kind: 'class', name: source.names.resolve(text) };
  if (token === 'array' || token === 'list') return readArray(source, '(', ')');
  if (token === 'match') return readMatch(source);
  if (source.is('('))
    return { kind: 'call', receiver: undefined, name: sharedText(shortName(token)), args: readArguments(source), line };
  const value = CONSTANTS.get(token);
  return value === undefined
    ? { kind: 'constant', name: sharedText(shortName(text)) }
    : { kind: 'literal', value, line };
}

function readClosure(source: Source): Node {
  const { line } = source;
  const attributes = readAttributes(source);
  return { kind: 'closure', fn: readFunction(source, { line, attributes, isStatic: source.take('static') }) };
}

function readCreation(source: Source, line: number): Node {
  const readPassed = () => (source.is('(') ? readArguments(source) : NO_ARGUMENTS);
  if (!source.is('class') && !source.is('readonly') && !source.is('#['))
    return { kind: 'new', class: readOperand(source, false), args: readPassed(), line };
  const start = source.line;
  const attributes = readAttributes(source);
  source.take('readonly');
  source.expect('class');
  const args = readPassed();
  return {
    kind: 'new',
    class: { kind: 'class', name: readClass(source, { line: start, attributes }).name },
    args,
    line,
  };
}

export function readArguments(source: Source): Node[] {
  if (!source.opens('(', ')')) return NO_ARGUMENTS;
  const outer = source.nesting.enter();
  const args: Node[] = [];
  do args.push(readArgument(source));
  while (source.continues(')'));
  source.nesting.leave(outer);
  // A copy has no spare room.
  return args.slice();
}

function readArgument(source: Source): Node {
  // `strlen(...)` makes a closure of the function.
  if (source.is('...') && source.isFollowedBy(/\)/y) && source.take('...')) return NOTHING;
  if (source.kind !== 'name' || !source.isFollowedBy(SINGLE_COLON)) return readExpression(source);
  const name = source.takeText();
  source.next();
  return { kind: 'named', name, value: readExpression(source) };
}

function readArray(source: Source, opening: string, closing: string): Node {
  const outer = source.nesting.enter();
  const items: ArrayLiteral['items'] = [];
  for (let hasMore = source.opens(opening, closing); hasMore; hasMore = source.continues(closing)) {
    const { line } = source;
    // `[, $second] = $pair` skips an item.
    const first = source.is(',') ? NOTHING : readExpression(source);
    items.push(source.take('=>') ? { key: first, value: readExpression(source), line } : { value: first, line });
  }
  source.nesting.leave(outer);
  return { kind: 'array', items: items.slice() };
}

function readMatch(source: Source): Node {
  const subject = readParenthesised(source);
  const arms: { test: Node; whenTrue: Node }[] = [];
  let otherwise = NOTHING;
  for (let hasMore = source.opens('{', '}'); hasMore; hasMore = source.continues('}')) {
    const options: Node[] = [];
    do if (!source.take('default')) options.push(readExpression(source));
    while (source.continues('=>'));
    const whenTrue = readExpression(source);
    if (options.length > 0) arms.push({ test: equalsAny(subject, options), whenTrue });
    else otherwise = whenTrue;
  }
  return chained(arms, otherwise);
}
