// A mouse made of events.
import type { Click, Point } from '../protocol.ts';
import { commonAncestor, elementAt, lineage } from '../tree.ts';
import { focusAround } from './focus.ts';
import { nextTurn } from './turn.ts';

let hovered: Element[] = [];

const under = ({ x, y }: Point) => elementAt(x, y) ?? document.documentElement;

export async function pointer(action: 'move' | Click, point: Point): Promise<void> {
  moveOnto(under(point), point);
  if (action === 'move') return;
  await click(point, { button: action === 'right' ? 2 : 0, detail: 1 });
  if (action !== 'double') return;
  await click(point, { button: 0, detail: 2 });
  fire(under(point), 'dblclick', point, { detail: 2 });
}

async function click(point: Point, { button, detail }: { button: number; detail: number }): Promise<void> {
  await nextTurn();
  const pressed = under(point);
  const down = { button, buttons: button || 1 };
  // Cancelling the pointer event silences the mouse events, but still moves the focus.
  const hasMouseEvents = fire(pressed, 'pointerdown', point, down);
  if (!hasMouseEvents || fire(pressed, 'mousedown', point, { ...down, detail })) focusAround(pressed);
  if (button) fire(pressed, 'contextmenu', point, down);
  await nextTurn();
  const released = under(point);
  fire(released, 'pointerup', point, { button });
  if (hasMouseEvents) fire(released, 'mouseup', point, { button, detail });
  if (pressed.isConnected)
    fire(commonAncestor(pressed, [released]), button ? 'auxclick' : 'click', point, { button, detail });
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
