import type { Location } from 'webscope/plugin';
import type { ColumnLog, Tie } from './column-log.ts';
import type { Shape } from './shapes.ts';

/** A name that a caller wrote in an argument, and that the function took for a column. */
export interface PassedName extends Omit<Tie, 'file' | 'line'> {
  /** Among the names in the arguments. */
  position: number;
}

const DEEPEST = 3;

/** The strings and keys in arguments, with where each is written. Arguments that share a trace list them alike. */
function writtenNames(shapes: Shape[], depth = 0): { name: string; at?: Location }[] {
  return shapes.flatMap((shape) => {
    if (shape?.kind === 'text') return { name: shape.values.join(), at: shape.at };
    if (shape?.kind !== 'data' || depth >= DEEPEST) return [];
    return [...shape.entries].flatMap(([key, entry]) => [
      { name: String(key), at: entry.at },
      ...writtenNames([entry.shape], depth + 1),
    ]);
  });
}

/** Those of a trace's ties that lie in its arguments. */
export function passedNames(args: Shape[], ties: Tie[]): PassedName[] {
  const names = writtenNames(args);
  return ties.flatMap(({ file, line, ...tie }) => {
    // Of `'note'` and `'Add a note'` on one line, the shorter is the column.
    const [found] = names
      .filter(({ name, at }) => file === at?.file && line === at.line && name.includes(tie.column))
      .sort((one, other) => one.name.length - other.name.length);
    return found ? { ...tie, position: names.indexOf(found) } : [];
  });
}

/** A function is traced once for like arguments, but each caller that writes a column's name uses that column. */
export function tieAgain(log: ColumnLog, passed: PassedName[], args: Shape[]): void {
  const names = writtenNames(args);
  for (const { position, table, column, access } of passed) {
    const { name, at } = names[position] ?? {};
    if (at && name?.includes(column)) log.tie(at, table, column, access);
  }
}
