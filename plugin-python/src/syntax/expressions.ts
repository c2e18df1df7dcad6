import type { Argument, Expression, Parameter } from './nodes.ts';
import { type Branch, childOfType } from './tree.ts';

const KEYWORD_VALUES = { true: true, false: false, none: null };
const STARS: Record<string, Parameter['gathers']> = { list_splat_pattern: '*', dictionary_splat_pattern: '**' };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\n': '' };

export function toExpression(node: Branch | undefined): Expression {
  if (!node) return { kind: 'other', parts: [], line: 0 };
  const { line, type } = node;
  if (type === 'identifier') return { kind: 'name', name: node.text, line };
  const parts = node.children;
  const { 0: first, 1: second, 2: third } = parts;
  switch (type) {
    case 'attribute':
    case 'member_type':
      if (!first) return toDottedName(node.text, line);
      return { kind: 'attribute', object: toExpression(first), name: second?.text ?? '', line: second?.line ?? line };
    case 'call':
      return { kind: 'call', callee: toExpression(first), args: toArguments(second), line };
    case 'string':
      return toText(node);
    case 'concatenated_string':
      return joinTexts(parts.map(toText), line);
    case 'integer':
    case 'float':
      return { kind: 'literal', value: Number(node.text.replaceAll('_', '')), line };
    case 'true':
    case 'false':
    case 'none':
      return { kind: 'literal', value: KEYWORD_VALUES[type], line };
    case 'subscript':
      return { kind: 'index', object: toExpression(first), index: parts.slice(1).map(toExpression), line };
    case 'generic_type':
      return { kind: 'index', object: toExpression(first), index: (second?.children ?? []).map(toExpression), line };
    case 'list':
    case 'tuple':
    case 'set':
    case 'pair':
    case 'expression_list':
    case 'pattern_list':
    case 'tuple_pattern':
    case 'list_pattern':
      return { kind: 'list', items: parts.map(toExpression), line };
    case 'list_splat':
      return { kind: 'spread', value: toExpression(first), line };
    case 'dictionary':
      return { kind: 'dict', entries: parts.map(toEntry), line };
    case 'comparison_operator':
    case 'binary_operator':
    case 'boolean_operator':
    case 'union_type': {
      if (parts.length !== 2) break;
      const { operator = '|' } = node;
      return { kind: 'binary', operator, left: toExpression(first), right: toExpression(second), line };
    }
    case 'not_operator':
    case 'unary_operator':
      return { kind: 'unary', operator: node.operator ?? '', value: toExpression(first), line };
    case 'conditional_expression': {
      const test = toExpression(second);
      return { kind: 'conditional', test, whenTrue: toExpression(first), whenFalse: toExpression(third), line };
    }
    case 'named_expression':
      return { kind: 'walrus', name: first?.text ?? '', value: toExpression(second), line };
    case 'lambda': {
      const parameters = toParameters(childOfType(node, 'lambda_parameters'));
      const body = [{ kind: 'return' as const, value: toExpression(parts.at(-1)) }];
      return {
        kind: 'lambda',
        definition: { kind: 'def', name: 'lambda', parameters, decorators: [], body, line },
        line,
      };
    }
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return toComprehension(parts, line);
    case 'yield':
      return { kind: 'other', parts: parts.map(toExpression), yields: true, line };
    case 'parenthesized_expression':
    case 'await':
    case 'type':
    case 'as_pattern_target':
    case 'if_clause':
    case 'decorator':
      return toExpression(first);
  }
  return { kind: 'other', parts: parts.map(toExpression), line };
}

function toDottedName(text: string, line: number): Expression {
  const dot = text.lastIndexOf('.');
  const name = text.slice(dot + 1);
  return dot < 0
    ? { kind: 'name', name, line }
    : { kind: 'attribute', object: toDottedName(text.slice(0, dot), line), name, line };
}

function toEntry(node: Branch): { key?: Expression; value: Expression } {
  const [first, second] = node.children;
  return second ? { key: toExpression(first), value: toExpression(second) } : { value: toExpression(first) };
}

function toComprehension([element, ...clauses]: Branch[], line: number): Expression {
  const loops = clauses
    .filter(({ type }) => type === 'for_in_clause')
    .map(({ children: [target, source] }) => ({ target: toExpression(target), source: toExpression(source) }));
  const filters = clauses.filter(({ type }) => type === 'if_clause').map(toExpression);
  return { kind: 'comprehension', element: toExpression(element), loops, filters, line };
}

export function toArguments(list: Branch | undefined): Argument[] {
  if (!list) return [];
  return (list.type === 'generator_expression' ? [list] : list.children).map((node) => {
    const { line, type } = node;
    const last = node.children.at(-1);
    if (type === 'keyword_argument') return { name: node.children[0]?.text, value: toExpression(last), line };
    if (type === 'list_splat') return { name: '*', value: toExpression(last), line };
    if (type === 'dictionary_splat') return { name: '**', value: toExpression(last), line };
    return { name: undefined, value: toExpression(node), line };
  });
}

export function toParameters(list: Branch | undefined): Parameter[] {
  return (list?.children ?? [])
    .filter(({ type }) => !type.endsWith('_separator'))
    .map((node) => {
      const target = node.type.endsWith('_parameter') ? (node.children[0] ?? node) : node;
      const annotation = childOfType(node, 'type');
      const fallback = node.type.endsWith('default_parameter') ? node.children.at(-1) : undefined;
      const [gathered] = target.children;
      return {
        name: (gathered ?? target).text,
        gathers: STARS[target.type],
        annotation: annotation && toExpression(annotation),
        fallback: fallback && toExpression(fallback),
        line: node.line,
      };
    });
}

function toText(node: Branch): Expression {
  const { 0: opening = '', 1: prefix = '', 2: quotes = '' } = /^([a-z]*)("""|'''|"|')/i.exec(node.text) ?? [];
  const decode = (text: string) =>
    !text.includes('\\') || /r/i.test(prefix)
      ? text
      : text.replace(/\\([\\'"nt\n])/g, (_, letter) => ESCAPES[letter] ?? letter);
  const { line } = node;
  if (node.children.length === 0) {
    return { kind: 'literal', value: decode(node.text.slice(opening.length, -quotes.length)), line };
  }
  const parts = node.children.flatMap((part): Expression[] => {
    if (part.type === 'interpolation') return [toExpression(part.children[0])];
    if (part.type !== 'string_content') return [];
    return [{ kind: 'literal', value: decode(part.text).replace(/([{}])\1/g, '$1'), line: part.line }];
  });
  return { kind: 'template', parts, line };
}

function joinTexts(parts: Expression[], line: number): Expression {
  const literals = parts.filter((part) => part.kind === 'literal');
  if (literals.length < parts.length || parts.at(-1)?.line !== line) return { kind: 'template', parts, line };
  return { kind: 'literal', value: literals.map(({ value }) => value).join(''), line };
}
