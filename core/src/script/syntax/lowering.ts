import type { Node } from '@babel/types';
import type { Condition, Expression, Import } from './ir.ts';
import type { Binding, Element } from './markup.ts';

/** What is known while one script is reduced. */
export interface Lowering {
  file: string;
  text: string;
  /** The names declared so far in the function being read. */
  locals: Set<string>;
  inConstructor: boolean;
  changing: Set<string>;
  loads: Import[];
  keeps?: (tag: string) => boolean;
  /** The JSX elements around what is being read. */
  around: Element[];
  /** What must hold for it to run, since the nearest of those. */
  shownIf?: Binding;
}

export const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

export function conditionOf({ file, text }: Lowering, node: Node, test: Expression): Condition {
  const negated = node.type === 'UnaryExpression' && node.operator === '!';
  const { start, end } = negated ? node.argument : node;
  return { test, negated, id: `${file} ${text.slice(start ?? 0, end ?? 0)}` };
}
