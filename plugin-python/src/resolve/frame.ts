import type { Scope } from './scope.ts';
import type { Class, Func, Value } from './values.ts';

const CALLS_PER_MODULE = 20_000;

/** The state of following one block. */
export interface Frame {
  scope: Scope;
  /** The class whose body this is. */
  defining?: Class;
  /** The functions being followed, outermost first. */
  stack: Func[];
  /** What the function may return. */
  results: Value[];
  /** Bounds the work that one module can cause. */
  budget: { calls: number };
  /** The innermost `if` that the source does not decide. */
  condition?: string;
  /** With default settings this branch is not taken, so it may add routes but overrides nothing. */
  unlikely?: boolean;
  /** Nothing tells whether this branch is taken. */
  undecided?: boolean;
}

export const newFrame = (scope: Scope): Frame => ({
  scope,
  stack: [],
  results: [],
  budget: { calls: CALLS_PER_MODULE },
});
