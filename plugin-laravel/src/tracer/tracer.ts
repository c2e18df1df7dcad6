import type { Location } from 'webscope/plugin';
import type { Knowledge } from '../framework/knowledge.ts';
import type { Templates } from '../framework/templates.ts';
import type { Fn, Parameter, PhpClass } from '../php/ast.ts';
import type { Member } from '../php/codebase.ts';
import { ColumnLog } from './column-log.ts';
import { either } from './either.ts';
import type { Framework, Library } from './framework.ts';
import { passedNames, tieAgain } from './passed-names.ts';
import { asTested, type Scope, Trace } from './scope.ts';
import { asArgument, type Callback, type Instance, listOf, type Shape } from './shapes.ts';
import { ContextKeys, signatureOf } from './signature.ts';
import { visit } from './visit.ts';

/** Past this many different sets of arguments, a function is traced by its arguments' classes alone. */
const MOST_CONTEXTS = 80;

const DEEPEST = 40;

type State = ReadonlyMap<string, Shape>;

const NO_STATE: State = new Map();

/** One function of one class, and how many sets of arguments it was traced with. */
interface Contexts {
  id: number;
  amount: number;
  isRunning: boolean;
}

/** Follows values through the app's code, and notes what they touch. Each function is traced once per set of arguments. */
export class Tracer {
  readonly log: ColumnLog;
  /** Where tables are queried without a model. */
  readonly queries: (Location & { table: string; connection?: string })[] = [];
  /** The fields that were read since a condition began. */
  fieldsRead: string[] = [];
  /** What middleware leaves in the request's `attributes`. */
  readonly requestAttributes = new Map<string, Shape>();
  /** Closures that may still be waiting for their arguments. */
  readonly callbacks: Callback[] = [];
  readonly libraries: Library[] = [];
  private readonly contexts = new Map<PhpClass | undefined, Map<Fn, Contexts>>();
  private readonly met = new Set<Fn>();
  /** One Map for all, since most functions have a single trace. */
  private readonly traces = new Map<string, Trace>();
  private readonly lastStates = new Map<PhpClass | undefined, State>();
  private readonly keys = new ContextKeys();
  private readonly running = new Set<Fn>();
  private depth = 0;
  private nextId = 1;

  constructor(
    readonly knowledge: Knowledge,
    readonly templates: Templates,
    readonly framework: Framework,
  ) {
    this.log = new ColumnLog(knowledge);
  }

  hasTraced(fn: Fn, late: PhpClass | 'any'): boolean {
    return late === 'any' ? this.met.has(fn) : (this.contexts.get(late)?.has(fn) ?? false);
  }

  /** Traces a call, and adds it to the caller's trace. */
  call(caller: Scope, method: Member<Fn> | Fn, receiver: Instance | PhpClass | undefined, args: Shape[]): Shape {
    const given = caller.tested.length === 0 ? args : args.map((arg) => asTested(caller, arg));
    const trace = this.trace(method, receiver, given, true);
    caller.trace.callees.push(trace);
    if (receiver?.kind !== 'instance') return trace.result;
    if (trace.state && trace.state.size + (receiver.state?.size ?? 0) > 0) receiver.state = new Map(trace.state);
    const { result } = trace;
    // A fluent method returns its receiver, not the one that it was first traced with.
    return result?.kind === 'instance' && result.class === receiver.class && result.state === trace.state
      ? receiver
      : result;
  }

  trace(
    method: Member<Fn> | Fn,
    receiver: Instance | PhpClass | undefined,
    given: Shape[],
    hasCaller = this.depth > 0,
  ): Trace {
    const { declaration: fn, owner } = 'owner' in method ? method : { declaration: method, owner: undefined };
    const late = receiver?.kind === 'instance' ? this.knowledge.codebase.find(receiver.class) : receiver;
    const contexts = this.contextsOf(fn, late);
    let bound = receiver?.kind === 'instance' && !fn.isStatic ? receiver : undefined;
    let args = given;
    // With no caller in sight, a parameter may be anything: `sync($save = false)` is then not the same as `$this->sync()`.
    const isOpen = !hasCaller && fn.parameters.slice(given.length).some(hasPlainDefault);
    const id = isOpen ? -contexts.id : contexts.id;
    let key = this.keys.of(id, bound, args);
    let known = this.traces.get(key);
    if (!known && contexts.amount >= MOST_CONTEXTS) {
      args = args.map(coarse);
      bound &&= { kind: 'instance', class: bound.class };
      key = this.keys.of(id, bound, args);
      known = this.traces.get(key);
    }
    if (known?.passed) tieAgain(this.log, known.passed, args);
    if (known) return known;

    const trace = new Trace(fn.file, fn, late);
    const declared = this.framework.types.shapeOfType(
      this.framework.types.withTypeArgument(fn.returns, owner, late),
      late,
    );
    trace.result = declared;
    // A method may run inside itself for another class, as a base class's does.
    if (contexts.isRunning || this.depth >= DEEPEST) return trace;
    this.traces.set(key, trace);
    contexts.amount++;
    contexts.isRunning = true;
    if (this.depth++ === 0) this.log.latest.length = 0;
    const tied = this.log.latest.length;
    const self = bound && { ...bound, state: new Map(bound.state) };
    const scope = newScope(trace, owner, self);
    const result = this.run(fn, scope, args, hasCaller);
    this.templates.render(this, trace);
    this.depth--;
    const passed = this.log.latest.length > tied ? passedNames(args, this.log.latest.slice(tied)) : [];
    if (passed.length > 0) trace.passed = passed;
    // A copy has no spare room, and one edge to a callee is enough.
    if (trace.callees.length > 0) trace.callees = Array.from(new Set(trace.callees));
    contexts.isRunning = false;
    trace.result = this.framework.types.refine(result, declared);
    const isReturned = trace.result?.kind === 'instance' && trace.result.state === self?.state;
    trace.state = self && !isReturned ? this.shared(self.state, late) : self?.state;
    return trace;
  }

