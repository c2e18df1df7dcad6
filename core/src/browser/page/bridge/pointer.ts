// A mouse made of events.
import type { Point } from '../protocol.ts';
import { commonAncestor, elementAt, lineage } from '../tree.ts';
import { focusAround } from './focus.ts';
import { nextTurn } from './turn.ts';

let hovered: Element[] = [];

export async function pointer(action: 'move' | 'click', point: Point): Promise<void> {
  const under = () => elementAt(point.x, point.y) ?? document.documentElement;
  moveOnto(under(), point);
  if (action === 'move') return;
  await nextTurn();
  const pressed = under();
  // Cancelling the pointer event silences the mouse events, but still moves the focus.
  const hasMouseEvents = fire(pressed, 'pointerdown', point, { buttons: 1 });
  if (!hasMouseEvents || fire(pressed, 'mousedown', point, { buttons: 1, detail: 1 })) focusAround(pressed);
  await nextTurn();
  const released = under();
  fire(released, 'pointerup', point);
  if (hasMouseEvents) fire(released, 'mouseup', point, { detail: 1 });
  if (pressed.isConnected) fire(commonAncestor(pressed, [released]), 'click', point, { detail: 1 });
}

function moveOnto(target: Element, point: Point): void {
  const [before, now] = [hovered, lineage(target)];
  hovered = now;
  for (const device of ['pointer', 'mouse']) {
    if (before[0] !== target) {
      const [leaving, entering] = [{ relatedTarget: target }, { relatedTarget: before[0] }];
      const alone = { bubbles: false, cancelable: false, composed: false };
      if (before[0]) fire(before[0], `${device}out`, point, leaving);
      for (const left of before.filter((one) => !now.includes(one)))
        fire(left, `${device}leave`, point, { ...leaving, ...alone });
      fire(target, `${device}over`, point, entering);
      for (const entered of now.filter((one) => !before.includes(one)).reverse())
        fire(entered, `${device}enter`, point, { ...entering, ...alone });
    }
    fire(target, `${device}move`, point);
  }
}

/** False when the page cancelled it. */
function fire(target: Element, type: string, { x, y }: Point, details: PointerEventInit = {}): boolean {
  const init = {
    ...{ bubbles: true, cancelable: true, composed: true, view: window },
    ...{ clientX: x, clientY: y, screenX: screenX + x, screenY: screenY + y },
    ...{ pointerId: 1, pointerType: 'mouse', isPrimary: true, pressure: details.buttons ? 0.5 : 0 },
    ...details,
  };
  return target.dispatchEvent(type.startsWith('mouse') ? new MouseEvent(type, init) : new PointerEvent(type, init));
}
