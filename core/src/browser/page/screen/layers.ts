// What lies over the page: dialogs and popups.
import { isFloating, isOpaque, isShown, styleOf } from '../looks.ts';
import type { Dialog } from '../protocol.ts';
import { refOf } from '../refs.ts';
import { linesOf, textOf } from '../text.ts';
import { all, closest, contains, elementAt, lineage, memo, referenced } from '../tree.ts';
import { clip } from '../wording.ts';

export const DIALOG = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
export const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
export const POPUP = '[role=menu], [role=listbox], [role=tooltip], :popover-open';
const OPERABLE = 'button, input, select, textarea, a[href], [role=button]';

/** The modal dialogs, topmost last. */
export const modals = memo((root: Document): Element[] => {
  const declared = all(DIALOG).filter((dialog) => isPresent(dialog) && isModal(dialog));
  const innermost = declared.filter((dialog) => !declared.some((other) => other !== dialog && wraps(dialog, other)));
  if (innermost.length === 0) return undeclaredModal(root);
  return innermost.sort((a, b) => Number(isOnTop(a)) - Number(isOnTop(b)));
});

export const topModal = (): Element | undefined => modals(document).at(-1);

/** What a person can work with now. */
export const foreground = (): Element => topModal() ?? document.body ?? document.documentElement;

/** Menus, lists, bubbles and dialogs that float over the foreground without blocking it. */
export const popups = memo((_root: Document): Element[] =>
  all(`${POPUP}, ${DIALOG}`).filter(
    (popup) =>
      isPresent(popup) &&
      !modals(document).some((modal) => contains(popup, modal)) &&
      lineage(popup).slice(0, 5).some(floatsFreely) &&
      isOnTop(popup),
  ),
);

/** A menu in a fixed side bar is part of the page; a popup is placed absolutely, or is short. */
function floatsFreely(element: Element): boolean {
  if (!isFloating(element) || modals(document).includes(element)) return false;
  return element.getBoundingClientRect().height < innerHeight * 0.9 || element.matches(DIALOG);
}

export function describeDialog(dialog: Element): Dialog {
  const named = [...referenced(dialog, 'aria-labelledby'), ...all(HEADING, dialog)].map((title) => textOf(title));
  const title = named.find(Boolean) ?? dialog.ariaLabel ?? firstLineOf(dialog) ?? '';
  return { ref: refOf(dialog), title: clip(title, 100) };
}

function firstLineOf(layer: Element): string | undefined {
  const framed = all('iframe', layer).flatMap((frame) => (frame as HTMLIFrameElement).contentDocument?.body ?? []);
  return [layer, ...framed].map((part) => linesOf(part, { most: 1 })[0]?.text).find(Boolean);
}

const isPresent = (layer: Element) => isShown(layer) && isOpaque(layer) && firstLineOf(layer) !== undefined;

/** An outer element with the role too, which adds no content of its own. */
const wraps = (outer: Element, inner: Element) => contains(outer, inner) && textOf(outer) === textOf(inner);

function isModal(dialog: Element): boolean {
  if (dialog.matches(':modal, [aria-modal=true]')) return true;
  return dialog.ariaModal !== 'false' && backdrop() !== undefined && !isPicker(dialog);
}

/** A calendar or bubble that hangs from a control, perhaps over a real dialog's backdrop. */
const isPicker = (dialog: Element) =>
  !lineage(dialog).some((ancestor) => styleOf(ancestor).position === 'fixed') &&
  all(DIALOG).some((other) => other !== dialog && isPresent(other));

function isOnTop(layer: Element): boolean {
  return linesOf(layer, { most: 4 }).some(({ element }) => {
    const box = element.getBoundingClientRect();
    const hit = elementAt(box.left + box.width / 2, box.top + box.height / 2);
    return hit !== null && contains(layer, hit);
  });
}

/** A fixed element over the whole view. */
function backdrop(): Element | undefined {
  const corner = elementAt(2, innerHeight - 2);
  return (corner ? lineage(corner) : []).find((element) => {
    const box = element.getBoundingClientRect();
    return styleOf(element).position === 'fixed' && box.width > innerWidth * 0.95 && box.height > innerHeight * 0.95;
  });
}

/** A dialog with no role: fixed content in the middle of a backdrop that hides the page's other controls. */
function undeclaredModal(root: Document): Element[] {
  const middle = root.body && backdrop() && elementAt(innerWidth / 2, innerHeight / 2);
  const panel = middle && lineage(middle).findLast((element) => styleOf(element).position === 'fixed');
  if (!panel || closest(middle, POPUP) || all(POPUP, panel).some(isShown)) return [];
  // Frameworks show a server's error page in a frame, with no control around it.
  const controls = all(`${OPERABLE}, iframe`).filter(isShown);
  const inside = controls.filter((control) => contains(panel, control));
  if (!inside.some(isOpaque)) return [];
  return inside.length < controls.length ? [panel] : [];
}
