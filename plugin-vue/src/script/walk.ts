import type { Expression } from './ir.ts';

/** Visits every node under a piece of a script. Statements and patterns pass too, and match no expression's type. */
export function walk(tree: unknown, visit: (node: Expression) => void): void {
  if (typeof tree !== 'object' || tree === null) return;
  if ('type' in tree) visit(tree as Expression);
  for (const child of Object.values(tree)) walk(child, visit);
}
