import type { Fn, PhpClass } from './ast.ts';
import { docTags } from './names.ts';
import { readExpression } from './read-expression.ts';
import {
  expectVariableName,
  type Preamble,
  readFunction,
  readPreamble,
  readType,
  skipHooks,
  typeOf,
} from './read-function.ts';
import { skipStatement, VISIBILITIES } from './read-statement.ts';
import type { Source } from './source.ts';

/** Most of a class's maps stay empty, and an empty Map is heavy. */
const NONE = new Map<string, never>();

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

/** From after its name on. */
export function readClass(source: Source, preamble: Preamble, named?: Pick<PhpClass, 'name' | 'kind'>): PhpClass {
  const { line, comment, attributes = [], isAbstract = false } = preamble;
  const declared: PhpClass = { ...emptyClass(source.file, line), attributes, isAbstract, ...named };
  for (const { tag, type: written, variable = '' } of docTags(comment)) {
    const type = tag === 'property' || tag === 'mixin' ? source.names.type(written) : undefined;
    if (type) declared.documented.set(variable, type);
    if (tag === 'extends') declared.typeArgument = source.names.type(written)?.of;
  }
  if (source.take(':')) readType(source);
  if (source.take('extends')) declared.parent = readClassNames(source)[0];
  if (source.take('implements')) declared.interfaces = readClassNames(source);
  source.expect('{');
  do {
    while (source.kind !== 'end' && !source.is('}')) readMember(source, declared);
    source.expect('}');
    // A brace too many has closed the class before these members.
  } while (named && VISIBILITIES.has(source.token) && !source.fail());
  for (const key of ['traitAliases', 'methods', 'properties', 'documented', 'constants'] as const)
    if (declared[key].size === 0) declared[key] = NONE;
  source.classes.push(declared);
  return declared;
}

function readClassNames(source: Source): string[] {
  const names = [source.expectClassName()];
  while (source.take(',')) names.push(source.expectClassName());
  return names;
}

function readMember(source: Source, owner: PhpClass): void {
  const preamble = readPreamble(source);
  if (source.is('function')) addMethod(source, owner, readFunction(source, preamble));
  else if (source.take('const') || source.take('case')) readConstants(source, owner);
  else if (source.take('use')) readTraitUse(source, owner);
  else if (preamble.hasModifier) readProperties(source, owner, preamble);
  else skipStatement(source);
}

function addMethod(source: Source, owner: PhpClass, method: Fn): void {
  if (!method.name) source.errorLine ??= method.line;
  owner.methods.set(method.name.toLowerCase(), method);
  for (const { name, type, promoted } of method.parameters) {
    if (promoted) owner.properties.set(name, { type, line: method.line });
  }
}

function readConstants(source: Source, owner: PhpClass): void {
  if (!source.isFollowedBy(/[=;]/y)) readType(source);
  do {
    const { line } = source;
    const name = source.expectName();
    owner.constants.set(name, source.take('=') ? readExpression(source) : { kind: 'literal', value: name, line });
  } while (source.continues(';'));
}

function readProperties(source: Source, owner: PhpClass, { comment, attributes, isStatic, isHidden }: Preamble): void {
  const written = readType(source);
  const documented = docTags(comment).find(({ tag }) => tag === 'var');
  const type = typeOf(source, written, documented);
  const refusesNull = written === undefined ? undefined : !/\?|\b(null|mixed)\b/i.test(written);
  do {
    const { line } = source;
    const name = expectVariableName(source);
    const value = source.take('=') ? readExpression(source) : undefined;
    owner.properties.set(name, { isHidden: isStatic || isHidden, refusesNull, attributes, type, value, line });
  } while (source.take(','));
  if (source.is('{')) skipHooks(source);
  else source.expect(';');
}

function readTraitUse(source: Source, owner: PhpClass): void {
  owner.traits.push(...readClassNames(source));
  if (source.take(';') || !source.expect('{')) return;
  while (source.kind === 'name') {
    const trait = source.isFollowedBy(/::/y) ? source.expectClassName() : undefined;
    source.take('::');
    const method = source.expectName().toLowerCase();
    if (trait && source.take('insteadof')) {
      // Lookups take the first trait that has the method.
      owner.traits.unshift(trait);
      readClassNames(source);
    } else {
      source.expect('as');
      readPreamble(source);
      if (!source.is(';')) owner.traitAliases.set(source.expectName().toLowerCase(), method);
    }
    source.expect(';');
  }
  source.expect('}');
}
