// A window that lacks the focus moves it between elements in silence, and widgets depend on hearing of it.
import { isShown } from '../looks.ts';
import { all, focused, forget, lineage } from '../tree.ts';
import { replace } from './replace.ts';

const FOCUSABLE = 'a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]';

/** Typed into, and not yet followed by a `change`. */
let edited: Element | undefined;

export function noteEdit(control: Element): void {
  if (control.matches('input, textarea')) edited = control;
}

/** Fires the `change` that follows typing, unless the browser has. */
export function commitEdit(): void {
  const control = edited;
  edited = undefined;
  control?.dispatchEvent(new Event('change', { bubbles: true }));
}

export function announceFocus(signal: AbortSignal): void {
  const hasFocus = document.hasFocus.bind(document);
  replace(Document.prototype, 'hasFocus', () => () => true, signal);
  const announcing = (move: (options?: FocusOptions) => void) =>
    function (this: HTMLElement, options?: FocusOptions) {
      const from = holder();
      const hears = hasFocus();
      move.call(this, options);
      const to = holder();
      if (hears || from === to) return;
      if (from === edited) commitEdit();
      fire(from, ['blur', 'focusout'], to);
      if (holder() === to) fire(to, ['focus', 'focusin'], from);
    };
  replace(HTMLElement.prototype, 'focus', announcing, signal);
  replace(HTMLElement.prototype, 'blur', announcing, signal);
  const onChange = () => {
    edited = undefined;
  };
  addEventListener('change', onChange, { capture: true, signal });
}

const holder = () => (focused() === document.body ? null : focused());

function fire(target: Element | null, types: [own: string, bubbling: string], relatedTarget: Element | null): void {
  for (const type of types)
    target?.dispatchEvent(new FocusEvent(type, { bubbles: type === types[1], composed: true, relatedTarget }));
}

/** As pressing the mouse button does. */
export function focusAround(target: Element): void {
  const taker = lineage(target).find((element) => element.matches(FOCUSABLE) && !element.matches(':disabled'));
  if (taker instanceof HTMLElement) taker.focus({ preventScroll: true });
  else (focused() as HTMLElement | null)?.blur();
}

/** As Tab does. */
export function focusNext(step: 1 | -1): void {
  forget();
  const from = focused();
  const stops = (all(FOCUSABLE) as HTMLElement[])
    .filter((one) => one === from || (one.tabIndex >= 0 && !one.matches(':disabled') && isShown(one)))
    .sort((a, b) => (a.tabIndex > 0 ? a.tabIndex : 1e6) - (b.tabIndex > 0 ? b.tabIndex : 1e6));
  if (step < 0) stops.reverse();
  const next = stops.indexOf(from as HTMLElement) + 1;
  // What lies behind a modal dialog refuses the focus.
  for (const stop of [...stops.slice(next), ...stops.slice(0, next)]) {
    stop.focus();
    if (focused() === from) continue;
    if (stop instanceof HTMLInputElement) stop.select();
    return;
  }
}