  runCallback(callback: Callback, args: Shape[]): Shape {
    const { fn, scope: outer } = callback;
    callback.wasRun = true;
    if (this.running.has(fn)) return undefined;
    this.running.add(fn);
    const scope: Scope = { ...outer, variables: new Map(outer.variables), results: [] };
    const result = this.run(fn, scope, args, this.depth > 1);
    this.running.delete(fn);
    // `use (&$result)`
    for (const [name, shape] of outer.variables)
      if (shape?.kind === 'null') outer.variables.set(name, scope.variables.get(name));
    return this.framework.types.refine(result, this.framework.types.shapeOfType(fn.returns, scope.static));
  }

  /** Visits a body, then the closures in it that nothing was seen to call. */
  runBody(body: Fn['body'], scope: Scope): Shape {
    const waiting = this.callbacks.length;
    visit(this, body, scope);
    for (const callback of this.callbacks.splice(waiting)) if (!callback.wasRun) this.runCallback(callback, []);
    return scope.results.length > 0 ? scope.results.reduce(either) : undefined;
  }

  needs(scope: Scope, { file, line }: Location, name: string): void {
    if (this.knowledge.codebase.autoloader.owns(name)) scope.trace.missing.push({ file, line, name });
  }

  private run(fn: Fn, scope: Scope, args: Shape[], usesDefaults: boolean): Shape {
    for (const [position, { name, type, default: fallback, variadic, promoted }] of fn.parameters.entries()) {
      const isDefault = position >= args.length && fallback?.kind === 'literal' && usesDefaults;
      const given = isDefault ? asArgument(fallback, visit(this, fallback, scope)) : args[position];
      const declared = this.framework.types.shapeOfType(type, scope.self);
      if (type && !declared && !this.knowledge.codebase.find(type.name)) this.needs(scope, fn, type.name);
      const shape = this.framework.types.refine(given, declared);
      scope.variables.set(name, variadic ? listOf(shape) : shape);
      if (promoted) remember(scope.this, name, shape, declared);
    }
    return this.runBody(fn.body, scope);
  }

  private contextsOf(fn: Fn, late: PhpClass | undefined): Contexts {
    const known = this.contexts.get(late)?.get(fn);
    if (known) return known;
    const contexts = { id: this.nextId++, amount: 0, isRunning: false };
    this.contexts.set(late, (this.contexts.get(late) ?? new Map()).set(fn, contexts));
    this.met.add(fn);
    return contexts;
  }

  /** Most methods leave their receiver as they found it, and a Map for each trace is heavy. */
  private shared(state: State, late: PhpClass | undefined): State {
    if (state.size === 0) return NO_STATE;
    const last = this.lastStates.get(late);
    if (last && isSame(last, state)) return last;
    this.lastStates.set(late, state);
    return state;
  }
}

const hasPlainDefault = (parameter: Parameter): boolean => parameter.default?.kind === 'literal';

function isSame(one: State, other: State): boolean {
  if (one.size !== other.size) return false;
  // The order counts, since it is part of a signature.
  const names = other.keys();
  for (const [name, shape] of one) if (names.next().value !== name || other.get(name) !== shape) return false;
  return true;
}

export const newScope = (trace: Trace, self?: PhpClass, receiver?: Instance): Scope => ({
  file: trace.file,
  fn: trace.fn,
  self,
  static: trace.owner,
  this: receiver,
  variables: new Map(),
  hinted: [],
  results: [],
  tested: [],
  trace,
});

/** Keeps a property's value when it says more than its declared type. */
export function remember(instance: Instance | undefined, name: string, shape: Shape, declared: Shape): void {
  if (!instance || !shape || shape.kind === 'null' || shape.kind === 'foreign') return;
  if (signatureOf(shape) === signatureOf(declared)) return;
  instance.state ??= new Map();
  instance.state.set(name, shape);
}

function coarse(shape: Shape): Shape {
  if (shape?.kind === 'instance')
    return { kind: 'instance', class: shape.class, isNew: shape.isNew, variesFor: shape.variesFor };
  if (shape?.kind === 'list') return listOf(coarse(shape.of));
  return shape?.kind === 'query' ? { ...shape, joined: new Map() } : undefined;
}
