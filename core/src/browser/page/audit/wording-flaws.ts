// Text that was never meant for a reader.
import { isShown } from '../looks.ts';
import { linesOf } from '../text.ts';
import { all, closest } from '../tree.ts';
import type { Flaw } from './findings.ts';
import { quote } from './naming.ts';

const CODE = 'code, pre, kbd, samp';
const CAPTION =
  'h1, h2, h3, h4, h5, h6, th, label, legend, button, [role=button], [role=tab], [role=columnheader], nav, input, textarea';
const RAW = /\b(?:undefined|NaN|Invalid Date)\b|\[object \w+\]|\{\{[^{}]{1,80}\}\}|^null$/;
const KEY = /^\$?(?:[a-z][\w-]*::)?[a-z][\w-]+(?:\.[a-z][\w-]*)+$/;
const HOST_OR_FILE =
  /^www\.|\.(?:com|org|net|io|dev|app|test|local|edu|gov|[a-z]{2}|pdf|png|jpe?g|gif|svg|csv|txt|zip|json|xml|html?|php|docx?|xlsx?|log|ya?ml)$/;

export function wordingFlaws(root: Element): Flaw[] {
  const typed = all('input:not([type=password], [type=checkbox], [type=radio]), textarea', root).filter(
    isShown,
  ) as HTMLInputElement[];
  const lines = [
    ...linesOf(root, { skip: (element) => element.matches(CODE) }),
    ...typed.map((element) => ({ element, text: element.placeholder })),
  ];
  const raw = [...lines.map(({ text }) => text), ...typed.map(({ value }) => value)].filter((text) => RAW.test(text));
  return [
    ...lines.filter(isKey).map(({ text }): Flaw => ({ kind: 'untranslated key', where: text })),
    ...raw.map((text): Flaw => ({ kind: 'raw value', where: quote(text) })),
  ];
}

/** Outside a caption, `ann.lee` is more likely data than a key, so a key there must look like a programmer's. */
function isKey({ text, element }: { text: string; element: Element }): boolean {
  if (/^translation missing/i.test(text)) return true;
  const key = text.replace(/[\s*:]+$/, '');
  if (!KEY.test(key) || HOST_OR_FILE.test(key)) return false;
  return closest(element, CAPTION) !== undefined || /[_A-Z:]|\..+\./.test(key);
}
