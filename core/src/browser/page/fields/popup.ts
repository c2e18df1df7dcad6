// Which popup is a control's own: the one that it names, or else the one that came when it was used.

import { isFloating, isOpaque, isOutOfReach, isShown } from '../looks.ts';
import { modals, popups } from '../screen/layers.ts';
import { linesOf } from '../text.ts';
import { all, contains, focused, lineage, referenced } from '../tree.ts';
import { appeared, forgetAppeared } from '../watch.ts';
import { daysIn } from './calendar.ts';
import { itemsOf } from './items.ts';
import { standIns } from './stand-ins.ts';
import { boxOf, CHOOSER, cellOf, widgets } from './widgets.ts';

const lastPopups = new WeakMap<Element, Element>();
/** Openers that have been seen to keep `aria-expanded` true to life. */
const truthful = new WeakSet<Element>();
/** The control in use, then what has been used in its popup. */
let inUse: Element[] = [];
/** What already floated over the page when that control's turn came, with the text that it had. */
let leftOver = new Map<Element, string | null>();

/** The pointer or the keyboard is about to act on this element. */
export function turnTo(element: Element): void {
  const isSameTurn = inUse.some(
    (used) => used.isConnected && (isPartOf(element, used) || contains(popupOf(used) ?? used, element)),
  );
  if (!isSameTurn) {
    // Some fields open as soon as Tab reaches them.
    const layers = focused() === element ? [] : [...popups(document), ...floatingAround(element), ...lastOnes()];
    leftOver = new Map(layers.filter(isVisible).map((layer) => [layer, layer.textContent]));
    inUse = [];
  }
  forgetAppeared();
  if (!inUse.includes(element)) inUse.push(element);
}

const lastOnes = () => inUse.flatMap((used) => lastPopups.get(used) ?? []);

const isPartOf = (element: Element, control: Element) =>
  [element, control].some(
    (one) => widgets(document).includes(one) && contains(cellOf(one), element) && contains(cellOf(one), control),
  );

const isVisible = (layer: Element) => isShown(layer) && isOpaque(layer);

export function popupOf(opener: Element): Element | undefined {
  const bearers = [opener, boxOf(opener)];
  const expanded = bearers.some((element) => element.ariaExpanded === 'true');
  if (expanded) truthful.add(opener);
  else if (truthful.has(opener)) return undefined;
  const isOpen = (popup: Element) =>
    !contains(popup, opener) &&
    !modals(document).some((modal) => contains(popup, modal) && (popup !== modal || !isPicker(opener, modal))) &&
    isVisible(popup) &&
    (linesOf(popup, { most: 1 }).length > 0 || searchBoxIn(popup) !== undefined);
  const named = bearers
    .flatMap((element) => [...referenced(element, 'aria-controls'), ...referenced(element, 'aria-owns')])
    // Some name the part of their own face that shows the choice.
    .filter((named) => named.role !== 'tabpanel' && !(named.role === 'textbox' && contains(opener, named)))
    // The named list may be an unseen copy for screen readers, beside the one that people use.
    .flatMap((list) => [
      ...withSearchBox(list, opener),
      list,
      ...lineage(list).slice(1, 5).filter(isFloating).slice(0, 1),
    ]);
  if (standIns(document).has(opener)) named.push(...all('[role=listbox]', opener).filter(isShown));
  const last = lastPopups.get(opener);
  const popup =
    [...named, ...(last ? [last] : [])].find(isOpen) ?? (named.length > 0 ? undefined : newcomer(opener, isOpen));
  if (popup) lastPopups.set(opener, popup);
  return popup;
}

const isPicker = (opener: Element, modal: Element) =>
  !contains(modal, opener) && (opener.matches(CHOOSER) || widgets(document).includes(opener));

const SEARCH_BOX = 'input:is([type=text], [type=search], :not([type])):read-write';

export function searchBoxIn(popup: Element): Element | undefined {
  const [box, ...others] = all(SEARCH_BOX, popup).filter((one) => isShown(one) && !isOutOfReach(one));
  return others.length === 0 ? box : undefined;
}

/** What holds a list together with the box that searches it. */
function withSearchBox(list: Element, opener: Element): Element[] {
  const around = lineage(list).filter((one) => !contains(one, opener));
  const holder = around.slice(1, 4).find(searchBoxIn);
  const isTied = holder && (around.slice(0, 5).some(isFloating) || searchBoxIn(holder) === focused());
  return isTied ? [holder] : [];
}

function newcomer(opener: Element, isOpen: (popup: Element) => boolean): Element | undefined {
  if (!inUse.includes(opener)) return undefined;
  // Fields may share one popup, which is the next one's once it has closed or shows something else.
  for (const [layer, text] of leftOver) if (!isVisible(layer) || layer.textContent !== text) leftOver.delete(layer);
  const isAnothers = (popup: Element) =>
    [...leftOver.keys()].some((layer) => contains(layer, popup) || contains(popup, layer));
  // The calendar of the field before may open only after that field was left.
  const isWrongKind = (popup: Element) => opener.ariaHasPopup === 'listbox' && daysIn(popup).length > 0;
  const fits = (popup: Element) => isOpen(popup) && !isAnothers(popup) && !isWrongKind(popup) && offersSomething(popup);
  const declared = popups(document).filter((popup) =>
    appeared().some((one) => contains(one, popup) || contains(popup, one)),
  );
  return declared.findLast(fits) ?? floatingAround(opener).findLast(fits);
}

const offersSomething = (popup: Element) =>
  itemsOf(popup).length > 0 || daysIn(popup).length > 0 || searchBoxIn(popup) === focused();

/** The floating layers that have changed during this turn. */
const floatingAround = (opener: Element) => [
  ...new Set(appeared().flatMap((element) => floatingPart(element, opener))),
];

function floatingPart(element: Element, opener: Element): Element[] {
  const holdsItsList = standIns(document).has(opener) || (!opener.matches('input') && boxOf(opener) !== opener);
  if (contains(element, opener) || (contains(boxOf(opener), element) && !holdsItsList)) return [];
  const around = lineage(element).filter((ancestor) => !contains(ancestor, opener));
  const floating = around.findLast(isFloating) ?? all('*', element).slice(0, 5).find(isFloating);
  return floating && !floating.matches('[role=alert], [role=status]') ? [floating] : [];
}
