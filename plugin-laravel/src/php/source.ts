import type { SyntaxNode } from 'webscope/plugin';
import type { Fn, Node, PhpClass } from './ast.ts';
import { NameScope } from './names.ts';
import { sharedText } from './shared-text.ts';

/** A syntax node with its type read once: each access to a node crosses into WebAssembly. */
export interface Part {
  node: SyntaxNode;
  type: string;
}

/** One file while it is being turned into plain data. */
export class Source {
  readonly names = new NameScope();
  readonly classes: PhpClass[] = [];
  readonly functions: Fn[] = [];
  private readonly variables = new Map<string, Node>();

  constructor(
    readonly file: string,
    readonly code: string,
  ) {}

  text(part: Part): string {
    return sharedText(this.glance(part));
  }

  /** Text that is looked at and not kept, since it holds the whole file alive. */
  glance({ node }: Part): string {
    return this.code.slice(node.startIndex, node.endIndex);
  }

  /** It has no line, so one node serves for every use of a name. */
  variable({ node }: Part): Node {
    const name = this.code.slice(node.startIndex + 1, node.endIndex);
    let variable = this.variables.get(name);
    if (!variable) {
      variable = { kind: 'variable', name: sharedText(name) };
      this.variables.set(name, variable);
    }
    return variable;
  }
}

export const partsWithComments = ({ node }: Part): Part[] =>
  node.namedChildren.map((child) => ({ node: child, type: child.type }));

export function partsOf({ node }: Part): Part[] {
  const parts: Part[] = [];
  for (const child of node.namedChildren) {
    const { type } = child;
    if (type !== 'comment') parts.push({ node: child, type });
  }
  return parts;
}

export const lineOf = ({ node }: Part): number => node.startPosition.row + 1;

export const isName = ({ type }: Part): boolean =>
  type === 'name' || type === 'qualified_name' || type === 'relative_name' || type === 'relative_scope';
