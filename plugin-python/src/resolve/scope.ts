import type { Assignment } from '../syntax/nodes.ts';
import type { Resolver } from './resolver.ts';
import { library, type Value } from './values.ts';

/** Imports are bound as functions and followed on first use, which makes most import cycles harmless. */
export type Binding = Value | (() => Value);

const NOTHING_DECLARED = new Map<string, Assignment>();

export class Scope {
  names = new Map<string, Binding>();
  #declarations?: Map<string, Assignment>;
  /** The library of a `from … import *`, which supplies any name that nothing else does. */
  starred?: string;

  constructor(
    readonly resolver: Resolver,
    readonly file: string,
    readonly parent?: Scope,
  ) {}

  /** The last plain assignment or annotation of each name, in the order of first appearance. */
  get declarations(): ReadonlyMap<string, Assignment> {
    return this.#declarations ?? NOTHING_DECLARED;
  }

  declare(name: string, statement: Assignment): void {
    this.#declarations ??= new Map();
    this.#declarations.set(name, statement);
  }

  own(name: string): Value | undefined {
    const binding = this.names.get(name);
    if (typeof binding !== 'function') return binding;
    // Unbound meanwhile, so that `from . import views` in a package finds the submodule and a cycle ends.
    this.names.delete(name);
    const value = binding();
    this.names.set(name, value.kind === 'unknown' ? binding : value);
    return value;
  }

  lookup(name: string): Value {
    const value = this.own(name) ?? this.parent?.lookup(name);
    return (
      value ?? library(`${this.starred && /^[A-Z]|_|^(path|include)$/.test(name) ? this.starred : 'builtins'}.${name}`)
    );
  }

  child(): Scope {
    return new Scope(this.resolver, this.file, this);
  }
}
