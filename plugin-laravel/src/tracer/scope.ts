import type { Location } from 'webscope/plugin';
import type { Fn, Node, PhpClass } from '../php/ast.ts';
import type { PassedName } from './passed-names.ts';
import type { Input, Instance, Shape, View } from './shapes.ts';

/** One function while it is traced. */
export interface Scope {
  file: string;
  fn?: Fn;
  /** What `self` and `static` mean. */
  self?: PhpClass;
  static?: PhpClass;
  this?: Instance;
  variables: Map<string, Shape>;
  /** Variables that a `@var` comment has typed. */
  hinted: string[];
  results: Shape[];
  /** The fields that enclosing conditions have tested. */
  tested: Tested[];
  trace: Trace;
}

export interface Tested {
  path: string;
  /** The condition is known to rule out a null. */
  isSure: boolean;
}

/**
 * What one function does, given its arguments. Closures count towards the function that holds them.
 * Traces are many and most lists stay empty, so they are arrays that may repeat an item, not Sets. Each list that is
 * only declared here is named in `LISTS`, and made on first use.
 */
export class Trace {
  lists?: { -readonly [Name in List]?: Trace[Name] };
  result: Shape;
  /** The receiver's properties afterwards. */
  state?: ReadonlyMap<string, Shape>;
  /** The columns that its callers name. */
  passed?: PassedName[];
  callees: Trace[] = [];
  declare readonly models: string[];
  /** Tables queried without a model. */
  declare readonly tables: string[];
  /** Tables whose columns it sets. */
  declare readonly written: string[];
  /** The rows that it adds, changes or deletes. */
  declare readonly changes: Change[];
  /** The columns that it sets one by one to something other than a field as it came, be that a field with a default. */
  declare readonly overwritten: { table: string; column: string; isDefault: boolean }[];
  /** What it asks a policy or a gate. */
  declare readonly abilities: { name: string; model?: string }[];
  declare readonly writes: InputWrite[];
  declare readonly validations: Validation[];
  /** Columns, as `table.column`, that were searched for a field's value. */
  declare readonly lookups: string[];
  declare readonly caught: string[];
  declare readonly renders: View['renders'];
  /** Given to every template, by `View::share()`. */
  shared?: Map<string, Shape>;
  declare readonly templates: Trace[];
  /** The links and forms of a template. The node is the same in each of its traces. */
  declare readonly requests: (Location & { method: string; url: Shape; node?: Node })[];
  /** What it shows, sends or calls that is not followed. */
  declare readonly unread: (Location & { what: string })[];
  /** The classes of the events that it dispatches. */
  declare readonly events: string[];
  /** The events that it sends to the components on the screen. */
  declare readonly signals: (Location & { name: string; opens?: string })[];
  /** Props given to Inertia pages. */
  declare readonly props: Shape[];
  /** What it gives to `response()->json()`. */
  declare readonly replies: Shape[];
  /** A paginator's links may then lead to another route. */
  setsPaginatorPath = false;
  /** Where it saves or deletes something whose class is not known. */
  declare readonly doubts: Location[];
  /** Where it uses a model's relation or method on something whose class is not known. */
  declare readonly untyped: (Location & { models: string[] })[];
  /** It runs SQL whose text is not known. */
  runsUnknownSql = false;
  /** Classes that it needs and the project lacks. */
  declare readonly missing: (Location & { name: string })[];

  constructor(
    readonly file: string,
    readonly fn?: Fn,
    readonly owner?: PhpClass,
  ) {}

  /** This trace and all that it leads to, nearest first. */
  closure(edges: 'callees' | 'templates' = 'callees'): Trace[] {
    const reached = new Set<Trace>([this]);
    for (const trace of reached) for (const next of trace[edges]) reached.add(next);
    return [...reached];
  }
}

type List = (typeof LISTS)[number];

const LISTS = [
  'renders',
  'doubts',
  'models',
  'tables',
  'written',
  'changes',
  'overwritten',
  'abilities',
  'writes',
  'validations',
  'lookups',
  'caught',
  'templates',
  'requests',
  'unread',
  'events',
  'signals',
  'props',
  'replies',
  'untyped',
  'missing',
] as const;

for (const name of LISTS) {
  Object.defineProperty(Trace.prototype, name, {
    get(this: Trace) {
      this.lists ??= {};
      this.lists[name] ??= [];
      return this.lists[name];
    },
  });
}

/** One list of all these traces. Unlike reading it from each, this makes no empty ones. */
export function listed<Name extends List>(traces: Trace[], name: Name): Trace[Name] {
  const all: unknown[] = [];
  for (const { lists } of traces) for (const item of lists?.[name] ?? []) all.push(item);
  return all as Trace[Name];
}

export interface Change {
  table: string;
  /** Given when the change fires this model's events. */
  model?: string;
  how: 'create' | 'update' | 'save' | 'delete' | 'forceDelete' | 'restore';
}

/** The request's data on its way to a table. */
export interface InputWrite extends Location {
  table: string;
  /** Missing when every field goes to the column of its own name. */
  column?: string;
  input: Input;
  model?: string;
  /** The model whose guard filters the fields. */
  guardedBy?: string;
  symbol?: string;
  /** The write copes with an existing row, as `updateOrCreate` does. */
  tolerant?: boolean;
}

export interface Validation extends Location {
  data: Shape;
  rules: Node;
  scope: Pick<Scope, 'file' | 'fn' | 'self' | 'static' | 'variables'>;
  /** The fields, by path, that are never null, or `maybe` never, whatever their rules allow. */
  neverNull?: Map<string, true | 'maybe'>;
}

export const symbolOf = ({ trace: { fn } }: Scope): string | undefined => fn?.name || undefined;

/** A field as it is under the conditions that have tested it. */
export function asTested<Value extends Shape>({ tested }: Scope, value: Value): Value {
  if (value?.kind !== 'input' || value.defaulted === true) return value;
  const own = tested.filter(({ path }) => path === value.path);
  return own.length === 0 ? value : { ...value, defaulted: own.some(({ isSure }) => isSure) || 'maybe' };
}
