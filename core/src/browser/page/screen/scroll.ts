import { isShown, scrolls, styleOf } from '../looks.ts';
import type { Direction } from '../protocol.ts';
import { descendants, lineage } from '../tree.ts';
import { nextFrame } from '../watch.ts';
import { foreground } from './layers.ts';

/** Less than a screenful, so that a virtual list skips nothing. */
const STRIDE = 0.8;

export async function scroll(
  from: Element | undefined,
  direction: Direction,
): Promise<{ moved: boolean; percent: number }> {
  const axis = direction === 'left' || direction === 'right' ? 'x' : 'y';
  const view = scrollerOf(from, axis);
  if (!view) return { moved: false, percent: 100 };
  const position = () => (axis === 'y' ? view.scrollTop : view.scrollLeft);
  const [size, length] = axis === 'y' ? [view.clientHeight, view.scrollHeight] : [view.clientWidth, view.scrollWidth];
  const distance = direction === 'top' || direction === 'bottom' ? length : size * STRIDE;
  const before = position();
  const sign = ['up', 'left', 'top'].includes(direction) ? -1 : 1;
  view.scrollBy({ [axis === 'y' ? 'top' : 'left']: sign * distance, behavior: 'instant' });
  // One frame delivers the scroll event, and the next shows what it rendered.
  if (position() !== before) await nextFrame().then(nextFrame);
  return { moved: position() !== before, percent: Math.round((100 * position()) / (length - size)) };
}

function scrollerOf(from: Element | undefined, axis: 'x' | 'y'): Element | undefined {
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  const largest = (elements: Element[]) => elements.filter(isShown).sort((a, b) => area(b) - area(a))[0];
  if (!from) {
    const root = foreground();
    const around = root === document.body ? [document.documentElement, root] : [root];
    return largest([...around, ...descendants(root)].filter((element) => scrolls(element, axis)));
  }
  // Virtual lists with a drawn scrollbar hide their overflow, yet follow its position.
  const windowed = (element: Element) =>
    scrolls(element, axis) ||
    (styleOf(element).overflowY === 'hidden' &&
      element.scrollHeight > element.clientHeight + 40 &&
      element.clientHeight > 40);
  return largest([from, ...descendants(from)].filter(windowed)) ?? lineage(from).find(windowed);
}
