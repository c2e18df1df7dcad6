import { isDisabled, isFloating, isOpaque, isShown, styleOf } from '../looks.ts';
import type { Choice, Choices } from '../protocol.ts';
import { refOf } from '../refs.ts';
import { modals, popups } from '../screen/layers.ts';
import { linesOf } from '../text.ts';
import { all, closest, contains, focused, lineage, parentOf, referenced } from '../tree.ts';
import { appeared } from '../watch.ts';
import { squeeze } from '../wording.ts';
import { choiceLabel } from './labels.ts';
import { isChecked, partsOf } from './values.ts';
import { boxOf, CHOOSER, SEGMENT } from './widgets.ts';

const ITEM = '[role=option], [role^=menuitem], [role=treeitem]';

export function choicesOf(opener: Element): Choices {
  const fixed = fixedChoices(opener);
  if (fixed.length > 0) return { holdsFocus: false, multiple: false, choices: fixed };
  const popup = popupOf(opener);
  if (!popup) return { holdsFocus: false, multiple: false, choices: [] };
  const active = focused();
  return {
    popup: refOf(popup),
    holdsFocus: active !== null && (contains(popup, active) || (active !== document.body && contains(active, popup))),
    multiple: [popup, ...all('[role=listbox]', popup)].some((list) => list.ariaMultiSelectable === 'true'),
    choices: itemsOf(popup).map(describeItem),
  };
}

function fixedChoices(widget: Element): Choice[] {
  const choice = (element: Element, text: string, selected: boolean, title = text): Choice => ({
    ref: refOf(element),
    text,
    title,
    selected,
    disabled: isDisabled(element),
  });
  if (widget instanceof HTMLSelectElement) {
    return [...widget.options].map((option) => choice(option, squeeze(option.label), option.selected, option.value));
  }
  return [
    ...partsOf(widget).map((part) => choice(part, choiceLabel(part), isChecked(part))),
    ...all(SEGMENT, widget).map((segment) => choice(segment, segment.ariaLabel ?? '', false)),
  ];
}

const lastPopups = new WeakMap<Element, Element>();
const openers = new WeakMap<Element, Element>();
/** Openers that have been seen to keep `aria-expanded` true to life. */
const truthful = new WeakSet<Element>();

/** The popup that the opener names, or else one that appeared when it was pressed. */
export function popupOf(opener: Element): Element | undefined {
  const bearers = [opener, boxOf(opener)];
  const expanded = bearers.some((element) => element.ariaExpanded === 'true');
  if (expanded) truthful.add(opener);
  else if (truthful.has(opener)) return undefined;
  const isOpen = (popup: Element) =>
    !contains(popup, opener) &&
    !modals(document).some((modal) => contains(popup, modal) && (popup !== modal || !isPicker(opener, modal))) &&
    isShown(popup) &&
    isOpaque(popup) &&
    linesOf(popup, { most: 1 }).length > 0;
  const named = bearers
    .flatMap((element) => [...referenced(element, 'aria-controls'), ...referenced(element, 'aria-owns')])
    // The named list may be an unseen copy for screen readers, beside the one that people use.
    .flatMap((list) => [list, ...lineage(list).slice(1, 5).filter(isFloating).slice(0, 1)]);
  const last = lastPopups.get(opener);
  const popup =
    [...named, ...(last ? [last] : [])].find(isOpen) ?? (named.length > 0 ? undefined : newcomer(opener, isOpen));
  if (popup) lastPopups.set(opener, popup);
  if (popup) openers.set(popup, opener);
  return popup;
}

const isPicker = (opener: Element, modal: Element) => opener.matches(CHOOSER) && !contains(modal, opener);

function newcomer(opener: Element, isOpen: (popup: Element) => boolean): Element | undefined {
  // The list of the field before may still be fading out.
  const isAnothers = (popup: Element) =>
    !truthful.has(opener) &&
    [popup, ...all('[role=listbox]', popup)].some(
      (part) => (openers.get(part) ?? opener) !== opener && truthful.has(openers.get(part) as Element),
    );
  const fits = (popup: Element) => isOpen(popup) && !isAnothers(popup) && itemsOf(popup).length > 0;
  const declared = popups(document).filter((popup) =>
    appeared().some((one) => contains(one, popup) || contains(popup, one)),
  );
  return (
    declared.findLast(fits) ??
    [...new Set(appeared().flatMap((element) => floatingPart(element, opener)))].findLast(fits)
  );
}

function floatingPart(element: Element, opener: Element): Element[] {
  if (contains(element, opener) || contains(boxOf(opener), element)) return [];
  const around = lineage(element).filter((ancestor) => !contains(ancestor, opener));
  const floating = around.findLast(isFloating) ?? all('*', element).slice(0, 5).find(isFloating);
  return floating && !floating.matches('[role=alert], [role=status]') ? [floating] : [];
}

/** Items by role; failing that, the lines that the pointer treats as clickable. */
export function itemsOf(popup: Element): Element[] {
  const declared = all(ITEM, popup).filter((item) => isShown(item) && item.getBoundingClientRect().width > 1);
  if (declared.length > 0) return declared;
  const clickable = (element: Element) =>
    element.matches('button, a[href], [aria-selected]') || ['pointer', 'not-allowed'].includes(styleOf(element).cursor);
  const items = linesOf(popup).flatMap(({ element }) => {
    const inside = lineage(element).filter((ancestor) => ancestor !== popup && contains(popup, ancestor));
    return inside.findLast(clickable) ?? closestItem(inside) ?? [];
  });
  return [...new Set(items)];
}

const closestItem = (inside: Element[]) =>
  inside.find((element) => element.matches('li') && parentOf(element)?.childElementCount !== 1);

function describeItem(item: Element): Choice {
  const lines = linesOf(item, { fading: true }).map((line) => line.text);
  const text = lines.join(' ') || (item.ariaLabel ?? '');
  return {
    ref: refOf(item),
    text,
    title: lines[0] ?? text,
    selected:
      closest(item, '[aria-selected=true], [aria-checked=true]') === item || item.querySelector(':checked') !== null,
    disabled: isDisabled(item) || styleOf(item).cursor === 'not-allowed',
  };
}
