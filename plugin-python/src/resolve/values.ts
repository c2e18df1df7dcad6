import type { Location } from 'webscope/plugin';
import type { ClassDefinition, Expression, FunctionDefinition, Scalar } from '../syntax/nodes.ts';
import type { Scope } from './scope.ts';

/** What a name stands for, as far as reading the source can tell. */
export type Value = Constant | List | Dict | Module | Class | Func | Library | Made | Member | Generic | Unknown;

export interface Constant {
  kind: 'constant';
  value: Scalar;
  /** The setting that was taken at its default. */
  assumed?: string;
}

/** A list, tuple or set. A part that could not be read is one `Unknown` item. */
export interface List {
  kind: 'list';
  items: Value[];
}

export interface Dict {
  kind: 'dict';
  entries: Map<string, Value>;
  /** It has entries that could not be read. */
  open?: boolean;
  loads?: Load[];
  rivals?: Rival[];
}

/** What an entry of a dict would be, had an `if` gone the other way. */
export interface Rival extends Location {
  key: string;
  value: Value;
  /** Not even the default of a variable decides that `if`. */
  isUndecided: boolean;
}

/** A call that fills a dict from outside the source, such as Flask's `config.from_pyfile(…)`. */
export interface Load extends Arguments, Location {
  method: string;
  isConditional: boolean;
  /** The entries that it may replace. */
  over: Map<string, Value>;
}

export interface Module {
  kind: 'module';
  path: string;
  scope: Scope;
}

export interface Class extends Location {
  kind: 'class';
  name: string;
  node: ClassDefinition;
  scope: Scope;
  bases: Value[];
  keywords: Arguments['kwargs'];
  decorators: Value[];
  /** The method resolution order: itself first, library bases included. */
  lineage: Value[];
  /** Kept by the function of this name. */
  libraryBases: string[] | undefined;
}

export interface Func extends Location {
  kind: 'function';
  name: string;
  node: FunctionDefinition;
  scope: Scope;
  decorators: Value[];
  owner?: Class;
  self?: Value;
}

/** A name from outside the project: `django.urls.path`. */
export interface Library {
  kind: 'library';
  name: string;
  /** The last part of the name. */
  short: string;
}

export interface Arguments {
  args: Value[];
  kwargs: ReadonlyMap<string, Value>;
}

/** Shared, since most calls have none and are kept. */
export const NO_KEYWORDS: Arguments['kwargs'] = new Map();

/** An instance, or the result of a library call. What was done to it is recorded, for the framework readers. */
export interface Made extends Arguments, Location {
  kind: 'made';
  by: Value;
  attributes: Map<string, Value>;
  /** The library calls made on it, in order. */
  calls: Made[];
  /** The undecided `if` that it was made under. */
  condition?: string;
}

/** An attribute that a library supplies to a project value: `router.get`, `Invoice.objects`. */
export interface Member {
  kind: 'member';
  of: Value;
  name: string;
}

/** `Mapped[int]`, and `int | None` as a `Union`. */
export interface Generic {
  kind: 'generic';
  base: Value;
  args: Value[];
}

export interface Unknown {
  kind: 'unknown';
  origin?: { file: string; node: Expression };
}

export const UNKNOWN: Unknown = { kind: 'unknown' };
export const constant = (value: Scalar, assumed?: string): Constant => ({ kind: 'constant', value, assumed });
export const list = (items: Value[]): List => ({ kind: 'list', items });
export const dict = (entries: Iterable<[string, Value]> = []): Dict => ({ kind: 'dict', entries: new Map(entries) });
export const library = (name: string, short = name.slice(name.lastIndexOf('.') + 1)): Library => ({
  kind: 'library',
  name,
  short,
});
export const NONE = constant(null);

export const scalarOf = (value?: Value): Scalar | undefined => (value?.kind === 'constant' ? value.value : undefined);

export function textOf(value?: Value): string | undefined {
  const scalar = scalarOf(value);
  return typeof scalar === 'string' ? scalar : undefined;
}

export function numberOf(value?: Value): number | undefined {
  const scalar = scalarOf(value);
  return typeof scalar === 'number' ? scalar : undefined;
}

export const itemsOf = (value?: Value): Value[] => (value?.kind === 'list' ? value.items : []);

export const textsOf = (value?: Value): string[] =>
  itemsOf(value)
    .map(textOf)
    .filter((text) => text !== undefined);

export const isAbsent = (value?: Value): boolean => value === undefined || scalarOf(value) === null;

export const assumptionOf = (...values: (Value | undefined)[]): string | undefined =>
  values.find((value): value is Constant => value?.kind === 'constant' && value.assumed !== undefined)?.assumed;

export const assume = (value: Value, assumed?: string): Value =>
  assumed && value.kind === 'constant' ? constant(value.value, value.assumed ?? assumed) : value;

/** An argument that may be given by keyword or, when it has a position, by that. */
export const argument = (call: Arguments, name: string, position = -1): Value | undefined =>
  call.kwargs.get(name) ?? call.args[position];

/** The last part of a value's name; for a result, that of what made it. */
export function shortName(value?: Value): string {
  if (value?.kind === 'made') return shortName(value.by);
  if (value?.kind === 'generic') return shortName(value.base);
  if (value?.kind === 'library') return value.short;
  return value && 'name' in value ? value.name : '';
}

export const locationOf = ({ file, line }: Location): Location => ({ file, line });
