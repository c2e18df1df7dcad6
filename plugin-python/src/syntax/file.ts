import type { SourceFile } from 'webscope/plugin';
import type { Import, ParsedFile, Statement } from './nodes.ts';
import { readLines } from './statements.ts';
import { Tokens } from './tokens.ts';

/**
 * Reads Python 3.8 to 3.14. A broken statement is left out and gives `errorLine`. What CPython refuses although
 * every part of it can be read, such as `f() = 1`, may pass.
 */
export function readPython({ file, text }: SourceFile): ParsedFile {
  const tokens = new Tokens(file, text);
  const body: Statement[] = [];
  readLines(tokens, -1, body);
  return { body, imports: collectImports(body, []), errorLine: tokens.errorLine };
}

/** A file's imports, and its top-level definitions and conditions with nothing inside them. */
export function readOutline(source: SourceFile): ParsedFile {
  const { body, imports, errorLine } = readPython(source);
  const outline = body.flatMap((node): Statement | [] => {
    if (node.kind === 'if') return { ...node, body: [], otherwise: [] };
    if (node.kind === 'def') return { ...node, parameters: [], returns: undefined, decorators: [], body: [] };
    return node.kind === 'class' ? { ...node, args: [], decorators: [], body: [] } : [];
  });
  // A slice of a string keeps the whole text alive, and its copy does not.
  return JSON.parse(JSON.stringify({ body: outline, imports, errorLine }));
}

function collectImports(body: Statement[], imports: Import[]): Import[] {
  for (const node of body) {
    if (node.kind === 'import') imports.push(node);
    else if ('body' in node) {
      collectImports(node.body, imports);
      if (node.kind === 'if') collectImports(node.otherwise, imports);
      if (node.kind === 'try') collectImports(node.handlers, imports);
    }
  }
  return imports;
}
