import type { Node, PhpClass } from './ast.ts';
import { docTags } from './names.ts';
import { readClass } from './read-class.ts';
import { readControl } from './read-control.ts';
import { readExpression, readExpressions } from './read-expression.ts';
import { readFunction, readPreamble } from './read-function.ts';
import { NOTHING, type Source } from './source.ts';

export const VISIBILITIES = new Set(['public', 'protected', 'private']);
/** The next member of a class ends a block that lacks its brace. */
const ENDS_BRACED = new Set(['}', ...VISIBILITIES]);

const CLASS_KINDS = new Set(['class', 'trait', 'interface', 'enum']);
const NAME = /&?\s*(?!instanceof\s)[A-Za-z_\x80-\uffff]/iy;

/** Statements, up to one of these tokens. */
export function readBlock(source: Source, endings: Set<string>): Node & { kind: 'block' } {
  const body: Node[] = [];
  while (source.kind !== 'end' && !endings.has(source.token)) {
    const { comment, start } = source;
    const node = readStatement(source);
    if (source.start === start) source.next();
    if (comment) body.push(...hints(source, comment, node));
    if (node !== NOTHING) body.push(node);
  }
  // A copy has no spare room.
  return { kind: 'block', body: body.slice() };
}

export function readBraced(source: Source): Node {
  if (!source.expect('{')) return NOTHING;
  const block = readBlock(source, ENDS_BRACED);
  source.expect('}');
  return block;
}

/** One that does not belong where it stands. */
export function skipStatement(source: Source): void {
  const { start } = source;
  source.fail();
  readStatement(source);
  if (source.start === start && !source.is('}')) source.next();
}

function hints(source: Source, comment: string, next: Node): Node[] {
  const assigned = next.kind === 'assign' && next.target.kind === 'variable' ? next.target.name : undefined;
  return docTags(comment).flatMap(({ tag, type: written, variable = assigned }) => {
    const type = tag === 'var' ? source.names.type(written) : undefined;
    return type && variable ? [{ kind: 'hint' as const, variable, type }] : [];
  });
}

export function readStatement(source: Source): Node {
  const outer = source.nesting.enter();
  let node = source.kind === 'variable' ? undefined : (readControl(source) ?? readDeclaration(source));
  if (!node) {
    node = readSimple(source);
    source.expect(';');
  }
  source.nesting.leave(outer);
  return node;
}

/** What ends in a semicolon. */
function readSimple(source: Source): Node {
  if (source.code.endsWith('<?=', source.previousEnd)) return { kind: 'block', body: readExpressions(source) };
  switch (source.token) {
    case ';':
      return NOTHING;
    case 'return':
      source.next();
      return { kind: 'return', value: source.is(';') ? undefined : readExpression(source) };
    case 'use':
      source.next();
      readImports(source);
      return NOTHING;
    case 'continue':
      readListAfter(source);
      return { kind: 'leave' };
    case 'break':
    case 'goto':
      readListAfter(source);
      return { kind: 'block', body: [] };
    case 'echo':
    case 'global':
      return { kind: 'block', body: readListAfter(source) };
    case 'const':
      return readSettings(source);
    case 'static':
      if (!source.isFollowedBy(/\$/y)) return readExpression(source);
      // Such a variable has its first value only in the first call.
      return { kind: 'block', body: readListAfter(source).map((node) => (node.kind === 'assign' ? node.value : node)) };
    case '__halt_compiler':
      source.moveTo(source.code.length);
      source.token = ';';
      return NOTHING;
    default:
      return readExpression(source);
  }
}

/** The values in `const A = 1, B = 2`, or in the brackets of `declare`. */
export function readSettings(source: Source): Node {
  const body: Node[] = [];
  do {
    source.next();
    source.expectName();
    if (source.expect('=')) body.push(readExpression(source));
  } while (source.is(','));
  return { kind: 'block', body };
}

function readListAfter(source: Source): Node[] {
  source.next();
  return source.is(';') ? [] : readExpressions(source);
}

/** Nothing, when the statement declares no namespace, class or function. */
function readDeclaration(source: Source): Node | undefined {
  if (source.take('namespace')) {
    source.names.enter(source.kind === 'name' ? source.takeText() : '');
    return source.take(';') ? NOTHING : readBraced(source);
  }
  const { token } = source;
  const isKeyword = CLASS_KINDS.has(token) || /^(function|abstract|final|readonly)$/.test(token);
  if (token !== '#[' && !(isKeyword && source.isFollowedBy(NAME))) return undefined;
  const preamble = readPreamble(source);
  if (CLASS_KINDS.has(source.token)) {
    const kind = source.takeText().toLowerCase() as PhpClass['kind'];
    readClass(source, { ...preamble, line: source.line }, { kind, name: source.names.declare(source.expectName()) });
    return NOTHING;
  }
  if (!source.is('function') || !source.isFollowedBy(NAME)) return undefined;
  source.functions.push(readFunction(source, preamble));
  return NOTHING;
}

function readImports(source: Source): void {
  const isClass = () => !source.take('function') && !source.take('const');
  const areClasses = isClass();
  const add = (name: string, isWanted: boolean) => {
    const alias = source.take('as') ? source.expectName() : undefined;
    if (isWanted) source.names.import(name, alias);
  };
  do {
    const name = source.expectName();
    if (!source.take('\\')) add(name, areClasses);
    else
      for (let hasMore = source.opens('{', '}'); hasMore; hasMore = source.continues('}')) {
        const isWanted = isClass() && areClasses;
        add(`${name}\\${source.expectName()}`, isWanted);
      }
  } while (source.take(','));
}
