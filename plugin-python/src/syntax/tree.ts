import type { Syntax, SyntaxNode } from 'webscope/plugin';

/** A copy of a named tree-sitter node. Only leaves have text, and a branch starts on the line of its first child. */
export interface Branch {
  type: string;
  text: string;
  line: number;
  children: Branch[];
  operator?: string;
}

const LEAVES = new Set(['integer', 'float', 'string', 'string_content', 'import_prefix', 'dotted_name']);
const IGNORED = new Set(['comment', 'line_continuation']);
const HAS_OPERATOR = /_operator$|^augmented_assignment$/;
const IDENTIFIER = /\p{XID_Continue}*/uy;
const FORMATTED = /^[a-z]?f/i;
const NO_CHILDREN: Branch[] = [];

/**
 * Every call into WebAssembly is slow, so a node is asked for little more than its type and its named children, which
 * come with their starts. An unwanted block is left empty.
 */
export function copyTree({ root, text: source }: Syntax, isWanted?: (block: string) => boolean): Branch {
  function copy(node: SyntaxNode, type: string): Branch {
    const { startIndex, startPosition } = node;
    const branch: Branch = { type, text: '', line: startPosition.row + 1, children: NO_CHILDREN, operator: undefined };
    if (type === 'identifier') {
      IDENTIFIER.lastIndex = startIndex;
      IDENTIFIER.test(source);
      branch.text = source.slice(startIndex, IDENTIFIER.lastIndex);
      return branch;
    }
    if (LEAVES.has(type)) {
      branch.text = source.slice(startIndex, node.endIndex);
      if (type !== 'string' || !FORMATTED.test(branch.text)) return branch;
    }
    if (isWanted && type === 'block' && !isWanted(source.slice(startIndex, node.endIndex))) return branch;
    if (HAS_OPERATOR.test(type)) branch.operator = node.children.find((child) => !child.isNamed)?.type;
    branch.children = [];
    for (const child of node.namedChildren) {
      const childType = child.type;
      if (!IGNORED.has(childType)) branch.children.push(copy(child, childType));
    }
    branch.line = branch.children[0]?.line ?? branch.line;
    return branch;
  }
  return copy(root, root.type);
}

export const childOfType = (node: Branch, type: string): Branch | undefined =>
  node.children.find((child) => child.type === type);
