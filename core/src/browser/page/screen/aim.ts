import { boxOf, cellOf, labelsFor, RADIO, TOGGLE, widgets } from '../fields/widgets.ts';
import { isDisabled, isShown, overlaps, styleOf } from '../looks.ts';
import { type Missed, type Point, STALE } from '../protocol.ts';
import { textOf } from '../text.ts';
import { closest, contains, elementAt, forget, lineage, parentOf } from '../tree.ts';
import { isMoving, nextFrame } from '../watch.ts';
import { clip } from '../wording.ts';
import { PRESSABLE, rowText } from './controls.ts';
import { describeDialog, popups, topModal } from './layers.ts';

const REMOVER = '[class*=remove], [class*=close], [class*=clear]';
const MOST_FRAMES = 30;
/** A list that was just closed stands still this long before it starts to fade. */
const FRAMES_TO_LEAVE = 3;
const SPOTS = [
  [0.5, 0.5],
  [0.85, 0.5],
  [0.15, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.97, 0.5],
] as const;

export async function aim(
  element: Element,
  options: { row?: string; evenDisabled?: boolean },
): Promise<Point | Missed> {
  for (let frame = 0; frame < MOST_FRAMES; frame++) {
    if (!isMoving(element) && !(frame < FRAMES_TO_LEAVE && isUnderPopup(element))) break;
    await nextFrame();
    forget();
  }
  forget();
  if (!options.evenDisabled && isDisabled(element)) return { reason: 'disabled', problem: 'is disabled' };
  // A frame cannot tell which part of it the outer page shows.
  let point = window === top ? hit(element) : undefined;
  for (const block of ['nearest', 'center', 'end', 'start'] as const) {
    if (point) break;
    (surfacesOf(element)[0] ?? element).scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    await nextFrame();
    forget();
    point = hit(element);
  }
  if (!element.isConnected || (options.row !== undefined && rowText(element) !== options.row)) throw new Error(STALE);
  return point ?? obstacle(element);
}

function isUnderPopup(element: Element): boolean {
  const box = (surfacesOf(element)[0] ?? element).getBoundingClientRect();
  return popups(document).some((popup) => !contains(popup, element) && overlaps(popup.getBoundingClientRect(), box));
}

/** Where a click counts for this element: itself, or for a styled field its frame or label. */
function surfacesOf(element: Element): Element[] {
  if (element.matches(`${TOGGLE}, ${RADIO}`)) {
    const parent = parentOf(element);
    const wrapper = parent && parent.querySelectorAll('input').length === 1 && !isShown(element) ? [parent] : [];
    return [element, ...wrapper, ...labelsFor(element)].filter(isShown);
  }
  return (widgets(document).includes(element) ? [element, boxOf(element)] : [element]).filter(isShown);
}

function hit(element: Element): Point | undefined {
  const surfaces = surfacesOf(element);
  const lands = (target: Element) => {
    // A chip's remove button inside a select, or a link inside a label, would do something else.
    const inner = closest(target, `${PRESSABLE}, ${REMOVER}`);
    if (inner && !contains(inner, element) && !isFace(inner, element) && widgets(document).includes(element))
      return false;
    return surfaces.some((surface) => contains(surface, target)) || isOwnCover(target, element);
  };
  for (const surface of surfaces) {
    const boxes = styleOf(surface).display === 'contents' ? [...surface.children] : [surface];
    for (const box of boxes.flatMap((one) => [...one.getClientRects()])) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      if (width <= 0 || height <= 0) continue;
      for (const [across, down] of SPOTS) {
        const point = { x: left + width * across, y: top + height * down };
        const target = elementAt(point.x, point.y);
        if (target && lands(target)) return point;
      }
    }
  }
  return undefined;
}

/** A select may be drawn as one link or button that fills it. */
const isFace = (inner: Element, field: Element) =>
  contains(field, inner) &&
  inner.role !== 'option' &&
  inner.getBoundingClientRect().width > field.getBoundingClientRect().width * 0.9;

/** A styled toggle draws its picture over the input, inside the same label. */
const isOwnCover = (target: Element, element: Element) =>
  element.matches(`${TOGGLE}, ${RADIO}`) &&
  labelsFor(element).some((label) => contains(label, target) && contains(cellOf(element), label));

const ignoresPointer = (element: Element) =>
  styleOf(element).pointerEvents === 'none' && contains(topModal() ?? element, element);

function obstacle(element: Element): Missed {
  const missed = (reason: Missed['reason'], problem: string) => ({
    reason: ignoresPointer(element) ? 'disabled' : reason,
    problem,
  });
  const box = surfacesOf(element)[0]?.getBoundingClientRect();
  if (!box) return missed('hidden', 'is not visible');
  const modal = topModal();
  if (modal && !contains(modal, element))
    return missed('covered', `is covered by the dialog ${JSON.stringify(describeDialog(modal).title)}`);
  const cover = elementAt(box.left + box.width / 2, box.top + box.height / 2);
  if (!cover) return missed('hidden', 'is outside the view');
  if (ignoresPointer(element)) return missed('disabled', 'is disabled (it ignores the pointer)');
  if (contains(cover, element)) return missed('hidden', 'is clipped out of view');
  const words = lineage(cover)
    .filter((part) => !contains(part, element))
    .map((part) => textOf(part, { most: 3 }))
    .find(Boolean);
  const tag = `<${cover.localName}${cover.id ? `#${cover.id}` : cover.classList[0] ? `.${cover.classList[0]}` : ''}>`;
  return missed('covered', `is covered by ${words ? JSON.stringify(clip(words, 60)) : tag}`);
}

export function frameOrigin(frame: Element): Point | undefined {
  const modal = topModal();
  if (!isShown(frame) || (modal && !contains(modal, frame))) return undefined;
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = styleOf(frame);
  return {
    x: box.left + frame.clientLeft + Number.parseFloat(paddingLeft),
    y: box.top + frame.clientTop + Number.parseFloat(paddingTop),
  };
}
