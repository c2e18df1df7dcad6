// Values that a field shows side by side, each with a button that takes it out.
import { isOutlined, isShown, styleOf } from '../looks.ts';
import { linesOf, textOf } from '../text.ts';
import { all, contains, lineage, memo } from '../tree.ts';
import { means, meansOnly, mentions } from '../vocabulary/index.ts';
import { fold } from '../wording.ts';
import { faceAround } from './stand-ins.ts';
import { boxOf, cellOf } from './widgets.ts';

const TEXT_BOX = 'input:is([type=text], :not([type])), [role=textbox]:not([aria-multiline=true])';

/** The outline around a control and the chips beside it. */
export const frameOf = memo((widget: Element): Element | undefined => {
  const around = lineage(widget).slice(1, 6);
  const face = faceAround(widget);
  if (face && !face.matches('input')) return face;
  if (!widget.matches('input') && boxOf(widget) !== widget) return boxOf(widget);
  return around.find((element) => contains(cellOf(widget), element) && isOutlined(element));
});

function saysItRemoves(element: Element): boolean {
  const [name, text] = [element.ariaLabel ?? element.getAttribute('title') ?? '', textOf(element)];
  if (mentions(name, 'delete', 'close', 'clear')) return true;
  if (/remove|close|delete/i.test(element.getAttribute('class') ?? '') && text.length <= 1) return true;
  return element.matches('button, a, [role=button]') && meansOnly(text, 'cross');
}

const isRemover = (element: Element) =>
  saysItRemoves(element) || (element.matches('button, [role=button]') && !element.ariaLabel && textOf(element) === '');

export interface Chip {
  text: string;
  remover?: Element;
  /** It cannot be a unit, a counter or a shortcut with an icon beside it. */
  isCertain: boolean;
}

export const chipsOf = memo((widget: Element): Chip[] => {
  const frame = frameOf(widget) ?? widget;
  const isAside = (element: Element) =>
    element.matches('label, legend, [role=listbox], [role=alert], [aria-live]') ||
    (element === widget && widget.matches(TEXT_BOX)) ||
    (element !== widget && element.matches('button') && isRemover(element));
  const lines = linesOf(frame, { skip: (element) => element !== frame && isAside(element) });
  return lines.flatMap(({ element, text }) => {
    const words = text.replace(/^[×✕✖]\s*|\s*[×✕✖]$/g, '');
    const isOwn = (part: Element) =>
      part !== frame &&
      contains(frame, part) &&
      !contains(part, widget) &&
      fold(textOf(part)).replace(/[×✕✖]/g, '') === fold(words);
    const parts = lineage(element).filter(isOwn);
    const remover = parts.flatMap((part) => all('*', part)).find((part) => isRemover(part) && isShown(part));
    const standsBefore = (widget.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING) > 0;
    const isCertain = remover !== undefined && saysItRemoves(remover) && (standsBefore || parts.some(isOutlined));
    return words ? { text: words, remover, isCertain } : [];
  });
});

/** A text box that turns what is typed into chips. */
export const isTagBox = memo((widget: Element): boolean => {
  const frame = widget.matches(TEXT_BOX) && frameOf(widget);
  if (!frame || frame === widget) return false;
  if (chipsOf(widget).some(({ isCertain }) => isCertain)) return true;
  const hint = widget.getAttribute('placeholder') ?? '';
  if (mentions(hint, 'tag') && means(hint, 'create')) return true;
  // An empty one leaves room for its chips: its frame wraps, and the input has no outline of its own.
  const wraps = [frame, widget.parentElement ?? frame].some(
    (one) => styleOf(one).flexWrap === 'wrap' && styleOf(one).display.endsWith('flex'),
  );
  return (
    wraps && !isOutlined(widget) && !frame.querySelector('label') && chipsOf(widget).every(({ remover }) => remover)
  );
});
