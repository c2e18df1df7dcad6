import {
  type Grid,
  linesBelow,
  type PlacedMark,
  textIn,
  type Window,
} from '../../../../core/src/entries/for-browse.ts';
import type { PageElement, PageResult } from '../shapes.ts';

/** One reading of the page. */
export interface Sight {
  grid: Grid;
  window: Window;
  url: string;
  cols: number;
  renderMs: number;
  notes: string[];
}

export const elementOf = ({ selector, tag, semantic, href, text, label, x, y }: PlacedMark): PageElement => ({
  selector,
  tag,
  semantic,
  href,
  text,
  label,
  x,
  y,
});

export function resultOf({ grid, window, url, cols, renderMs, notes }: Sight): PageResult {
  const lineInView = new Map(window.rows.map((row, index) => [row, index]));
  const shown = [...grid.controls].flatMap(([ref, mark]) => {
    const y = lineInView.get(mark.y);
    return y === undefined ? [] : [[ref, elementOf({ ...mark, y })] as const];
  });
  const [above, below] = [window.first, linesBelow(grid, window)];
  const cut = above + below > 0 ? `\n[cut: ${above} lines above, ${below} below; scroll continues]` : '';
  return {
    view: textIn(grid, window) + cut,
    elements: Object.fromEntries(shown),
    meta: {
      url,
      title: grid.title,
      cols,
      rows: grid.lines.length,
      scrollY: grid.scrollY,
      totalRefs: grid.controls.size,
      stats: { totalElements: grid.elementCount, interactiveElements: grid.controls.size, renderMs },
      ...(notes.length > 0 && { notes }),
    },
  };
}
