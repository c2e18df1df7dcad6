import { isOpaque, isShown, styleOf } from '../looks.ts';
import { refOf } from '../refs.ts';
import { popups, topModal } from '../screen/layers.ts';
import { NOTICE } from '../screen/notices.ts';
import { textOf } from '../text.ts';
import { all, contains, lineage } from '../tree.ts';
import { clip } from '../wording.ts';
import { type Block, type FrameContent, type Queried, unite } from './blocks.ts';
import { pageClips, viewClips } from './clipping.ts';
import { selectorOf } from './selector.ts';
import { Walk } from './walk.ts';

const MOST_QUERIED = 500;

/** All that this frame shows, or can be scrolled to show. */
export function frameContent(): FrameContent {
  const modal = topModal();
  const floating = outermost([...popups(document), ...(modal ? noticesOver(modal) : [])]);
  const walk = new Walk(new Set(floating));
  const parts = [walk.read(modal ?? document.documentElement, pageClips())];
  const layers = floating.map((layer) => walk.read(layer, pageClips()));
  // Reading one may add those inside it.
  for (const element of walk.pinned) {
    if (isDocked(element)) parts.push(walk.read(element, viewClips(), -scrollY));
    else layers.push(walk.read(element, viewClips()));
  }
  const children = parts.filter(isBlock);
  const whole = unite(children);
  return {
    title: document.title,
    scrollY: Math.round(scrollY),
    modal: modal !== undefined,
    layers: layers.filter(isBlock),
    page: children.length > 1 ? { kind: 'group', children, stacked: false, ...whole, edge: whole.left } : children[0],
    marks: walk.marks,
    elementCount: walk.elementCount,
  };
}

const isBlock = (block: Block | undefined) => block !== undefined;

const outermost = (elements: Element[]) =>
  [...new Set(elements)].filter((inner) => !elements.some((outer) => outer !== inner && contains(outer, inner)));

const noticesOver = (modal: Element) =>
  all(NOTICE).filter(
    (notice) =>
      !contains(modal, notice) &&
      !contains(notice, modal) &&
      isOpaque(notice) &&
      lineage(notice).some((part) => styleOf(part).position === 'fixed' && !contains(part, modal)),
  );

/** A top bar or a side bar, for which the page leaves room. */
function isDocked(element: Element): boolean {
  const { top, width, height } = element.getBoundingClientRect();
  return top < innerHeight / 4 && width > innerWidth * 0.6 !== height > innerHeight * 0.6;
}

export function query(selector: string): Queried[] | null {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    return null;
  }
  return all(selector, document.documentElement)
    .slice(0, MOST_QUERIED)
    .map((element) => ({
      ref: refOf(element),
      tag: element.localName,
      text: clip(textOf(element, { most: 20 }), 300),
      selector: selectorOf(element),
      visible: isShown(element),
    }));
}
