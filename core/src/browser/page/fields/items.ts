import { isShown, styleOf } from '../looks.ts';
import { linesOf } from '../text.ts';
import { all, contains, lineage, parentOf } from '../tree.ts';

const ITEM = '[role=option], [role^=menuitem], [role=treeitem]';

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
