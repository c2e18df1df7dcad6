import type { Node } from 'web-tree-sitter';

/** Nodes that add only keywords, modifiers or decorators to a declaration. */
const WRAPPERS = new Set([
  'ambient_declaration',
  'const_declaration',
  'decorated_definition',
  'export_statement',
  'expression_statement',
  'lexical_declaration',
  'property_declaration',
  'type_declaration',
  'var_declaration',
  'variable_declaration',
]);
const PRELUDE = /comment$|^decorator$|^attribute_item$/;

/** The first and last line of a declaration, with its modifiers, decorators and the comment right above. */
export function extentOf(declaration: Node, text: string): { first: number; last: number } {
  let whole = declaration;
  for (let outer = whole.parent; outer && WRAPPERS.has(outer.type); outer = outer.parent) {
    // In `const ( A = 1; B = 2 )` each name has only its own part.
    if ([whole.previousNamedSibling, whole.nextNamedSibling].some((other) => other?.type === declaration.type)) break;
    whole = outer;
  }
  let first = whole.startPosition.row + 1;
  // Python and Ruby keep the comment above a body's first statement outside the body.
  let above = whole.previousSibling ?? whole.parent?.previousSibling;
  while (above && PRELUDE.test(above.type) && lastLine(above) >= first - 1 && startsItsLine(above, text)) {
    first = above.startPosition.row + 1;
    above = above.previousSibling;
  }
  return { first, last: lastLine(whole) };
}

/** Some nodes take their final line break with them. */
const lastLine = ({ endPosition: { row, column } }: Node): number => (column === 0 ? row : row + 1);

function startsItsLine(node: Node, text: string): boolean {
  const before = text.slice(node.startIndex - node.startPosition.column, node.startIndex);
  return before.trim() === '' || node.previousSibling?.type === 'decorator';
}
