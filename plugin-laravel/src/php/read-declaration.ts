import type { Attribute, Fn, Parameter, PhpClass, TypeName } from './ast.ts';
import { type DocTag, docTags, shortName } from './names.ts';
import { read, readArguments } from './read-expression.ts';
import { isName, lineOf, type Part, partsOf, partsWithComments, type Source } from './source.ts';

const KINDS: Record<string, PhpClass['kind']> = {
  trait_declaration: 'trait',
  interface_declaration: 'interface',
  enum_declaration: 'enum',
};

/** Most of a class's maps stay empty, and an empty Map is heavy. */
const NONE = new Map<string, never>();

const isType = ({ type }: Part): boolean => type.endsWith('_type');

const isHiding = (source: Source, part: Part): boolean =>
  part.type === 'visibility_modifier' && source.glance(part).toLowerCase() !== 'public';

export const emptyClass = (file: string, line: number): PhpClass => ({
  name: `class@${file}:${line}`,
  kind: 'class',
  file,
  line,
  isAbstract: false,
  interfaces: [],
  traits: [],
  traitAliases: new Map(),
  methods: new Map(),
  properties: new Map(),
  documented: new Map(),
  constants: new Map(),
  attributes: [],
});

export function readClass(source: Source, declaration: Part, comment?: string): PhpClass {
  const declared = { ...emptyClass(source.file, lineOf(declaration)), kind: KINDS[declaration.type] ?? 'class' };
  for (const { tag, type: written, variable = '' } of docTags(comment)) {
    const type = tag === 'property' || tag === 'mixin' ? source.names.type(written) : undefined;
    if (type) declared.documented.set(variable, type);
    if (tag === 'extends') declared.typeArgument = source.names.type(written)?.of;
  }
  for (const part of partsOf(declaration)) {
    if (part.type === 'name')
      Object.assign(declared, { name: source.names.declare(source.text(part)), line: lineOf(part) });
    else if (part.type === 'abstract_modifier') declared.isAbstract = true;
    else if (part.type === 'attribute_list') declared.attributes = readAttributes(source, part);
    else if (part.type === 'base_clause') declared.parent = classNames(source, partsOf(part))[0];
    else if (part.type === 'class_interface_clause') declared.interfaces = classNames(source, partsOf(part));
    else if (part.type.endsWith('declaration_list')) readMembers(source, part, declared);
  }
  for (const key of ['traitAliases', 'methods', 'properties', 'documented', 'constants'] as const)
    if (declared[key].size === 0) declared[key] = NONE;
  source.classes.push(declared);
  return declared;
}

function readMembers(source: Source, list: Part, owner: PhpClass): void {
  let comment: string | undefined;
  for (const member of partsWithComments(list)) {
    if (member.type === 'method_declaration') addMethod(owner, readFunction(source, member, comment));
    else if (member.type === 'property_declaration') readProperties(source, member, owner, comment);
    else if (member.type === 'use_declaration') readTraitUse(source, member, owner);
    else if (member.type === 'enum_case') readConstant(source, member, owner);
    else if (member.type === 'const_declaration') {
      for (const part of partsOf(member)) if (part.type === 'const_element') readConstant(source, part, owner);
    } else if (member.type === 'ERROR') readMembers(source, member, owner);
    comment = member.type === 'comment' ? source.glance(member) : undefined;
  }
}

function addMethod(owner: PhpClass, method: Fn): void {
  owner.methods.set(method.name.toLowerCase(), method);
  for (const { name, type, promoted } of method.parameters) {
    if (promoted) owner.properties.set(name, { type, line: method.line });
  }
}

function readConstant(source: Source, element: Part, owner: PhpClass): void {
  const [name, value] = partsOf(element).filter(({ type }) => type !== 'attribute_list');
  if (!name) return;
  const text = source.text(name);
  owner.constants.set(text, value ? read(source, value) : { kind: 'literal', value: text, line: lineOf(name) });
}

