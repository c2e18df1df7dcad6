// How far around a piece of text its record reaches. Class names decide nothing: cards of one list often differ in them.
import { linesOf } from '../text.ts';
import { all, childrenOf, closest, contains, lineage, memo, parentOf } from '../tree.ts';
import { means } from '../vocabulary/index.ts';
import { hasWords } from '../wording.ts';
import { addressOf } from './addresses.ts';
import { controlNames, controlsIn, iconOf, PRESSABLE } from './controls.ts';
import { HEADING } from './layers.ts';

const ITEM = 'li, article, [role=listitem], [role=article], [role=option]';
const PAGE_PART = 'h1, nav, main, [role=navigation], input[type=search]';

/** Whether a line of text was in the list, once, before the record was made, and is there once still. */
export type IsOld = (text: string) => boolean;

const withSelf = memo((element: Element) => [...(element.matches(PRESSABLE) ? [element] : []), ...controlsIn(element)]);

const siblingsOf = (element: Element, parent: Element) =>
  childrenOf(parent).filter((node): node is Element => node instanceof Element && node !== element);

/** The tags from below `root` down to an element. */
export const pathTo = (element: Element, root?: Element): string =>
  lineage(element)
    .slice(0, root && lineage(element).indexOf(root))
    .map(({ localName }) => localName)
    .join('<');

const callOf = (control: Element) => controlNames(control)[0] ?? iconOf(control);

/** It has a second Edit or Delete, as the next record would. */
function repeatsControl(sibling: Element, item: Element): boolean {
  const isTwin = (one: Element, other: Element) =>
    callOf(one) !== undefined &&
    callOf(one) === callOf(other) &&
    (!addressOf(one) || addressOf(one) !== addressOf(other));
  return withSelf(item).some((own) => withSelf(sibling).some((other) => isTwin(own, other)));
}

/** It has a name where the item has its own, and a control besides. */
const hasSameShape = (sibling: Element, item: Element, holder: Element) =>
  sibling.localName === item.localName &&
  linesOf(sibling, { most: 20 }).some(
    ({ element }) =>
      pathTo(element, sibling) === pathTo(holder, item) &&
      !closest(element, 'button') &&
      (holder === item || !closest(holder, PRESSABLE) || linesOf(item, { most: 2 }).length > 1) &&
      withSelf(sibling).some((control) => !contains(control, element)),
  );

/**
 * The record around `holder`, outside any table: as much as holds nothing of another record. With `isOld`, that is
 * what appeared. Without it only a neighbour shows where the record ends, so a lone one is taken as small as can be.
 */
function itemAround(holder: Element, root: Element, isOld?: IsOld): Element {
  const chain = [holder];
  for (let item = holder, parent = parentOf(item); parent && item !== root; item = parent, parent = parentOf(item)) {
    const siblings = siblingsOf(item, parent);
    if (siblings.some((one) => repeatsControl(one, item))) return item;
    if (isOld && siblings.some((one) => linesOf(one, { most: 50 }).some(({ text }) => isOld(text)))) return item;
    // What is new too, and has the controls that the item lacks, is the same record's.
    const lacksControls = isOld && withSelf(item).length === 0;
    if (!lacksControls && siblings.some((one) => hasSameShape(one, item, holder))) return item;
    if (parent === root || siblings.some((one) => one.matches(PAGE_PART) || all(PAGE_PART, one).length > 0)) break;
    chain.push(parent);
  }
  const hasButton = (item: Element) => controlsIn(item).some((control) => !contains(control, holder));
  const declared = chain.find((item) => item.matches(ITEM));
  const smallest = declared && withSelf(declared).length > 0 ? declared : (chain.find(hasButton) ?? declared ?? holder);
  return isOld ? (chain.at(-1) ?? holder) : smallest;
}

/** As `itemAround`. Where mere text has appeared inside an older record, such as its latest child, it gives that record. */
export function recordAround(holder: Element, root: Element, isOld?: IsOld): Element {
  const appeared = itemAround(holder, root, isOld);
  const hasControl = controlsIn(appeared).some((control) => !contains(control, holder));
  if (!isOld || hasControl || appeared.querySelector('input[type=checkbox]')) return appeared;
  const whole = itemAround(holder, root);
  const name = linesOf(whole, { most: 1 })[0]?.text ?? '';
  // Around a list's only record, the first words may be the page's own heading or its Add.
  const isOfPage = hasWords(document.title, name) || means(name, 'create');
  return contains(whole, appeared) && isOld(name) && !isOfPage ? whole : appeared;
}

/** A table's row, unless it only lays out several records, as the lanes of a board do. */
export function partOfRow(holder: Element, row: Element, isOld?: IsOld): Element {
  const isAnother = (sibling: Element, item: Element) => {
    const old = linesOf(sibling, { most: 50 }).filter(({ text }) => isOld?.(text));
    const controls = withSelf(sibling);
    const hasOwnButton = old.some(({ element }) => controls.some((control) => !contains(control, element)));
    if (hasOwnButton || item === holder || !hasSameShape(sibling, item, holder)) return hasOwnButton;
    // The cells of one row are alike by nature, but they repeat no button and have no headings.
    return parentOf(item) !== row || repeatsControl(sibling, item) || closest(holder, HEADING) !== undefined;
  };
  const inside = lineage(holder).slice(0, Math.max(0, lineage(holder).indexOf(row)));
  const item = inside.find((one) => siblingsOf(one, parentOf(one) ?? row).some((other) => isAnother(other, one)));
  return item ?? row;
}
