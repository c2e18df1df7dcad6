import { posix } from 'node:path';
import type { Gap, Location } from 'webscope/plugin';
import type { Call, Fn, Node, PhpClass } from '../php/ast.ts';
import type { Codebase, Member } from '../php/codebase.ts';
import { callArrayMethod, callFunction, callHelperClass } from './builtins.ts';
import { branch, loop } from './control.ts';
import { type Frame, newFrame } from './frame.ts';
import { classConstant, classOf, propertyOf } from './members.ts';
import { applyOperator, negate } from './operators.ts';
import { assign, buildArray, elementOf } from './storage.ts';
import {
  Closure,
  derive,
  Instance,
  type Invocation,
  Native,
  Opaque,
  PhpArray,
  phpString,
  textOf,
  UNKNOWN,
  type Value,
} from './values.ts';

/** Plays the framework: answers a call that the project's code does not, or returns undefined. */
export type Framework = (receiver: string | Instance | Opaque | undefined, invocation: Invocation) => Value | undefined;

const MOST_STEPS = 2_000_000;

/**
 * Evaluates declarative PHP (routes, migrations, rules, settings) without PHP.
 * When a condition is not known, both of its branches run.
 */
export class Evaluator {
  readonly gaps: Gap[] = [];
  /** The files that were evaluated. */
  readonly visited = new Set<string>();
  /** The unknown conditions under which the current code runs. */
  readonly conditions: string[] = [];
  private readonly running = new Set<unknown>();
  private steps = 0;

  constructor(
    readonly codebase: Codebase,
    private readonly framework: Framework = () => undefined,
  ) {}

  gap(at: Location, reason: string): void {
    if (this.gaps.some((gap) => gap.file === at.file && gap.line === at.line)) return;
    this.gaps.push({ file: at.file, line: at.line, reason });
  }

  /** Runs a file, named by its path from the project's root, with or without a leading `/`. */
  include(path: string, from?: Partial<Frame>): Value | undefined {
    const relative = posix.join('.', path);
    const file = this.codebase.has(relative) ? this.codebase.file(relative) : undefined;
    return file && this.enter(file, file.body, newFrame(relative, from))[0];
  }

  callClosure(closure: Closure, args: Value[]): Value {
    return this.run(closure.fn, newFrame(closure.fn.file, closure.captured), args)[0] ?? null;
  }

  /** Everything that a method may return; undefined when the project does not have it. */
  results(receiver: Instance | PhpClass, name: string, args: Value[] = []): Value[] | undefined {
    const method = this.codebase.method(receiver instanceof Instance ? receiver.of : receiver, name);
    return method && this.runMethod(method, receiver, args);
  }

  /** Evaluates a constant's or a property's initial value. */
  initial({ declaration, owner }: Member<Node>, late: PhpClass): Value {
    const frame = newFrame(owner.file, { self: owner, static: late });
    return this.enter(declaration, { kind: 'return', value: declaration }, frame)[0] ?? UNKNOWN;
  }

  evaluate(node: Node | undefined, frame: Frame): Value {
    if (!node) return null;
    switch (node.kind) {
      case 'literal':
        return node.value;
      case 'variable': {
        const value = node.name === 'this' && frame.this ? frame.this : frame.variables.get(node.name);
        return value === undefined ? UNKNOWN : value;
      }
      case 'array':
        return buildArray(this, node, frame);
      case 'concat':
        return derive(this.all(node.parts, frame), (...parts) => parts.map(phpString).join(''));
      case 'class':
        return classOf(node.name, frame);
      case 'constant':
        return constantOf(node.name, frame.file);
      case 'classConstant':
        return classConstant(this, this.evaluate(node.owner, frame), node.name);
      case 'property':
        return propertyOf(this, this.evaluate(node.object, frame), node.name);
      case 'index':
        return elementOf(this.evaluate(node.object, frame), this.evaluate(node.index, frame));
      case 'call':
        return this.call(node, frame);
      case 'new':
        return this.create(this.evaluate(node.class, frame), this.invocation({ ...node, name: 'new' }, frame));
      case 'closure':
        return new Closure(node.fn, frame);
      case 'assign': {
        const right = this.evaluate(node.value, frame);
        const operator = node.operator.slice(0, -1);
        const value = operator ? applyOperator(operator, this.evaluate(node.target, frame), right) : right;
        assign(this, node.target, value, frame);
        return value;
      }
      case 'binary':
        return applyOperator(node.operator, this.evaluate(node.left, frame), this.evaluate(node.right, frame));
      case 'not':
        return negate(this.evaluate(node.value, frame));
      case 'branch':
        return branch(this, node, frame);
      case 'foreach':
        return loop(this, node, frame);
      case 'include': {
        const path = textOf(this.evaluate(node.path, frame));
        return (path === undefined ? undefined : this.include(path, frame)) ?? UNKNOWN;
      }
      case 'return':
        frame.results.push(this.evaluate(node.value, frame));
        frame.stopped = 'return';
        return null;
      case 'leave':
        frame.stopped = 'leave';
        return UNKNOWN;
      case 'try':
        return this.evaluate(node.body, frame);
      case 'block':
        for (const statement of node.body) if (!frame.stopped) this.evaluate(statement, frame);
        return UNKNOWN;
      default:
        return UNKNOWN;
    }
  }

