import type { Syntax, SyntaxNode } from 'webscope/plugin';

/** A copy of a named tree-sitter node. Only leaves have text, and a branch starts on the line of its first child. */
export interface Branch {
  type: string;
  text: string;
  line: number;
  children: Branch[];
  operator?: string;
}

const LEAVES = new Set(['integer', 'float', 'string', 'string_content', 'import_statement', 'import_from_statement']);
const WITH_OPERATOR = new Set([
  'binary_operator',
  'boolean_operator',
  'comparison_operator',
  'not_operator',
  'unary_operator',
  'augmented_assignment',
]);
const IDENTIFIER = /\p{XID_Continue}*/uy;
const DOTTED_NAME = /(?!(?:None|True|False)\.)[A-Za-z_][\w.]*/y;
const FORMATTED = /^[a-z]?f/i;
const NO_CHILDREN: Branch[] = [];

/**
 * Every call into WebAssembly is slow, so a node is asked for little more than its type and its named children, which
 * come with their starts. Imports and names such as `models.CASCADE` are taken as text. An unwanted block is left empty.
 */
export function copyTree({ root, text: source }: Syntax, isWanted?: (block: string) => boolean): Branch {
  function endOf(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(source) ? pattern.lastIndex : start;
  }

  function copy(node: SyntaxNode, type: string): Branch {
    const { startIndex, startPosition } = node;
    const branch: Branch = { type, text: '', line: startPosition.row + 1, children: NO_CHILDREN, operator: undefined };
    if (type === 'identifier' || type === 'attribute') {
      const end = endOf(type === 'identifier' ? IDENTIFIER : DOTTED_NAME, startIndex);
      if (type === 'identifier' || end === node.endIndex) {
        branch.text = source.slice(startIndex, end);
        return branch;
      }
    } else if (LEAVES.has(type)) {
      branch.text = source.slice(startIndex, node.endIndex);
      if (type !== 'string' || !FORMATTED.test(branch.text)) return branch;
    } else if (WITH_OPERATOR.has(type)) branch.operator = node.children.find((child) => !child.isNamed)?.type;
    else if (isWanted && type === 'block' && !isWanted(source.slice(startIndex, node.endIndex))) return branch;
    branch.children = [];
    for (const child of node.namedChildren) {
      const childType = child.type;
      if (childType !== 'comment' && childType !== 'line_continuation') branch.children.push(copy(child, childType));
    }
    branch.line = branch.children[0]?.line ?? branch.line;
    return branch;
  }
  return copy(root, root.type);
}

export const childOfType = (node: Branch, type: string): Branch | undefined =>
  node.children.find((child) => child.type === type);
