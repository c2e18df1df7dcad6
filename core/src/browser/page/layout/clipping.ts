// Which part of the plane a person can see, or scroll to. Rectangles count from the corner of the view.
import { scrolls } from '../looks.ts';
import type { Rect } from './blocks.ts';

export interface Clips {
  inFlow: Rect;
  /** An absolutely placed element escapes the boxes between it and its positioned ancestor. */
  absolute: Rect;
}

const NOWHERE: Rect = { left: 0, top: 0, right: 0, bottom: 0 };

const everywhere = (area: Rect): Clips => ({ inFlow: area, absolute: area });

export const viewClips = (): Clips => everywhere({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

export function pageClips(): Clips {
  const width = Math.max(document.documentElement.scrollWidth, innerWidth);
  const left = (getComputedStyle(document.documentElement).direction === 'rtl' ? innerWidth - width : 0) - scrollX;
  return everywhere({ left, top: -scrollY, right: left + width, bottom: Infinity });
}

export const showsIn = (area: Rect, rect: Rect): boolean =>
  Math.min(area.right, rect.right) - Math.max(area.left, rect.left) > 1 &&
  Math.min(area.bottom, rect.bottom) - Math.max(area.top, rect.top) > 1;

/** The area that bounds the element itself. */
export const areaFor = (style: CSSStyleDeclaration, outer: Clips): Rect =>
  style.position === 'absolute' ? outer.absolute : outer.inFlow;

export function clipsInside(element: Element, style: CSSStyleDeclaration, outer: Clips): Clips {
  const isPositioned = style.position !== 'static';
  const cuts = style.overflow !== 'visible' && !['inline', 'contents'].includes(style.display);
  const isRoot = element === document.body || element === document.documentElement;
  if (!isPositioned && !cuts) return outer;
  let inFlow = areaFor(style, outer);
  if (isPositioned && (/^rect\((0|1)px,? \1px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)))
    inFlow = NOWHERE;
  else if (cuts && isRoot) inFlow = { ...inFlow, top: inFlow.top - element.scrollTop };
  else if (cuts) inFlow = cut(element, style, inFlow);
  return { inFlow, absolute: isPositioned ? inFlow : outer.absolute };
}

function cut(element: Element, style: CSSStyleDeclaration, area: Rect): Rect {
  const box = element.getBoundingClientRect();
  const span = (axis: 'x' | 'y', overflow: string, start: 'left' | 'top', end: 'right' | 'bottom') => {
    if (overflow === 'visible') return [area[start], area[end]] as const;
    if (scrolls(element, axis) && showsIn(area, box)) return [-Infinity, Infinity] as const;
    return [Math.max(area[start], box[start]), Math.min(area[end], box[end])] as const;
  };
  const [left, right] = span('x', style.overflowX, 'left', 'right');
  const [top, bottom] = span('y', style.overflowY, 'top', 'bottom');
  return { left, top, right, bottom };
}
