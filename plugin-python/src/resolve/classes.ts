import { indexBy } from '../index-by.ts';
import { memoize } from '../memoize.ts';
import type { Assignment, FunctionDefinition } from '../syntax/nodes.ts';
import type { Resolver } from './resolver.ts';
import { type Class, type Func, shortName, type Value } from './values.ts';

/** Depth first, keeping each base's last appearance: the same as Python's order for all but contrived hierarchies. */
export function linearize(cls: Class): Value[] {
  const all: Value[] = [];
  for (const base of cls.bases) all.push(...(base.kind === 'class' ? base.lineage : [base]));
  return [cls, ...all.filter((base, index) => all.lastIndexOf(base) === index)];
}

export const projectLineage = (cls: Class): Class[] => cls.lineage.filter((base) => base.kind === 'class');

/** The dotted names of the bases that come from libraries. `db.Model` is named after what made `db`. */
export function libraryBases(cls: Class): string[] {
  cls.libraryBases ??= cls.lineage.filter(({ kind }) => kind !== 'class' && kind !== 'unknown').map(libraryName);
  return cls.libraryBases;
}

export function libraryName(value: Value): string {
  if (value.kind === 'library') return value.name;
  if (value.kind === 'member') return `${libraryName(value.of)}.${value.name}`;
  if (value.kind === 'made') return libraryName(value.by);
  if (value.kind === 'generic') return libraryName(value.base);
  return value.kind === 'class' ? (libraryBases(value)[0] ?? '') : '';
}

/** Whether a class, a library name or an instance comes from a library class whose dotted name matches. */
export function isA(value: Value | undefined, pattern: RegExp): boolean {
  const type = value?.kind === 'made' ? value.by : value;
  if (type?.kind !== 'class') return type !== undefined && type.kind !== 'made' && pattern.test(libraryName(type));
  for (const name of libraryBases(type)) if (pattern.test(name)) return true;
  return false;
}

/** An attribute that the project's classes define, looking past `after` as `super()` does. */
export function inherited(cls: Class, name: string, after?: Class): Value | undefined {
  for (const base of after ? cls.lineage.slice(cls.lineage.indexOf(after) + 1) : cls.lineage) {
    const value = base.kind === 'class' ? base.scope.own(name) : undefined;
    if (value) return value;
  }
  return undefined;
}

export function methodOf(cls: Class, name: string): Func | undefined {
  const value = inherited(cls, name);
  return value?.kind === 'function' ? value : undefined;
}

const byMember = memoize(({ classes }: Resolver) => indexBy(classes, ({ scope }) => scope.names.keys()));

/** The classes whose own body defines this name. For a program whose modules have all been followed. */
export const classesDefining = (name: string, resolver: Resolver): Class[] => byMember(resolver).get(name) ?? [];

export interface Declared {
  name: string;
  owner: Class;
  value?: Value;
  statement?: Assignment;
  file: string;
  line: number;
}

/** What the bodies of these classes declare. Given nearest first, they are listed base first, and the nearest wins. */
export function declaredIn(classes: Class[]): Declared[] {
  const found = new Map<string, Declared>();
  for (const owner of classes.toReversed()) {
    const { scope, file } = owner;
    for (const name of [...scope.declarations.keys(), ...scope.names.keys()]) {
      if (name.startsWith('__') || found.get(name)?.owner === owner) continue;
      const value = scope.own(name);
      const statement = scope.declarations.get(name);
      const line = statement?.line ?? (value && 'node' in value ? value.line : owner.line);
      found.set(name, { name, owner, value, statement, file, line });
    }
  }
  return [...found.values()];
}

export const isDecorated = (func: Func, pattern: RegExp): boolean =>
  func.decorators.some((decorator) => pattern.test(shortName(decorator)));

export const isProperty = (func: Func): boolean => isDecorated(func, /property$|^declared_attr$|^directive$/);

/** `Class.method`, or a function's own name. */
export const qualifiedName = ({ owner, name }: Func): string => (owner ? `${owner.name}.${name}` : name);

/** Whether a function's body has this name, attribute, keyword or string anywhere. */
export const mentions = ({ node }: Func, word: string): boolean =>
  ['name', 'value'].some((key) => bodyAsJson(node).includes(`"${key}":${JSON.stringify(word)}`));

const bodyAsJson = memoize(({ body }: FunctionDefinition): string => JSON.stringify(body));
