// Words that a style sheet adds, such as a required field's star.
import { all, memo, shadowRoots } from '../tree.ts';

const TELLING = /[\p{L}\p{N}\p{Sc}*:%]/u;
const PSEUDO = /::(before|after)/g;

const scanned = new WeakMap<CSSStyleSheet, { size: number; selectors: string[] }>();

// Asking every element for its pseudo-elements would take longer than all the rest, so the rules say whom to ask.
function selectorsIn(sheet: CSSStyleSheet): string[] {
  const within = (rules: CSSRuleList): string[] =>
    [...rules].flatMap((rule) => {
      if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsIn(rule.styleSheet) : [];
      if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? within(rule.cssRules) : [];
      const { content } = rule.style;
      const adds = content !== '' && !['none', 'normal'].includes(content) && TELLING.test(content);
      return adds ? rule.selectorText.replace(/(^|[\s>+~,])(?=::)/g, '$1*').replace(PSEUDO, '') : [];
    });
  try {
    const size = sheet.cssRules.length;
    if (scanned.get(sheet)?.size !== size) scanned.set(sheet, { size, selectors: within(sheet.cssRules) });
    return scanned.get(sheet)?.selectors ?? [];
  } catch {
    // Another origin's sheet cannot be read.
    return [];
  }
}

const bearers = memo((root: Document) => {
  const sheets = [root, ...shadowRoots()].flatMap((one) => [...one.styleSheets, ...one.adoptedStyleSheets]);
  const selectors = [...new Set(sheets.flatMap(selectorsIn))];
  // `:is` passes over a selector that it cannot read.
  return new Set(selectors.length > 0 ? all(`:is(${selectors.join()})`) : []);
});

export function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  if (!bearers(document).has(element)) return '';
  const { content, display, visibility, opacity, fontFamily } = getComputedStyle(element, pseudo);
  if (display === 'none' || visibility !== 'visible' || opacity === '0' || /icon|symbol|awesome/i.test(fontFamily))
    return '';
  const text = /^"((?:[^"\\]|\\.)*)"$/.exec(content)?.[1] ?? '';
  const plain = text.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1');
  return TELLING.test(plain) ? plain : '';
}
