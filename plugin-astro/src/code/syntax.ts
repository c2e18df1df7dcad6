import type { Node } from '@babel/types';

export const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

/** The text of a name or a literal that stands as a key. */
export function keyOf(node: Node, computed?: boolean | null): string | undefined {
  if (node.type === 'StringLiteral' || node.type === 'NumericLiteral') return String(node.value);
  if (node.type === 'JSXNamespacedName') return `${node.namespace.name}:${node.name.name}`;
  if (node.type === 'JSXMemberExpression') return `${keyOf(node.object)}.${node.property.name}`;
  return !computed && (node.type === 'Identifier' || node.type === 'JSXIdentifier') ? node.name : undefined;
}

/** `a` in `a.b.c`. */
export function rootName(node: Node): string | undefined {
  return node.type === 'MemberExpression' ? rootName(node.object) : keyOf(node);
}

/** A node's children, types aside. */
export const childrenOf = (node: Node): Node[] =>
  Object.values(node)
    .flat()
    .filter((child): child is Node => typeof child?.type === 'string' && !/^TS(?!.*Expression$)/.test(child.type));

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
