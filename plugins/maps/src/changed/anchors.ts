import type { Context, Syntax, SyntaxNode } from 'webscope/plugin';
import type { Hunk } from './diff.ts';

/** Files that are code from top to bottom. In a template, a change is taken to touch everything. */
const CODE = /(?<!\.blade)\.(php|py|[cm]?[jt]sx?|go|rb|java|cs|rs)$/;
const INERT = /comment|^import_|^namespace_use_declaration$/;

/**
 * Of the lines where facts stand in a file, those that its hunks touch: a change belongs to the
 * smallest piece of syntax that holds both it and one of those lines.
 */
export async function touchedLines(
  context: Context,
  file: string,
  hunks: Hunk[],
  lines: number[],
): Promise<Set<number>> {
  if (hunks.length === 0 || !CODE.test(file)) return new Set(lines);
  const read = ({ root, text }: Syntax) => {
    const rows = text.split('\n');
    const spans = hunks.flatMap(({ first, last, deletion }) =>
      deletion
        ? [[first, last] as const]
        : Array.from({ length: last - first + 1 }, (_, index) => [first + index, first + index] as const),
    );
    const point = (line: number) => ({
      row: Math.max(0, line - 1),
      column: Math.max(0, rows[line - 1]?.search(/\S/) ?? 0),
    });
    return spans
      .filter(([first, last]) => first !== last || rows[first - 1]?.trim())
      .flatMap(([first, last]) => linesAround(root.descendantForPosition(point(first), point(last)), lines));
  };
  return new Set(await context.parse(file, read));
}

function linesAround(start: SyntaxNode | null, lines: number[]): number[] {
  for (let node = start; node; node = node.parent) {
    if (INERT.test(node.type)) return [];
    const { startPosition, endPosition } = node;
    const inside = lines.filter((line) => line > startPosition.row && line <= endPosition.row + 1);
    if (inside.length > 0) return inside;
  }
  return lines;
}
