import { isRed } from '../looks.ts';
import type { Line } from '../text.ts';
import { closest } from '../tree.ts';
import { clip } from '../wording.ts';
import { PRESSABLE } from './controls.ts';
import { NOTICE } from './notices.ts';
import { ROW } from './tables.ts';

const MOST_ERRORS = 10;
const BELOW_FORM_PX = 120;

/** The red items or alert that a form comes back with. Red text of other kinds, such as "* required", is always there. */
export function errorsListedAmong(lines: Line[], fields: Element[]): string[] {
  const last = fields.at(-1);
  if (!last) return [];
  const isListed = (element: Element) =>
    isRed(element) &&
    closest(element, `li, ${NOTICE}`) &&
    !closest(element, `${PRESSABLE}, ${ROW}, nav, label`) &&
    element.getBoundingClientRect().top < last.getBoundingClientRect().bottom + BELOW_FORM_PX;
  return lines
    .filter(({ text, element }) => /\p{L}/u.test(text) && isListed(element))
    .slice(0, MOST_ERRORS)
    .map(({ text }) => clip(text, 200));
}
