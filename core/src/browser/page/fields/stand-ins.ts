// A script may hide a native control and draw one of its own beside it. The hidden one keeps the label and the value.
import { isFloating, isShown, styleOf } from '../looks.ts';
import { textOf } from '../text.ts';
import { all, contains, lineage, memo, parentOf } from '../tree.ts';
import { squeeze } from '../wording.ts';

const NATIVE = 'select, textarea[id], input[id]:is([type=hidden], [type=text], [type=date], :not([type]))';
const OPERABLE = '[role=combobox], [aria-haspopup], input:not([type=hidden]), [contenteditable]';

/** Each drawn control, with the native one that it stands in for. */
export const standIns = memo((_root: Document): Map<Element, Element> => {
  const labelled = new Set(all('label[for]').map((label) => label.getAttribute('for')));
  const faces = new Map<Element, Element>();
  for (const native of all(NATIVE)) {
    if (!native.matches('select') && !labelled.has(native.id)) continue;
    if (native.ariaHidden !== 'true' && isShown(native) && !isShrunk(native)) continue;
    const face = [native.nextElementSibling, native.previousElementSibling, pressableAround(native)].find(
      (one) => one && !faces.has(one) && isFaceOf(one, native, labelled),
    );
    if (face) faces.set(face, native);
  }
  return faces;
});

const isShrunk = (native: Element) =>
  isFloating(native) && (styleOf(native).clip !== 'auto' || native.getBoundingClientRect().height <= 2);

function pressableAround(native: Element): Element | undefined {
  const parent = native.matches('select') ? parentOf(native) : null;
  return parent && styleOf(parent).cursor === 'pointer' && !parent.matches('label') ? parent : undefined;
}

function isFaceOf(face: Element, native: Element, labelled: Set<string | null>): boolean {
  if (!isShown(face) || face.matches('label')) return false;
  const parts = [face, ...all('*', face)];
  // The next field, which has a name or a label of its own.
  const isField = (part: Element) => part.matches('input[name], select, textarea, label') && part !== native;
  if (parts.some((part) => isField(part) && isShown(part)) || (face.matches('input') && labelled.has(face.id)))
    return false;
  if (parts.some((part) => part.matches(OPERABLE) && part.checkVisibility())) return true;
  const chosen = native instanceof HTMLSelectElement ? squeeze(native.selectedOptions[0]?.label ?? '') : '';
  const isPressable = parts.some((part) => part.matches('a, button, [tabindex]'));
  return isPressable && chosen !== '' && textOf(face, { most: 2 }).startsWith(chosen);
}

/** The drawn control that this element is, or is a part of. */
export const faceAround = (element: Element): Element | undefined =>
  standIns(document).size === 0 ? undefined : lineage(element).find((one) => standIns(document).has(one));

export const nativeBehind = (element: Element): Element | undefined => {
  const face = faceAround(element);
  return face && standIns(document).get(face);
};

/** It lies in the list that a drawn control holds, as that list's search box does. */
export function isInOwnList(element: Element): boolean {
  const face = faceAround(element);
  const between = face ? lineage(element).filter((one) => one !== element && one !== face && contains(face, one)) : [];
  return between.some((one) => isFloating(one) && one.querySelector('ul, [role=listbox]') !== null);
}
