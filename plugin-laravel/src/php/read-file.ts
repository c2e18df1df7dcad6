import type { SourceFile } from 'webscope/plugin';
import type { PhpFile } from './ast.ts';
import { readBlock } from './read-statement.ts';
import { Source } from './source.ts';

/** Straight from the text, since a general parser's tree takes several times as long to build and to copy. */
export function readPhp({ file, text }: SourceFile): PhpFile {
  const source = new Source(file, text);
  const body = readBlock(source, new Set());
  const { classes, functions, names, errorLine } = source;
  return { file, classes, functions, body, references: [...names.references], errorLine };
}