  private all(nodes: Node[], frame: Frame): Value[] {
    const values: Value[] = [];
    for (const node of nodes) values.push(this.evaluate(node, frame));
    return values;
  }

  private invocation({ name, args, line }: Pick<Call, 'name' | 'args' | 'line'>, frame: Frame): Invocation {
    const invocation: Invocation = { name, args: [], named: new Map(), at: { file: frame.file, line } };
    for (const arg of args) {
      if (arg.kind === 'named') invocation.named.set(arg.name, this.evaluate(arg.value, frame));
      else if (arg.kind === 'spread')
        invocation.args.push(...new PhpArray().merge(this.evaluate(arg.value, frame)).values);
      else invocation.args.push(this.evaluate(arg, frame));
    }
    return invocation;
  }

  private call(node: Call, frame: Frame): Value {
    const receiver = node.receiver && this.evaluate(node.receiver, frame);
    const invocation = this.invocation(node, frame);
    const { name, args, named } = invocation;
    if (receiver instanceof Native) return receiver.call(invocation);
    if (receiver instanceof Closure) return this.callClosure(receiver, args);
    if (receiver instanceof PhpArray) return callArrayMethod(this, receiver, invocation);
    if (receiver === undefined) {
      const played = this.framework(undefined, invocation);
      const known = played === undefined ? callFunction(this, invocation) : played;
      if (known !== undefined) return known;
      const fn = this.codebase.findFunction(name);
      return fn ? (this.run(fn, newFrame(fn.file), args, named).at(-1) ?? null) : new Opaque('', [invocation]);
    }
    if (typeof receiver !== 'string' && !(receiver instanceof Instance) && !(receiver instanceof Opaque))
      return UNKNOWN;
    const isRelative = node.receiver?.kind === 'class' && /^(self|static|parent)$/.test(node.receiver.name);
    const target =
      typeof receiver === 'string'
        ? this.codebase.find(receiver)
        : receiver instanceof Instance
          ? receiver.of
          : undefined;
    const method = target && this.codebase.method(target, name);
    const bound = isRelative ? (frame.this ?? frame.static) : receiver instanceof Instance ? receiver : target;
    if (method && bound && isReference(node)) {
      const late = bound instanceof Instance ? { this: bound, static: bound.of } : { static: bound };
      return new Closure(method.declaration, newFrame(method.declaration.file, { ...late, self: method.owner }));
    }
    if (method?.declaration.body && bound) return this.runMethod(method, bound, args, named).at(-1) ?? null;
    const played = this.framework((isRelative && (frame.this ?? frame.static?.name)) || receiver, invocation);
    if (played !== undefined) return played;
    if (receiver instanceof Opaque) return new Opaque(receiver.origin, [...receiver.calls, invocation]);
    const className = typeof receiver === 'string' ? receiver : receiver.of.name;
    return callHelperClass(this, className, invocation) ?? new Opaque(className, [invocation]);
  }

  private create(className: Value, invocation: Invocation): Value {
    const name = textOf(className);
    const found = name === undefined ? undefined : this.codebase.find(name);
    if (!found) return this.framework(name, invocation) ?? new Opaque(name, [invocation]);
    const instance = new Instance(found);
    this.results(instance, '__construct', invocation.args);
    return instance;
  }

  private runMethod(
    { declaration, owner }: Member<Fn>,
    receiver: Instance | PhpClass,
    args: Value[],
    named?: Map<string, Value>,
  ): Value[] {
    const bound = receiver instanceof Instance ? { this: receiver, static: receiver.of } : { static: receiver };
    return this.run(declaration, newFrame(declaration.file, { ...bound, self: owner }), args, named);
  }

  private run(fn: Fn, frame: Frame, args: Value[], named?: Map<string, Value>): Value[] {
    for (const [position, parameter] of fn.parameters.entries()) {
      const given = parameter.variadic
        ? PhpArray.of(args.slice(position))
        : named?.has(parameter.name)
          ? named.get(parameter.name)
          : args[position];
      const absent = parameter.default ? this.evaluate(parameter.default, frame) : new Opaque(parameter.type?.name);
      const value = given === undefined ? absent : given;
      frame.variables.set(parameter.name, value);
      if (parameter.promoted) frame.this?.properties.set(parameter.name, value);
    }
    return this.enter(fn, fn.body, frame);
  }

  /** Runs a body unless it is already running, which ends cycles. */
  private enter(identity: unknown, body: Node | undefined, frame: Frame): Value[] {
    if (this.running.has(identity) || !this.spend(frame)) return [UNKNOWN];
    this.visited.add(frame.file);
    this.running.add(identity);
    this.evaluate(body, frame);
    this.running.delete(identity);
    return frame.results.length > 0 ? frame.results : [null];
  }

  /** Counts a step; false once there have been too many. */
  spend({ file }: Frame): boolean {
    if (++this.steps === MOST_STEPS) this.gap({ file, line: 1 }, 'too many calls and loop rounds to follow');
    return this.steps < MOST_STEPS;
  }
}

/** `$this->save(...)` names a method, and does not call it. */
const isReference = ({ args: [only, other] }: Call): boolean =>
  only?.kind === 'block' && only.body.length === 0 && !other;

function constantOf(name: string, file: string): Value {
  if (name === '__DIR__') return posix.dirname(`/${file}`);
  if (name === '__FILE__') return `/${file}`;
  return name === 'DIRECTORY_SEPARATOR' ? '/' : UNKNOWN;
}
