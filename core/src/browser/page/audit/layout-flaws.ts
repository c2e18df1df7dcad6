// Things that are in each other's way, or outside the page.
import { isFloating, isOpaque, isShown, scrolls, styleOf } from '../looks.ts';
import { controlNames, PRESSABLE } from '../screen/controls.ts';
import { DIALOG, POPUP } from '../screen/layers.ts';
import { NOTICE } from '../screen/notices.ts';
import { isLigatureIcon } from '../text.ts';
import {
  all,
  childrenOf,
  closest,
  contains,
  descendants,
  descendantsExcept,
  elementAt,
  lineage,
  memo,
  parentOf,
} from '../tree.ts';
import { squeeze } from '../wording.ts';
import type { Flaw } from './findings.ts';
import { quote, tagOf, wordsOrTag } from './naming.ts';

export function overflow(root: Element): Flaw[] {
  const scroller = root === document.body ? document.documentElement : root;
  const excess = scroller.scrollWidth - scroller.clientWidth;
  if (excess <= 1) return [];
  const edge = (root === document.body ? 0 : root.getBoundingClientRect().left) + scroller.clientWidth;
  const culprit = descendants(root).find((element) => {
    const { right } = element.getBoundingClientRect();
    return right > edge + 1 && clipOf(element).right > edge + 1;
  });
  return [{ kind: 'horizontal overflow', where: `${excess}px${culprit ? ` by ${tagOf(culprit)}` : ''}` }];
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

const shared = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** The area outside which this element's content is cut off. */
const clipOf = memo((element: Element): Box => {
  const parent = parentOf(element);
  if (!parent || element === document.body) return EVERYWHERE;
  const { overflow, position } = styleOf(element);
  const outer = position === 'fixed' ? EVERYWHERE : clipOf(parent);
  return overflow === 'visible' ? outer : shared(outer, element.getBoundingClientRect());
});

/** Bars, popups and notices lie over the page on purpose. */
const layerOf = (element: Element) =>
  lineage(element).find(
    (one) => ['fixed', 'sticky'].includes(styleOf(one).position) || one.matches(`${POPUP}, ${DIALOG}`),
  );

/** The boxes that each run of text is drawn in, one for each of its lines. */
function piecesOf(root: Element): { element: Element; text: string; box: Box }[] {
  const range = document.createRange();
  return [root, ...descendantsExcept(root, isUnread)].flatMap((element) =>
    childrenOf(element).flatMap((node) => {
      const text = node instanceof Text ? squeeze(node.data) : '';
      if (!text || !isInked(element)) return [];
      range.selectNodeContents(node);
      return [...range.getClientRects()].map(({ left, right, top, bottom, height }) => {
        // A line's box is taller than its letters, and those of close-set lines touch.
        const letters = { left, right, top: top + height / 4, bottom: bottom - height / 4 };
        return { element, text, box: shared(letters, clipOf(element)) };
      });
    }),
  );
}

function isUnread(element: Element): boolean {
  const { display, opacity, clip, clipPath } = styleOf(element);
  const isFolded = element.matches('details:not([open]) > :not(summary)');
  const isCut = clip !== 'auto' || clipPath.startsWith('inset');
  return display === 'none' || opacity === '0' || isFolded || isCut || element.matches('select, textarea, svg');
}

const isInked = (element: Element) =>
  styleOf(element).visibility === 'visible' &&
  !isTransparent(styleOf(element).color) &&
  !isLigatureIcon(element) &&
  !element.matches('details:not([open])');

const isTransparent = (colour: string) => /^rgba\(.*, 0\)$/.test(colour);

/** A badge or panel that floats on a ground of its own hides the text below it, and mixes with none. */
const floatsOver = (upper: Element, lower: Element) =>
  lineage(upper).some(
    (one) => !contains(one, lower) && isFloating(one) && !isTransparent(styleOf(one).backgroundColor),
  );

export function overlappingText(root: Element): Flaw[] {
  const pieces = piecesOf(root);
  pieces.sort((a, b) => a.box.top - b.box.top);
  const flaws = new Set<string>();
  for (const [index, upper] of pieces.entries()) {
    for (
      let next = index + 1, lower = pieces[next];
      lower && lower.box.top < upper.box.bottom;
      lower = pieces[++next]
    ) {
      const { left, right, top, bottom } = shared(upper.box, lower.box);
      const collide = right - left > 4 && bottom - top > 2 && upper.text !== lower.text;
      const [a, b] = [upper.element, lower.element];
      if (collide && layerOf(a) === layerOf(b) && !floatsOver(a, b) && !floatsOver(b, a))
        flaws.add(`${quote(upper.text)} and ${quote(lower.text)}`);
    }
  }
  return [...flaws].map((where) => ({ kind: 'overlapping text', where }));
}

export function coveredControls(root: Element, most: number): Flaw[] {
  const controls = all(PRESSABLE, root)
    .filter((control) => isShown(control) && isOpaque(control) && styleOf(control).pointerEvents !== 'none')
    .slice(0, most);
  const scrolled = [...new Set(controls.flatMap(lineage))].map((element) => ({
    element,
    left: element.scrollLeft,
    top: element.scrollTop,
  }));
  const flaws = controls.flatMap((control): Flaw | [] => {
    let cover = coverOf(control);
    // What a sticky bar hides for now is not covered: scrolling frees it.
    for (const block of ['center', 'start', 'end'] as const) {
      if (cover === 'free' || !lineage(control).some((one) => scrolls(one, 'y') || scrolls(one, 'x'))) break;
      control.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
      cover = coverOf(control);
    }
    if (typeof cover === 'string') return [];
    const name = controlNames(control)[0];
    return { kind: 'covered control', where: `${name ? quote(name) : tagOf(control)} by ${wordsOrTag(cover)}` };
  });
  for (const { element, left, top } of scrolled) element.scrollTo({ left, top, behavior: 'instant' });
  return flaws;
}

function coverOf(control: Element): Element | 'free' | 'out of view' {
  const hits = [...control.getClientRects()].flatMap(({ left, top, width, height }) =>
    [0.5, 0.15, 0.85].map((across) => elementAt(left + width * across, top + height / 2)),
  );
  if (hits.some((hit) => hit && contains(control, hit))) return 'free';
  const cover = hits.find((hit) => hit && !contains(hit, control));
  if (!cover) return 'out of view';
  return closest(cover, `${POPUP}, ${NOTICE}`) ? 'free' : cover;
}
