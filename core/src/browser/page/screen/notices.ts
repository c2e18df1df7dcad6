import { cellOf, widgets } from '../fields/widgets.ts';
import { hasSignalColour, isOpaque, isRendered, isShown, styleOf } from '../looks.ts';
import { type Line, linesOf, textOf } from '../text.ts';
import { all, closest, contains, lineage, memo } from '../tree.ts';
import { clip } from '../wording.ts';
import { DIALOG, HEADING, POPUP } from './layers.ts';
import { ROW } from './tables.ts';

const DECLARED = '[role=alert], [role=status]';
const NAMED = ['toast', 'snackbar', 'notification', 'flash', 'messagelist', 'errornote', 'message-notice'];

/** By role, or by the plain words that pages use for such things in class names. */
export const NOTICE = [
  DECLARED,
  '[aria-live=polite], [aria-live=assertive], .alert, .notice, .message, .error, .success',
  ...NAMED.map((word) => `[class*=${word} i]`),
].join(', ');

const NOT_A_NOTICE =
  'html, body, main, a, button, input, label, td, tr, [role=progressbar], [role=listbox], [role=listbox] *, nav *, td *';

export const noticeText = memo((element: Element): string => {
  if (
    element.matches(NOT_A_NOTICE) ||
    !isRendered(element) ||
    element.querySelector('input, select, textarea, table, [role=option]')
  )
    return '';
  const skip = (part: Element) => part.matches('button, [role=button]') || isCounter(part);
  const text = textOf(element, { fading: true, most: 8, skip });
  if (!/\p{L}/u.test(text)) return '';
  const belongsToField = widgets(document).some(
    (widget) => contains(cellOf(widget), element) && describes(element, widget),
  );
  return belongsToField ? '' : clip(text, 200);
});

/** The badge that counts how often the same notice has come. */
export const isCounter = (part: Element): boolean =>
  /^\d+$/.test(part.textContent ?? '') && styleOf(part).position === 'absolute';

/** A web component keeps its role in its shadow root. */
export const noticesIn = (holder: Element): Element[] =>
  [...holder.querySelectorAll('*')].flatMap(
    (part) => part.shadowRoot?.querySelector(DECLARED) ?? (part.matches(NOTICE) ? part : []),
  );

/** A lone field's area can be wide enough to take in a banner above it, which is not that field's message. */
const describes = (message: Element, widget: Element) =>
  Math.abs(message.getBoundingClientRect().top - widget.getBoundingClientRect().bottom) < 90;

/** The innermost elements with a notice's text. */
export function noticesAmong(candidates: Element[]): Element[] {
  const worded = candidates.filter((element) => noticeText(element) !== '');
  const holds = (outer: Element, inner: Element) => lineage(inner).includes(outer);
  const declared = (element: Element) => element.matches(DECLARED);
  const whole = worded.filter(
    (element) => declared(element) || !worded.some((other) => declared(other) && holds(other, element)),
  );
  return whole.filter((element) => !whole.some((other) => other !== element && holds(element, other)));
}

export const shownNotices = (): string[] => [
  ...new Set([
    ...noticesAmong(all(NOTICE).filter((element) => isShown(element) && isOpaque(element))).map(noticeText),
    ...bannersAmong(document.body ? linesOf(document.body, { most: TOP_LINES, skip: (one) => one.matches(ROW) }) : []),
  ]),
];

const TOP_LINES = 200;
const NO_BANNER = `${NOTICE}, ${ROW}, ${HEADING}, a, button, [role=button], label, li, nav, header, footer`;

/** Pages styled with utility classes give a notice no role or name: it is a wide, coloured strip with one sentence. */
export const bannersAmong = (lines: Line[]): string[] =>
  lines.flatMap(({ text, element }) => {
    const strip = /\p{L} \S/u.test(text) && !element.closest(ROW) && lineage(element).slice(0, 4).find(hasSignalColour);
    if (!strip || closest(element, NO_BANNER)) return [];
    const { width, height } = strip.getBoundingClientRect();
    return width >= 240 && height < 120 && noticeText(strip) === clip(text, 200) ? noticeText(strip) : [];
  });

/** A small box of words with no role, pinned over the page. */
export function isPinnedMessage(element: Element): boolean {
  // Asking for a style now would make the browser work it out in the middle of the app's rendering.
  if (
    (element.textContent ?? '').length > 300 ||
    element.closest(`${DIALOG}, ${POPUP}, form, table, nav, header, aside`)
  )
    return false;
  const pinned = [element, element.parentElement].some((one) => one && styleOf(one).position === 'fixed');
  if (!pinned || element.querySelector(`${DIALOG}, ${POPUP}, a, li`)) return false;
  return element.getBoundingClientRect().height < 150 && element.querySelectorAll('button').length < 2;
}
