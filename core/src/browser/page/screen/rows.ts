import { isDisabled, isShown } from '../looks.ts';
import type { Primitives, Row } from '../protocol.ts';
import { refOf } from '../refs.ts';
import { linesOf, textOf } from '../text.ts';
import { all, closest, lineage, parentOf } from '../tree.ts';
import { clip, digest, fold, hasWords, includes } from '../wording.ts';
import { controlNames, controlsIn, describeControl, iconOf, PRESSABLE } from './controls.ts';
import { foreground } from './layers.ts';
import { NOTICE } from './notices.ts';
import { cellsOf, gridsIn, ROW } from './tables.ts';

const MOST_ROWS = 200;
const TYPED = 'input:not([type=hidden], [type=checkbox], [type=radio], [type=password], [type=submit], [type=button])';
const NEXT = /^(go to )?(the )?(next( page)?|(pagina )?siguiente)\b|^[›>→]$|^(chevron|arrow|angle)-right$/;
const PREVIOUS = /^(go to )?(the )?(prev(ious)?( page)?|(pagina )?anterior)\b|^[‹<←]$|^(chevron|arrow|angle)-left$/;

function cellTexts(row: Element): string[] {
  if (!row.matches(ROW)) return linesOf(row, { skip: (element) => element.matches('button') }).map((line) => line.text);
  return cellsOf(row).map((cell) => {
    const typed = all(TYPED, cell);
    const words = textOf(cell, {
      skip: (element) => element.matches('button, [role=button]') && !isOnlyName(element, cell),
    });
    return [words, ...typed.map((input) => (input as HTMLInputElement).value)].filter(Boolean).join(' ');
  });
}

/** A record's name may itself be the button that opens it. */
const isOnlyName = (button: Element, cell: Element) =>
  cell.nextElementSibling !== null && all(PRESSABLE, cell).length === 1 && textOf(button) !== '';

export const describeRow = (row: Element): Row => ({
  ref: refOf(row),
  cells: cellTexts(row).map((text) => clip(text, 500)),
  controls: controlsIn(row).map(describeControl),
});

export const findRows: Primitives['rows'] = (text, fit) => {
  const grids = gridsIn(foreground());
  const inTables = grids.flatMap((grid) => grid.rows);
  const mentions = (row: Element) => includes(row.textContent ?? '', text) || row.querySelector(TYPED) !== null;
  const candidates = inTables.length > 0 ? inTables.filter(mentions) : listItemsWith(text);
  const read = candidates.map((row) => ({ row, cells: cellTexts(row) }));
  const found = read.filter(({ cells }) => {
    if (fit === 'cell') return cells.some((cell) => fold(cell) === fold(text));
    return (fit === 'words' ? hasWords : includes)(cells.join(' '), text);
  });
  const largest = grids.toSorted((a, b) => b.rows.length - a.rows.length)[0];
  const list = largest?.element;
  return {
    rows: found.slice(0, MOST_ROWS).map(({ row }) => describeRow(row)),
    digest: digest(
      inTables.length > 0 ? inTables.map((row) => row.textContent).join() : (foreground().textContent ?? ''),
    ),
    list: list && refOf(list),
    next: pager(NEXT, 'next'),
    previous: pager(PREVIOUS, 'prev'),
  };
};

/** In a list of cards or items, the row is the nearest repeated thing around the text that has a control. */
function listItemsWith(text: string): Element[] {
  const lines = linesOf(foreground(), {
    skip: (element) => element.matches(`${NOTICE}, nav, form:has(input:not([type=hidden]))`),
  });
  const isItem = (element: Element) => {
    const siblings = [...(parentOf(element)?.children ?? [])];
    const repeated = siblings.some(
      (other) => other !== element && other.className === element.className && other.tagName === element.tagName,
    );
    return (element.matches('li, article, [role=listitem]') || repeated) && controlsIn(element).length > 0;
  };
  const items = lines
    .filter((line) => includes(line.text, text))
    .flatMap(({ element }) => lineage(element).slice(0, 6).find(isItem) ?? []);
  return [...new Set(items)];
}

function pager(words: RegExp, rel: string) {
  const turns = (control: Element) => {
    // Some pagers put the name on the list item around the button.
    const names = [...controlNames(control), control.parentElement?.getAttribute('title') ?? ''];
    const plain = (name: string) =>
      name
        .normalize('NFKD')
        .replace(/[\u0300-\u036f«»]/g, '')
        .trim()
        .toLowerCase();
    const inPager = closest(control, 'nav, [class*=pagina], [class*=pager]') !== undefined;
    const named = names.some(
      (name) =>
        words.test(plain(name)) && (inPager || /page|p.gina/i.test(name) || !(control as HTMLButtonElement).form),
    );
    return control.matches(`[rel=${rel}]`) || named || (inPager && words.test(iconOf(control) ?? ''));
  };
  const control = all(PRESSABLE, foreground()).find((one) => !one.closest(ROW) && isShown(one) && turns(one));
  return control && !isDisabled(control) ? describeControl(control) : undefined;
}
