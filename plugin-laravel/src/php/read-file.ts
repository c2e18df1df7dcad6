import type { Syntax, SyntaxNode } from 'webscope/plugin';
import type { PhpFile } from './ast.ts';
import { read } from './read-expression.ts';
import { Source } from './source.ts';

export function readPhp({ file, text, root }: Syntax): PhpFile {
  const source = new Source(file, text);
  const body = read(source, { node: root, type: root.type });
  return {
    file,
    classes: source.classes,
    functions: source.functions,
    body,
    references: [...source.names.references],
    errorLine: root.hasError ? firstError(root).startPosition.row + 1 : undefined,
  };
}

function firstError(node: SyntaxNode): SyntaxNode {
  const broken = node.children.find((child) => child.hasError);
  return broken ? firstError(broken) : node;
}
