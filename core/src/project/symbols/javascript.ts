import type { Node } from 'web-tree-sitter';
import { type Declared, field, type Rules } from './rule.ts';

const FUNCTIONS = new Set(['arrow_function', 'function_expression', 'generator_function']);
const TRANSPARENT = new Set(['parenthesized_expression', 'as_expression', 'satisfies_expression']);
const NAMING = new Set(['variable_declarator', 'pair', 'assignment_expression']);

function unwrapped(value: Node | null | undefined): Node | undefined {
  return value && TRANSPARENT.has(value.type) ? unwrapped(value.firstNamedChild) : (value ?? undefined);
}

/** What a name becomes by being given this value. */
function valued(name: Node | undefined, given: Node | undefined, functionKind: string): Declared | undefined {
  const value = unwrapped(given);
  if (!value) return undefined;
  const { type } = value;
  if (type === 'class') return { kind: 'class', name };
  if (type === 'object') return { kind: 'object', name, needsMembers: true };
  // debounce(() => …) makes a function; list.map(() => …) does not.
  const isWrapper = type === 'call_expression' && field(value, 'function')?.type === 'identifier';
  const inner = isWrapper ? field(value, 'arguments')?.firstNamedChild?.type : type;
  return inner && FUNCTIONS.has(inner) ? { kind: functionKind, name } : undefined;
}

function variable(node: Node): Declared | undefined {
  const [name, value] = [field(node, 'name'), field(node, 'value')];
  if (name?.type !== 'identifier') return undefined;
  const declared = valued(name, value, 'function');
  if (declared && !declared.needsMembers) return declared;
  const statement = node.parent;
  if (!['program', 'export_statement'].includes(statement?.parent?.type ?? '')) return declared;
  const callee = field(value, 'function');
  if (callee?.type === 'identifier' && callee.text === 'require') return undefined;
  return { kind: statement?.firstChild?.type ?? 'const', name };
}

function pair(node: Node): Declared | undefined {
  const key = field(node, 'key');
  const name = key?.type === 'string' ? (key.firstNamedChild ?? undefined) : key;
  return valued(name, field(node, 'value'), 'method');
}

/** `exports.save = …`, `Cart.prototype.add = …` */
function assignment(node: Node): Declared | undefined {
  const target = field(node, 'left');
  const name = target?.type === 'identifier' ? target : field(target, 'property');
  const declared = name && valued(name, field(node, 'right'), 'function');
  if (!declared) return undefined;
  if (name.text === 'exports') return declared.needsMembers ? undefined : ownName(field(node, 'right'), declared);
  const owner = /^([\w$]+)(\.prototype)?$/.exec(field(target, 'object')?.text ?? '')?.[1];
  return { ...declared, owner: ['this', 'exports', 'window'].includes(owner ?? '') ? undefined : owner };
}

const ownName = (value: Node | undefined, { kind }: Declared): Declared => ({ kind, name: field(value, 'name') });

function namedExpression(node: Node, kind: string): Declared | undefined {
  const name = field(node, 'name');
  return name && !NAMING.has(node.parent?.type ?? '') ? { kind, name } : undefined;
}

/** After a missing brace, `if (a) {` parses as the next method. */
function method(node: Node): Declared | undefined {
  const name = field(node, 'name');
  return ['if', 'for', 'while', 'switch'].includes(name?.text ?? '') ? undefined : { kind: 'method', name };
}

function classField(node: Node): Declared {
  const name = field(node, 'name') ?? field(node, 'property');
  const declared = valued(name, field(node, 'value'), 'method');
  return declared && !declared.needsMembers ? declared : { kind: 'property', name };
}

export const JAVASCRIPT: Rules = {
  function_declaration: 'function',
  generator_function_declaration: 'function',
  function_signature: 'signature',
  function_expression: (node) => namedExpression(node, 'function'),
  class_declaration: 'class',
  abstract_class_declaration: 'class',
  interface_declaration: 'interface',
  type_alias_declaration: 'type',
  enum_declaration: 'enum',
  internal_module: 'namespace',
  method_definition: method,
  method_signature: 'signature',
  abstract_method_signature: 'method',
  field_definition: classField,
  public_field_definition: classField,
  variable_declarator: variable,
  assignment_expression: assignment,
  pair,
};
