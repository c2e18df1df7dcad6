import type { Node } from 'web-tree-sitter';
import type { Language } from '../../api/context.ts';
import { JAVASCRIPT } from './javascript.ts';
import { type Declared, field, type Rules } from './rule.ts';

const PHP: Rules = {
  function_definition: 'function',
  class_declaration: 'class',
  interface_declaration: 'interface',
  trait_declaration: 'trait',
  enum_declaration: 'enum',
  enum_case: 'case',
  method_declaration: 'method',
  const_element: (node) => ({ kind: 'const', name: node.firstNamedChild }),
  property_element: (node) => ({ kind: 'property', name: node.firstNamedChild }),
  property_promotion_parameter: 'property',
};

const PYTHON: Rules = {
  function_definition: 'function',
  class_definition: 'class',
  type_alias_statement: (node) => ({ kind: 'type', name: node.descendantsOfType('identifier')[0] }),
  assignment(node) {
    const name = field(node, 'left');
    if (name?.type !== 'identifier') return undefined;
    let scope = node.parent;
    while (scope && !scope.type.endsWith('_definition')) scope = scope.parent;
    return scope?.type === 'function_definition' ? undefined : { kind: scope ? 'property' : 'variable', name };
  },
};

const typeNameIn = (node: Node | undefined): Node | undefined =>
  node?.descendantsOfType('type_identifier')[0] ?? undefined;

const goGlobal = (kind: string) => (node: Node) => {
  let scope = node.parent;
  while (scope && /^(var|const)_/.test(scope.type)) scope = scope.parent;
  return scope?.type === 'source_file' ? { kind, name: field(node, 'name') } : undefined;
};

const GO: Rules = {
  function_declaration: 'function',
  method_declaration: (node) => ({
    kind: 'method',
    name: field(node, 'name'),
    owner: typeNameIn(field(node, 'receiver'))?.text,
  }),
  method_elem: 'method',
  type_spec: 'type',
  type_alias: 'type',
  const_spec: goGlobal('const'),
  var_spec: goGlobal('var'),
};

const RUST: Rules = {
  function_item: 'function',
  function_signature_item: 'function',
  struct_item: 'struct',
  union_item: 'union',
  enum_item: 'enum',
  trait_item: 'trait',
  type_item: 'type',
  mod_item: 'module',
  const_item: 'const',
  static_item: 'static',
  macro_definition: 'macro',
  impl_item: (node) => ({ kind: 'impl', name: typeNameIn(field(node, 'type')) ?? field(node, 'type') }),
};

const fieldDeclaration = (node: Node): Declared => ({
  kind: 'field',
  name: field(node.descendantsOfType('variable_declarator')[0], 'name'),
});

const JAVA_AND_C_SHARP: Rules = {
  class_declaration: 'class',
  interface_declaration: 'interface',
  enum_declaration: 'enum',
  record_declaration: 'record',
  struct_declaration: 'struct',
  annotation_type_declaration: 'annotation',
  delegate_declaration: 'delegate',
  method_declaration: 'method',
  constructor_declaration: 'constructor',
  local_function_statement: 'function',
  property_declaration: 'property',
  field_declaration: fieldDeclaration,
  constant_declaration: fieldDeclaration,
};

/** `class Billing::Invoice` */
const rubyScope = (kind: string) => (node: Node) => {
  const name = field(node, 'name');
  return { kind, name: field(name, 'name') ?? name, owner: field(name, 'scope')?.text };
};

const RUBY: Rules = {
  class: rubyScope('class'),
  module: rubyScope('module'),
  method: 'method',
  singleton_method: 'method',
  assignment(node) {
    const name = field(node, 'left');
    return name?.type === 'constant' ? { kind: 'const', name } : undefined;
  },
};

export const RULES: Record<Language, Rules> = {
  php: PHP,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  javascript: JAVASCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA_AND_C_SHARP,
  'c-sharp': JAVA_AND_C_SHARP,
  ruby: RUBY,
};
