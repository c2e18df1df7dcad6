import type { Node } from './ast.ts';
import { shortName } from './names.ts';
import { readClass, readFunction } from './read-declaration.ts';
import { readStatement } from './read-statement.ts';
import { sharedText } from './shared-text.ts';
import { isName, lineOf, type Part, partsOf, type Source } from './source.ts';

export const NOTHING: Node = { kind: 'block', body: [] };

const NO_ARGUMENTS: Node[] = [];

const TEXT_PARTS = new Set(['string_content', 'escape_sequence', 'nowdoc_string']);

export function read(source: Source, part: Part | undefined): Node {
  if (!part) return NOTHING;
  switch (part.type) {
    case 'variable_name':
      return source.variable(part);
    case 'string':
      return literal(part, sharedText(unquote(source.glance(part))));
    case 'encapsed_string':
      return interpolation(source, part, partsOf(part));
    case 'heredoc':
    case 'nowdoc':
      return interpolation(
        source,
        part,
        partsOf(part).flatMap((inner) => (inner.type.endsWith('_body') ? partsOf(inner) : [])),
      );
    case 'integer':
    case 'float':
      return literal(part, Number(source.text(part).replaceAll('_', '')));
    case 'boolean':
      return literal(part, source.text(part).toLowerCase() === 'true');
    case 'null':
      return literal(part, null);
    case 'name':
    case 'qualified_name':
      return { kind: 'constant', name: shortName(source.text(part)) };
    case 'anonymous_function':
    case 'arrow_function':
      return { kind: 'closure', fn: readFunction(source, part) };
    case 'array_creation_expression':
      return { kind: 'array', items: partsOf(part).map((item) => arrayItem(source, item)) };
    default:
      return readCompound(source, part) ?? readStatement(source, part);
  }
}

function readCompound(source: Source, part: Part): Node | undefined {
  if (!part.type.endsWith('_expression') && part.type !== 'variadic_unpacking') return undefined;
  const [first, second, third] = partsOf(part);
  if (!first) return NOTHING;
  switch (part.type) {
    case 'member_call_expression':
    case 'nullsafe_member_call_expression':
    case 'scoped_call_expression':
      return {
        kind: 'call',
        receiver: classOrValue(source, first),
        name: memberName(source, second),
        args: readArguments(source, third),
        line: lineOf(second ?? part),
      };
    case 'function_call_expression': {
      const [args, line] = [readArguments(source, second), lineOf(part)];
      const receiver = isName(first) ? undefined : read(source, first);
      const name = receiver ? '__invoke' : sharedText(shortName(source.glance(first)).toLowerCase());
      return { kind: 'call', receiver, name, args, line };
    }
    case 'member_access_expression':
    case 'nullsafe_member_access_expression':
      return {
        kind: 'property',
        object: read(source, first),
        name: memberName(source, second),
        line: lineOf(second ?? part),
      };
    case 'scoped_property_access_expression': {
      const name = second ? source.text(second).slice(1) : '';
      return { kind: 'property', object: classOrValue(source, first), name, line: lineOf(part) };
    }
    case 'class_constant_access_expression':
      return { kind: 'classConstant', owner: classOrValue(source, first), name: second ? source.text(second) : '' };
    case 'subscript_expression':
      return {
        kind: 'index',
        object: read(source, first),
        index: second && read(source, second),
        line: lineOf(second ?? part),
      };
    case 'object_creation_expression': {
      const created: Node =
        first.type === 'anonymous_class'
          ? { kind: 'class', name: readClass(source, first).name }
          : classOrValue(source, first);
      return { kind: 'new', class: created, args: readArguments(source, second), line: lineOf(part) };
    }
    case 'assignment_expression':
    case 'reference_assignment_expression':
      return { kind: 'assign', operator: '=', target: read(source, first), value: read(source, second) };
    case 'augmented_assignment_expression':
      return { kind: 'assign', operator: operatorOf(part), target: read(source, first), value: read(source, second) };
    case 'update_expression':
      return { kind: 'assign', operator: '++', target: read(source, first), value: NOTHING };
    case 'binary_expression': {
      const operator = operatorOf(part);
      const left = read(source, first);
      const right = second && operator === 'instanceof' ? classOrValue(source, second) : read(source, second);
      if (operator !== '.') return { kind: 'binary', operator, left, right };
      return { kind: 'concat', parts: [...(left.kind === 'concat' ? left.parts : [left]), right] };
    }
    case 'unary_op_expression': {
      const value = read(source, first);
      const sign = source.code[part.node.startIndex];
      if (sign === '!') return { kind: 'not', value };
      return sign === '-' ? { kind: 'binary', operator: '-', left: literal(part, 0), right: value } : value;
    }
    case 'conditional_expression':
      return third
        ? { kind: 'branch', test: read(source, first), whenTrue: read(source, second), whenFalse: read(source, third) }
        : { kind: 'binary', operator: '?:', left: read(source, first), right: read(source, second) };
    case 'match_expression':
      return matchArms(source, read(source, first), second ? partsOf(second) : []);
    case 'parenthesized_expression':
    case 'clone_expression':
    case 'error_suppression_expression':
      return read(source, first);
    case 'cast_expression':
      return { kind: 'call', name: `(${source.text(first)})`, args: [read(source, second)], line: lineOf(part) };
    case 'variadic_unpacking':
      return { kind: 'spread', value: read(source, first) };
    case 'throw_expression':
      return { kind: 'leave', value: read(source, first) };
    case 'require_expression':
    case 'require_once_expression':
    case 'include_expression':
    case 'include_once_expression':
      return { kind: 'include', path: read(source, first), line: lineOf(part) };
    default:
      return undefined;
  }
}

