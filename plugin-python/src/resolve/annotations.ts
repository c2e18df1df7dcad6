import type { Expression } from '../syntax/nodes.ts';
import { declaredIn, isA } from './classes.ts';
import { evaluateIn } from './expressions.ts';
import type { Scope } from './scope.ts';
import { scalarOf, shortName, textOf, UNKNOWN, type Value } from './values.ts';

const WRAPPERS = /^(Optional|Union|Mapped|Final|Required|NotRequired|Awaitable|Form|Body|PatchDict)$/;
const COLLECTIONS =
  /^([Ll]ist|[Ss]et|frozenset|Sequence|Iterable|Iterator|Generator|Collection|QuerySet|\w*Manager|Query|(WriteOnly|Dynamic)Mapped)$/;

/** A type hint with its wrappers taken off. */
export interface Annotation {
  type: Value;
  nullable: boolean;
  /** A collection of `type`. */
  many: boolean;
  /** The outermost wrapper, such as `Mapped` or `ClassVar`. */
  outer: string;
  /** What `Annotated` adds. */
  metadata: Value[];
  choices?: string[];
  /** Every hint on the way in, outermost first, since an alias such as `str_30` may be a key of a type map. */
  layers: Value[];
}

export function readAnnotation(node: Expression, scope: Scope): Annotation {
  const hint = evaluateIn(node, scope);
  const found: Annotation = {
    type: UNKNOWN,
    nullable: false,
    many: false,
    outer: shortName(hint),
    metadata: [],
    layers: [],
  };
  const types = new Set<Value>();

  function visit(value: Value): void {
    const name = shortName(value);
    const quoted = textOf(value);
    found.layers.push(value);
    if (quoted !== undefined) visitQuoted(quoted);
    else if (scalarOf(value) === null) found.nullable ||= !found.many;
    else if (value.kind !== 'generic') types.add(value);
    else if (name === 'Literal') found.choices = value.args.flatMap((choice) => textOf(choice) ?? []);
    else if (name === 'Annotated') {
      visit(value.args[0] ?? UNKNOWN);
      found.metadata.push(...value.args.slice(1));
    } else if (WRAPPERS.test(name) || COLLECTIONS.test(name)) {
      unwrap(name);
      for (const inner of name === 'Union' ? value.args : value.args.slice(0, 1)) visit(inner);
    } else types.add(value.base);
  }

  function unwrap(name: string): void {
    found.nullable ||= !found.many && (name === 'Optional' || name === 'None');
    found.many ||= COLLECTIONS.test(name);
  }

  function visitQuoted(text: string): void {
    for (const [, name = '', bracket] of text.matchAll(/([\w.]+)(\[)?/g)) {
      // With no bracket, `Collection` is the project's own class.
      if (name === 'None' || (bracket && (WRAPPERS.test(name) || COLLECTIONS.test(name)))) unwrap(name);
      else types.add(classNamed(name, scope));
    }
  }

  visit(hint);
  if (types.size === 1) [found.type = UNKNOWN] = types;
  found.choices ??= enumValues(found.type);
  return found;
}

/** A class named in a string: one that is in scope, else the only one of that name, as an ORM's registry finds it. */
export function classNamed(dotted: string, scope: Scope): Value {
  const name = dotted.slice(dotted.lastIndexOf('.') + 1);
  const visible = scope.lookup(name);
  if (visible.kind === 'class') return visible;
  const [only, another] = scope.resolver.classesNamed(name);
  return only && !another ? only : visible;
}

export function enumValues(type: Value | undefined): string[] | undefined {
  if (type?.kind !== 'class' || !isA(type, /(Enum|Choices)$/)) return undefined;
  return declaredIn([type]).flatMap(({ value }) => {
    const scalar = scalarOf(value?.kind === 'list' ? value.items[0] : value);
    return scalar === undefined ? [] : String(scalar);
  });
}
