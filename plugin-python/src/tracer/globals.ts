import { memoize } from '../memoize.ts';
import type { Resolver } from '../resolve/resolver.ts';
import type { Func, Value } from '../resolve/values.ts';
import type { Statement } from '../syntax/nodes.ts';
import { entityIn, oneOf, type Shape, UNKNOWN_SHAPE } from './shapes.ts';
import type { Tracer } from './tracer.ts';

/** What functions leave for each other on an object that no class of the project describes, such as Flask's `g`. */
export class Globals {
  private readonly held = new Map<string | Value, Map<string, Shape>>();
  private readonly asked = new Set<Func>();

  constructor(private readonly tracer: Tracer) {}

  set(holder: Value, name: string, shape: Shape): void {
    const known = this.held.get(identity(holder)) ?? new Map<string, Shape>();
    const isRecord = entityIn(shape.kind === 'list' ? oneOf(shape.items) : shape) || shape.kind === 'instance';
    known.set(name, oneOf([known.get(name) ?? UNKNOWN_SHAPE, isRecord ? shape : UNKNOWN_SHAPE]));
    this.held.set(identity(holder), known);
  }

  get(holder: Value, name: string): Shape | undefined {
    for (const setter of settersIn(this.tracer.resolver).get(name) ?? []) {
      if (this.asked.has(setter)) continue;
      this.asked.add(setter);
      this.tracer.trace(setter);
    }
    const known = this.held.get(identity(holder))?.get(name);
    return known ?? (holder.kind === 'library' && /^(flask|quart)\.g$/.test(holder.name) ? UNKNOWN_SHAPE : undefined);
  }
}

const identity = (holder: Value): string | Value => (holder.kind === 'library' ? holder.name : holder);

/** For each `holder.name = …` on a module's own name, the functions that have one. */
const settersIn = memoize((resolver: Resolver): Map<string, Func[]> => {
  const setters = new Map<string, Func[]>();
  const visit = (body: Statement[], func: Func): void => {
    for (const node of body) {
      if (node.kind === 'if') visit(node.otherwise, func);
      if (node.kind === 'if' || node.kind === 'try' || node.kind === 'for' || node.kind === 'def')
        visit(node.body, func);
      for (const target of node.kind === 'assign' ? node.targets : []) {
        if (target.kind !== 'attribute' || target.object.kind !== 'name') continue;
        if (/^(library|made)$/.test(func.scope.lookup(target.object.name).kind))
          setters.set(target.name, [...(setters.get(target.name) ?? []), func]);
      }
    }
  };
  for (const file of resolver.sources.parsed.keys()) {
    for (const value of [...resolver.moduleOfFile(file).scope.names.values()])
      if (typeof value !== 'function' && value.kind === 'function' && value.file === file)
        visit(value.node.body, value);
  }
  return setters;
});