export function readArguments(source: Source, list: Part | undefined): Node[] {
  const args = list && !source.code.startsWith('()', list.node.startIndex) ? partsOf(list) : [];
  if (args.length === 0) return NO_ARGUMENTS;
  return args.map((arg) => {
    const [first, second] = partsOf(arg);
    if (first?.type === 'name' && second)
      return { kind: 'named', name: source.text(first), value: read(source, second) };
    return read(source, second ?? first);
  });
}

/** True when the subject equals one of the options. */
export const equalsAny = (subject: Node, options: Node[]): Node =>
  options
    .map((right): Node => ({ kind: 'binary', operator: '==', left: subject, right }))
    .reduce((left, right) => ({ kind: 'binary', operator: '||', left, right }));

function matchArms(source: Source, subject: Node, arms: Part[]): Node {
  return arms.reduceRight<Node>((whenFalse, arm) => {
    const [first, second] = partsOf(arm);
    if (!first || !second) return read(source, first);
    const options = partsOf(first).map((option) => read(source, option));
    if (options.length === 0) return whenFalse;
    return { kind: 'branch', test: equalsAny(subject, options), whenTrue: read(source, second), whenFalse };
  }, NOTHING);
}

function arrayItem(source: Source, item: Part) {
  const [first, second] = partsOf(item);
  const line = lineOf(item);
  return second
    ? { key: read(source, first), value: read(source, second), line }
    : { value: read(source, first), line };
}

function interpolation(source: Source, whole: Part, pieces: Part[]): Node {
  const parts = pieces.map((piece) => {
    if (!TEXT_PARTS.has(piece.type)) return read(source, piece);
    const text = source.text(piece);
    return literal(piece, piece.type === 'escape_sequence' ? text.replace(/^\\([\\"$])/, '$1') : text);
  });
  const texts = parts.flatMap((part) => (part.kind === 'literal' ? [part.value] : []));
  if (texts.length < parts.length) return { kind: 'concat', parts };
  return literal(pieces[0] ?? whole, texts.join(whole.type === 'heredoc' ? '\n' : ''));
}

const literal = (part: Part, value: string | number | boolean | null): Node => ({
  kind: 'literal',
  value,
  line: lineOf(part),
});

const unquote = (text: string): string =>
  text.includes('\\') ? text.slice(1, -1).replaceAll(/\\([\\'])/g, '$1') : text.slice(1, -1);

const operatorOf = ({ node }: Part): string => node.childForFieldName('operator')?.type ?? '';

const classOrValue = (source: Source, part: Part): Node =>
  isName(part) ? { kind: 'class', name: source.names.resolve(source.glance(part)) } : read(source, part);

function memberName(source: Source, part: Part | undefined): string {
  if (part?.type === 'name') return source.text(part);
  return part?.type === 'string' ? sharedText(unquote(source.glance(part))) : '';
}
