import type { Attribute, Fn, Parameter, TypeName } from './ast.ts';
import { type DocTag, docTags, shortName } from './names.ts';
import { readExpression } from './read-expression.ts';
import { readArguments } from './read-operand.ts';
import { readBraced } from './read-statement.ts';
import { sharedText } from './shared-text.ts';
import type { Source } from './source.ts';

/** What comes before a declaration's keyword. */
export interface Preamble {
  line: number;
  comment?: string;
  attributes?: Attribute[];
  hasModifier?: boolean;
  isAbstract?: boolean;
  isStatic?: boolean;
  /** Protected or private. */
  isHidden?: boolean;
}

const MODIFIERS = new Set(['public', 'protected', 'private', 'static', 'abstract', 'final', 'readonly', 'var']);
const FOR_WRITING = /\(set\)/iy;

export function readPreamble(source: Source): Preamble {
  const preamble: Preamble = { line: source.line, comment: source.comment, attributes: readAttributes(source) };
  for (let { token } = source; MODIFIERS.has(token); { token } = source) {
    const end = source.endOf(FOR_WRITING, source.end);
    preamble.hasModifier = true;
    preamble.isAbstract ||= token === 'abstract';
    preamble.isStatic ||= token === 'static';
    preamble.isHidden ||= end === source.end && (token === 'protected' || token === 'private');
    source.moveTo(end);
  }
  return preamble;
}

export function readAttributes(source: Source): Attribute[] | undefined {
  if (!source.is('#[')) return undefined;
  const attributes: Attribute[] = [];
  while (source.take('#['))
    do {
      const { line } = source;
      attributes.push({ name: source.expectClassName(), args: source.is('(') ? readArguments(source) : [], line });
    } while (source.continues(']'));
  return attributes;
}

/** From `function` or `fn` on. */
export function readFunction(source: Source, { line, comment, attributes, isStatic, isHidden }: Preamble): Fn {
  const isArrow = source.take('fn') || !source.expect('function');
  source.take('&');
  const fn: Fn = { name: '', file: source.file, line, parameters: [] };
  if (source.kind === 'name') Object.assign(fn, { line: source.line, name: source.takeText() });
  if (isStatic) fn.isStatic = true;
  if (isHidden) fn.isHidden = true;
  if (attributes) fn.attributes = attributes;
  const tags = docTags(comment);
  fn.parameters = readParameters(source, tags);
  if (source.take('use')) readParameters(source, []);
  const returned = source.take(':') ? readType(source) : undefined;
  if (isArrow) fn.body = source.expect('=>') ? { kind: 'return', value: readExpression(source) } : undefined;
  else if (!source.take(';')) fn.body = readBraced(source);
  const documented = tags.find(({ tag }) => tag === 'return');
  fn.returns = typeOf(source, returned, documented);
  return fn;
}

function readParameters(source: Source, tags: DocTag[]): Parameter[] {
  const parameters: Parameter[] = [];
  for (let hasMore = source.opens('(', ')'); hasMore; hasMore = source.continues(')')) {
    const promoted = readPreamble(source).hasModifier === true;
    const written = readType(source);
    source.take('&');
    const variadic = source.take('...');
    const name = expectVariableName(source);
    const documented = tags.find((tag) => tag.tag === 'param' && tag.variable === name);
    const type = typeOf(source, written, documented);
    parameters.push({ name, type, default: source.take('=') ? readExpression(source) : undefined, variadic, promoted });
    if (promoted && source.is('{')) skipHooks(source);
  }
  return parameters;
}

export function expectVariableName(source: Source): string {
  if (source.kind === 'variable') return sharedText(source.takeVariableName());
  source.fail();
  return '';
}

/** A property's `{ get => …; set { … } }`. */
export function skipHooks(source: Source): void {
  const outer = source.nesting.enter();
  source.expect('{');
  while (source.kind === 'name' || source.is('#[') || source.is('&')) {
    readPreamble(source);
    source.take('&');
    source.expectName();
    if (source.is('(')) readParameters(source, []);
    if (source.take('=>')) readExpression(source);
    if (!source.take(';')) readBraced(source);
  }
  source.expect('}');
  source.nesting.leave(outer);
}

/** A declared type as it is written, if there is one. */
export function readType(source: Source): string | undefined {
  if (source.kind !== 'name' && !source.is('?') && !source.is('(')) return undefined;
  const { start } = source;
  source.take('?');
  let isGrouped = false;
  do {
    isGrouped ||= source.take('(');
    source.expectName();
    if (isGrouped) isGrouped = !source.take(')');
    // Before a parameter's name, `&` passes it by reference.
  } while (source.take('|') || (source.is('&') && !source.isFollowedBy(/[$.]/y) && source.take('&')));
  if (isGrouped) source.fail();
  return source.code.slice(start, source.previousEnd);
}

/** The declared type is the truth; a comment may only say what it holds, or which model it is. */
export function typeOf(source: Source, written: string | undefined, tag: DocTag | undefined): TypeName | undefined {
  const declared = written === undefined ? undefined : source.names.type(written);
  const documented = tag && source.names.type(tag.type);
  if (!declared || (documented && shortName(declared.name) === 'Model')) return documented;
  return documented?.of ? { name: declared.name, of: documented.of } : declared;
}
