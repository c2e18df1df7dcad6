// What an element looks like to a person.
import { closest, lineage, memo, parentOf } from './tree.ts';

export const styleOf = memo((element: Element) => getComputedStyle(element));

/** A dialog that has faded out often stays in the document a while longer. */
export const isRendered = (element: Element): boolean =>
  element.checkVisibility({ visibilityProperty: true }) &&
  isOpaque(closest(element, '[role=dialog], [role=alertdialog]') ?? document.documentElement);

/** Rendered, larger than a dot, and not parked off the page. It may be transparent, as what shows on hover is. */
export const isShown = memo((element: Element): boolean => {
  if (!isRendered(element)) return styleOf(element).display === 'contents' && [...element.children].some(isShown);
  const box = element.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1) {
    return styleOf(element).overflow === 'visible' && [...element.children].some(isShown);
  }
  const outside = box.right <= 0 || box.left >= innerWidth;
  return !outside || lineage(element).some((ancestor) => scrolls(ancestor, 'x'));
});

/** No scrolling brings it into view: it is parked off the page, in a drawer that is shut, or in a section of no height. */
export function isOutOfReach(element: Element): boolean {
  const box = element.getBoundingClientRect();
  const isInView = box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
  if (isCollapsed(element)) return true;
  if (isInView || box.width + box.height === 0) return false;
  const pinned = lineage(element).find((one) => styleOf(one).position === 'fixed' && one.clientHeight > 0);
  if (pinned) return !overlaps(pinned.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight));
  const scrolled = lineage(element).reduce((sum, one) => sum + one.scrollTop, 0);
  return (
    box.bottom + scrolled < 0 &&
    !lineage(element).some((one) => one.scrollTop < 0 || styleOf(one).flexDirection === 'column-reverse')
  );
}

const isCollapsed = memo((element: Element): boolean => {
  const holder = isFloating(element) && element instanceof HTMLElement ? element.offsetParent : parentOf(element);
  if (!holder || holder === document.body) return false;
  const { overflowY, display } = styleOf(holder);
  const clips = overflowY !== 'visible' && !['inline', 'contents'].includes(display);
  return (clips && (holder.clientHeight === 0 || holder.clientWidth === 0)) || isCollapsed(holder);
});

export const isOpaque = (element: Element): boolean => element.checkVisibility({ opacityProperty: true });

export const isFloating = (element: Element): boolean => ['fixed', 'absolute'].includes(styleOf(element).position);

export const overlaps = (a: DOMRect, b: DOMRect): boolean =>
  a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;

export const isDisabled = (element: Element): boolean =>
  element.matches(':disabled') || closest(element, '[aria-disabled=true], button:disabled') !== undefined;

export function scrolls(element: Element, axis: 'x' | 'y'): boolean {
  const hidden = axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (hidden <= 1) return false;
  if (element === document.scrollingElement) return true;
  return ['auto', 'scroll'].includes(styleOf(element)[axis === 'y' ? 'overflowY' : 'overflowX']);
}

/** The pointer turns into a hand here, and not merely because it does over the parent. */
export function startsPointer(element: Element): boolean {
  const parent = parentOf(element);
  return styleOf(element).cursor === 'pointer' && (!parent || styleOf(parent).cursor !== 'pointer');
}

type Colour = [red: number, green: number, blue: number, alpha: number];

let canvas: OffscreenCanvasRenderingContext2D | null = null;

const parseColour = memo((css: string): Colour => {
  const parts = css.startsWith('rgb') ? css.match(/[\d.]+/g)?.map(Number) : paint(css);
  const [red = 0, green = 0, blue = 0, alpha = 1] = parts ?? [];
  return [red, green, blue, alpha];
});

/** Other colour spaces, such as oklch, stay as they are in computed styles. */
function paint(css: string): number[] | undefined {
  canvas ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return undefined;
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data].map((part, index) => (index === 3 ? part / 255 : part));
}

const isRedColour = ([red, green, blue, alpha]: Colour) =>
  alpha > 0 && red > 110 && red - Math.max(green, blue) > 55 && green - blue < 45;

export const isRed = (element: Element): boolean => isRedColour(parseColour(styleOf(element).color));

export const isRedFilled = (element: Element): boolean => isRedColour(parseColour(styleOf(element).backgroundColor));

/** It is filled with a shade of red, yellow or green, however pale. Blues and greys are a page's ordinary colours. */
export function hasSignalColour(element: Element): boolean {
  const [red, green, blue, alpha] = parseColour(styleOf(element).backgroundColor);
  return alpha > 0 && Math.max(red, green) - blue >= 8;
}

const brightness = ([red, green, blue]: Colour) => (0.299 * red + 0.587 * green + 0.114 * blue) / 255;

/** Grey text that barely stands out from its ground, as a placeholder's does. */
export function isFaint(element: Element): boolean {
  const ink = parseColour(styleOf(element).color);
  const grounds = lineage(element).map((ancestor) => parseColour(styleOf(ancestor).backgroundColor));
  const ground = grounds.find((colour) => colour[3] > 0.5) ?? [255, 255, 255, 1];
  const grey = Math.max(ink[0], ink[1], ink[2]) - Math.min(ink[0], ink[1], ink[2]) < 30;
  const plainGround = Math.abs(brightness(ground) - 0.5) > 0.3;
  return grey && plainGround && Math.abs(brightness(ink) - brightness(ground)) * ink[3] < 0.41;
}

/** It has a border, a ring or a fill of its own. */
export function isOutlined(element: Element): boolean {
  const style = styleOf(element);
  const bordered = Number.parseFloat(style.borderBottomWidth) > 0;
  return bordered || style.boxShadow !== 'none' || parseColour(style.backgroundColor)[3] > 0;
}
