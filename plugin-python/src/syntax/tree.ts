import type { Syntax, SyntaxNode } from 'webscope/plugin';

/** A copy of a tree-sitter node. Only leaves have text, and a branch starts on the line of its first such leaf. */
export interface Branch {
  type: string;
  named: boolean;
  text: string;
  line: number;
  children: Branch[];
}

const LEAVES = new Set(['identifier', 'integer', 'float', 'string', 'string_content', 'import_prefix', 'dotted_name']);
const IGNORED = new Set(['comment', 'line_continuation', ',', '(', ')', '[', ']', '{', '}', '.', ':']);
const FORMATTED = /^[a-z]?f/i;
const NO_CHILDREN: Branch[] = [];

interface NodeType {
  type: string;
  role: 'ignored' | 'token' | 'leaf' | 'branch';
  /** Stands for every token of this type. */
  token: Branch;
}

const nodeTypes = new Map<number, NodeType>();

function describeType({ tree: { language } }: SyntaxNode, id: number): NodeType {
  const type = language.types[id] ?? 'ERROR';
  const named = type === 'ERROR' || language.nodeTypeIsNamed(id);
  const role = IGNORED.has(type) ? 'ignored' : !named ? 'token' : LEAVES.has(type) ? 'leaf' : 'branch';
  const described: NodeType = { type, role, token: { type, named: false, text: '', line: 0, children: NO_CHILDREN } };
  nodeTypes.set(id, described);
  return described;
}

/** Copies the tree in one cursor pass, since every call into the parser's WebAssembly is slow. An unwanted block is left empty. */
export function copyTree({ root, text: source }: Syntax, isWanted?: (block: string) => boolean): Branch {
  const cursor = root.walk();
  let line = 1;
  let lineEnd = source.indexOf('\n');

  function copy(): Branch | undefined {
    const id = cursor.nodeTypeId;
    const { type, role, token } = nodeTypes.get(id) ?? describeType(root, id);
    if (role === 'ignored') return undefined;
    if (role === 'token') return token;
    const node: Branch = { type, named: true, text: '', line: 0, children: NO_CHILDREN };
    if (role === 'leaf') {
      const start = cursor.startIndex;
      for (; lineEnd !== -1 && lineEnd < start; line++) lineEnd = source.indexOf('\n', lineEnd + 1);
      node.line = line;
      node.text = source.slice(start, cursor.endIndex);
      if (type !== 'string' || !FORMATTED.test(node.text)) return node;
    }
    const isSkipped = isWanted && type === 'block' && !isWanted(source.slice(cursor.startIndex, cursor.endIndex));
    if (!isSkipped && cursor.gotoFirstChild()) {
      node.children = [];
      do {
        const child = copy();
        if (!child) continue;
        node.children.push(child);
        node.line ||= child.line;
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    node.line ||= line;
    return node;
  }

  try {
    return copy() as Branch;
  } finally {
    cursor.delete();
  }
}

const isNamed = (node: Branch): boolean => node.named;

export const namedChildren = ({ children }: Branch): Branch[] =>
  children.every(isNamed) ? children : children.filter(isNamed);

export const childOfType = (node: Branch, type: string): Branch | undefined =>
  node.children.find((child) => child.type === type && child.named);

/** The child that follows a keyword or an operator. */
export function childAfter(node: Branch, token: string): Branch | undefined {
  const index = node.children.findIndex((child) => child.type === token);
  return index === -1 ? undefined : node.children[index + 1];
}
