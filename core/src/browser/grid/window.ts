import type { Grid } from './grid.ts';

/** The part of a grid that one answer holds. */
export interface Window {
  /** What floats over the page is in every window, so these count lines after it. */
  first: number;
  end: number;
  /** The numbers of the lines shown. */
  rows: number[];
}

/** As many lines from `first` on as fit in `budget` characters. */
export function windowAt({ lines, floating }: Grid, first: number, budget: number): Window {
  const rows: number[] = [];
  let used = 0;
  const take = (from: number, to: number, room: number) => {
    let row = from;
    for (; row < to && (row === from || used + (lines[row]?.length ?? 0) < room); row++) {
      rows.push(row);
      used += (lines[row]?.length ?? 0) + 1;
    }
    return row;
  };
  // A layer too long to repeat scrolls with the rest.
  const pinned = lines.slice(0, floating).join('\n').length < budget / 2 ? take(0, floating, budget) : 0;
  const start = first + pinned < lines.length ? first + pinned : pinned;
  const end = take(start, lines.length, budget);
  return { first: start - pinned, end: end - pinned, rows };
}

/** Where the window before this one starts. */
export function previousStart({ lines, floating }: Grid, first: number, budget: number): number {
  let used = lines.slice(0, floating).join('\n').length;
  let start = first;
  while (start > 0 && (start === first || used + (lines[start - 1 + floating]?.length ?? 0) < budget)) {
    start--;
    used += (lines[start + floating]?.length ?? 0) + 1;
  }
  return start;
}

export const linesBelow = ({ lines }: Grid, { rows }: Window): number => lines.length - 1 - (rows.at(-1) ?? -1);

export const textIn = ({ lines }: Grid, { rows }: Window): string => rows.map((row) => lines[row]).join('\n');
