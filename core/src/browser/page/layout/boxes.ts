// Turns an element's finished content into one block.
import { iconOf } from '../screen/controls.ts';
import { HEADING } from '../screen/layers.ts';
import { memo } from '../tree.ts';
import { type Block, GLUE, type Rect, unite } from './blocks.ts';
import type { Flow } from './flow.ts';

const CELL = '[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const SIDE_BY_SIDE = /flex|grid|box|^table-row$/;

export function blockOf(
  element: Element,
  style: CSSStyleDeclaration,
  flow: Flow,
  measure: () => Rect,
): Block | undefined {
  const children = flow.finish();
  if (children.length === 0 && !element.firstElementChild) return undefined;
  const { display } = style;
  const isCell = (display === 'table-cell' || element.matches(CELL)) && element.parentElement?.childElementCount !== 1;
  const icon = isCell && children.length === 0 ? shownIcon(element) : undefined;
  if (children.length === 0 && !icon) return undefined;
  const box = measure();
  if (icon) children.push({ kind: 'text', text: `(${icon})`, ...box, edge: box.left });
  if (element.matches(HEADING)) entitle(children);
  const bullet = display.includes('list-item') ? bulletOf(element, style) : undefined;
  const stacked = !flow.isLoose && !SIDE_BY_SIDE.test(display);
  const block: Block =
    children.length === 1 && !bullet
      ? (children[0] as Block)
      : { kind: 'group', children, stacked, bullet, ...unite(children), edge: box.left };
  if (isCell) return Object.assign(block, box, { edge: box.left, cell: true });
  if (!block.cell) block.edge = box.left;
  if (style.overflow !== 'visible' && element !== document.body && element !== document.documentElement)
    confine(block, box);
  return block;
}

const shownIcon = (cell: Element) =>
  cell.firstElementChild?.checkVisibility({ visibilityProperty: true, opacityProperty: true })
    ? iconOf(cell)
    : undefined;

function confine(block: Block, box: Rect): void {
  if (block.top >= box.top && block.bottom <= box.bottom && block.left >= box.left && block.right <= box.right) return;
  Object.assign(block, box);
  if (block.kind === 'group') block.scrolls = true;
}

function entitle(blocks: Block[]): void {
  const texts = (block: Block): Block[] => (block.kind === 'group' ? block.children.flatMap(texts) : [block]);
  const title = blocks.flatMap(texts).find((block) => block.kind === 'text');
  if (title) title.text = `═══${GLUE}${title.text.toUpperCase()}${GLUE}═══`;
}

function bulletOf(item: Element, { listStyleType }: CSSStyleDeclaration): string | undefined {
  if (listStyleType === 'none' || item.localName === 'summary') return undefined;
  const list = item.parentElement;
  return list instanceof HTMLOListElement && !/disc|circle|square/.test(listStyleType)
    ? `${ordinals(list).get(item)}.`
    : '•';
}

const ordinals = memo((list: HTMLOListElement) => {
  const step = list.reversed ? -1 : 1;
  let next = list.reversed && !list.hasAttribute('start') ? list.childElementCount : list.start;
  return new Map(
    [...list.children].map((item) => {
      const number = item.hasAttribute('value') ? Number(item.getAttribute('value')) : next;
      next = number + step;
      return [item, number];
    }),
  );
});