function readProperties(source: Source, declaration: Part, owner: PhpClass, comment: string | undefined): void {
  const parts = partsOf(declaration);
  const documented = docTags(comment).find(({ tag }) => tag === 'var');
  const type = typeOf(source, parts.find(isType), documented);
  const written = parts.find(isType);
  const list = parts.find((part) => part.type === 'attribute_list');
  const traits = {
    isHidden: parts.some((part) => part.type === 'static_modifier' || isHiding(source, part)),
    refusesNull: written && !/\?|\b(null|mixed)\b/i.test(source.glance(written)),
    attributes: list && readAttributes(source, list),
  };
  for (const element of parts.filter((part) => part.type === 'property_element')) {
    const [name, value] = partsOf(element);
    if (!name) continue;
    owner.properties.set(source.text(name).slice(1), {
      ...traits,
      type,
      value: value && read(source, value),
      line: lineOf(name),
    });
  }
}

function readTraitUse(source: Source, declaration: Part, owner: PhpClass): void {
  const parts = partsOf(declaration);
  owner.traits.push(...classNames(source, parts));
  for (const clause of parts.flatMap((part) => (part.type === 'use_list' ? partsOf(part) : []))) {
    const [original, ...rest] = partsOf(clause);
    const alias = rest.find(isName);
    if (!original || !alias) continue;
    const [method = '', trait] = source.text(original).split('::').reverse();
    if (clause.type === 'use_as_clause') owner.traitAliases.set(source.text(alias).toLowerCase(), method.toLowerCase());
    // `insteadof`: lookups take the first trait that has the method.
    else if (trait) owner.traits.unshift(source.names.resolve(trait));
  }
}

export function readFunction(source: Source, declaration: Part, comment?: string): Fn {
  const fn: Fn = { name: '', file: source.file, line: lineOf(declaration), parameters: [] };
  const tags = docTags(comment);
  const parts = partsOf(declaration);
  const arrowBody = declaration.type === 'arrow_function' ? parts.pop() : undefined;
  for (const part of parts) {
    if (part.type === 'name') Object.assign(fn, { name: source.text(part), line: lineOf(part) });
    else if (isHiding(source, part)) fn.isHidden = true;
    else if (part.type === 'static_modifier') fn.isStatic = true;
    else if (part.type === 'attribute_list') fn.attributes = readAttributes(source, part);
    else if (part.type === 'compound_statement') fn.body = read(source, part);
    else if (part.type === 'formal_parameters') {
      fn.parameters = partsOf(part).map((parameter) => readParameter(source, parameter, tags));
    }
  }
  if (arrowBody) fn.body = { kind: 'return', value: read(source, arrowBody) };
  const documented = tags.find(({ tag }) => tag === 'return');
  fn.returns = typeOf(source, parts.find(isType), documented);
  return fn;
}

function readParameter(source: Source, declaration: Part, tags: DocTag[]): Parameter {
  const parts = partsOf(declaration);
  const position = parts.findIndex(({ type }) => type === 'variable_name' || type === 'by_ref');
  const [variable, value] = position < 0 ? [] : parts.slice(position);
  const name = variable ? source.text(variable).replace(/^[&\s]*\$/, '') : '';
  const documented = tags.find((tag) => tag.tag === 'param' && tag.variable === name);
  return {
    name,
    type: typeOf(source, parts.find(isType), documented),
    default: value && read(source, value),
    variadic: declaration.type === 'variadic_parameter',
    promoted: declaration.type === 'property_promotion_parameter',
  };
}

/** The declared type is the truth; a comment may only say what it holds, or which model it is. */
function typeOf(source: Source, declaredPart: Part | undefined, tag: DocTag | undefined): TypeName | undefined {
  const declared = declaredPart && source.names.type(source.glance(declaredPart));
  const documented = tag && source.names.type(tag.type);
  if (!declared || (documented && shortName(declared.name) === 'Model')) return documented;
  return documented?.of ? { name: declared.name, of: documented.of } : declared;
}

const classNames = (source: Source, parts: Part[]): string[] =>
  parts.filter(isName).map((part) => source.names.resolve(source.glance(part)));

const readAttributes = (source: Source, list: Part): Attribute[] =>
  partsOf(list)
    .flatMap(partsOf)
    .flatMap((attribute) => {
      const [name, args] = partsOf(attribute);
      if (!name) return [];
      return { name: source.names.resolve(source.glance(name)), args: readArguments(source, args), line: lineOf(name) };
    });
