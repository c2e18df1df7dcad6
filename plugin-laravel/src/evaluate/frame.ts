import type { PhpClass } from '../php/ast.ts';
import type { Instance, Value } from './values.ts';

/** One running function or file. */
export interface Frame {
  file: string;
  variables: Map<string, Value>;
  this?: Instance;
  /** What `self` and `static` mean. */
  self?: PhpClass;
  static?: PhpClass;
  /** Everything that it may return. */
  results: Value[];
  /** Why the rest of the block is skipped. */
  stopped?: 'return' | 'leave';
}

export const newFrame = (file: string, inherited: Partial<Frame> = {}): Frame => ({
  this: inherited.this,
  self: inherited.self,
  static: inherited.static,
  file,
  variables: new Map(inherited.variables),
  results: [],
});
