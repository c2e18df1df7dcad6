// The page may move between aiming and clicking, as when a list opens over the target.
import { contains, parentOf } from '../tree.ts';
import { WAITS } from '../waits.ts';
import { labelsFor } from './widgets.ts';

const CLICK_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];

let guard = new AbortController();
let missed = false;

/** Keeps the next click from reaching anything but this control. */
export function guardClick(control: Element): void {
  guard.abort();
  guard = new AbortController();
  missed = false;
  const own = [parentOf(control) ?? control, ...labelsFor(control)];
  const watch = (event: Event) => {
    const target = event.composedPath()[0] as Element;
    // A closed shadow root shows only its host.
    missed ||= !own.some((part) => contains(part, target)) && !(target.shadowRoot && contains(target, control));
    if (event.type === 'click') guard.abort();
    if (!missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const signal = AbortSignal.any([guard.signal, AbortSignal.timeout(WAITS.clickGuard)]);
  for (const type of CLICK_EVENTS) addEventListener(type, watch, { capture: true, signal });
}

export function clickMissed(): boolean {
  guard.abort();
  return missed;
}
