import type { Point } from '../protocol.ts';
import { commonAncestor, contains, lineage } from '../tree.ts';

const INSET = 4;
/** A drag that rests this close to the view's edge scrolls the page from under itself. */
const EDGE = 50;

const isTwin = (one: Element, other: Element) =>
  one.localName === other.localName && one.classList[0] === other.classList[0];

const isItem = (element: Element) =>
  element.matches('li, tr, [draggable], [role=listitem]') ||
  [...(element.parentElement?.children ?? [])].some((other) => other !== element && isTwin(element, other));

/**
 * A board's column is named by its heading, but takes cards only in its list. Gives the end of the list that stands in
 * the target's column where the dragged card's own does, or nothing when the target is itself the place.
 */
export function dropZone(dragged: Element, target: Element): Point | undefined {
  const board = commonAncestor(dragged, [target]);
  const below = (element: Element) => lineage(element).slice(0, lineage(element).indexOf(board)).reverse();
  const [[own, ...path], [column]] = [below(dragged), below(target)];
  if (!own || !column || !isTwin(own, column)) return undefined;
  let zone = column;
  for (const part of path.slice(0, -1)) {
    const twins = [...zone.children].filter((child) => isTwin(child, part));
    const twin = twins.find((one) => contains(one, target)) ?? twins.at(-1);
    if (!twin || (!contains(zone, target) && isItem(part))) break;
    zone = twin;
  }
  if (contains(zone, target)) return undefined;
  const { left, right, top, bottom } = zone.getBoundingClientRect();
  return {
    x: (left + Math.min(right, innerWidth)) / 2,
    y: Math.max(top, Math.min(bottom - INSET, innerHeight - EDGE)),
  };
}

export function centreOf(element: Element): Point {
  const { top, bottom } = element.getBoundingClientRect();
  const block = top < EDGE || bottom > innerHeight - EDGE ? 'center' : 'nearest';
  element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
