import type { Node } from 'web-tree-sitter';

export interface Declared {
  kind: string;
  name: Node | null | undefined;
  /** The type that it belongs to, where the declaration names one instead of lying inside it. */
  owner?: string;
  /** A plain object is a symbol only if it holds one. */
  needsMembers?: boolean;
}

/** By node type: the kind of a node that has a `name` field, or a function that looks closer. */
export type Rules = Record<string, string | ((node: Node) => Declared | undefined)>;

export const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;
