import type { Fn, Node, PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { classNamedBy, itemsOf, stringOf } from '../php/walk.ts';
import type { Trace } from '../tracer/scope.ts';
import type { Shape } from '../tracer/shapes.ts';
import type { Tracer } from '../tracer/tracer.ts';
import { traceMethod } from './methods.ts';

/** Code that the framework calls: a class's method, or a closure. */
export interface Callee {
  owner?: PhpClass;
  fn: Fn;
}

/** Not the order of reading, which depends on the question. */
export const byPlace = ({ fn: one }: Callee, { fn: other }: Callee): number =>
  Number(one.file > other.file) - Number(one.file < other.file) || one.line - other.line;

export const traceCallee = (tracer: Tracer, { owner, fn }: Callee, args: Shape[]): Trace =>
  owner ? traceMethod(tracer, owner, fn, args) : tracer.trace(fn, undefined, args);

export function methodOf(codebase: Codebase, owner: PhpClass | undefined, name: string): Callee[] {
  const fn = owner && codebase.method(owner, name)?.declaration;
  return owner && fn?.body ? [{ owner, fn }] : [];
}

/** The class that a callable names, and its method. */
export function partsOfCallable(node: Node | undefined): { name?: string; method?: string } {
  // `$this->check(...)`, whose dots are read as an empty block.
  if (node?.kind === 'call' && node.args[0]?.kind === 'block')
    return { name: partsOfCallable(node.receiver).name, method: node.name };
  const [target, method] = node?.kind === 'concat' ? node.parts : itemsOf(node);
  const [written, spelled] = stringOf(target)?.split('@') ?? [];
  const name = target?.kind === 'variable' && target.name === 'this' ? 'self' : (classNamedBy(target) ?? written);
  return { name, method: stringOf(method)?.replace(/^@/, '') ?? spelled };
}

/** A closure, `Listener::class`, `[Listener::class, 'method']` or `'Listener@method'`; none if it is not the project's. */
export function calleesOf(
  codebase: Codebase,
  node: Node | undefined,
  within: PhpClass | undefined,
  usualMethod: string,
): Callee[] {
  const [target] = itemsOf(node);
  if (target?.kind === 'closure') return [{ owner: within, fn: target.fn }];
  const { name, method = usualMethod } = partsOfCallable(node);
  const owner = name === 'self' || name === 'static' ? within : codebase.find(name);
  return [method, '__invoke'].flatMap((each) => methodOf(codebase, owner, each)).slice(0, 1);
}
