import { isShown } from '../looks.ts';
import type { Control, FoundRow, Listing, Primitives, Ref, Row } from '../protocol.ts';
import { refOf } from '../refs.ts';
import { type Line, linesOf, textOf } from '../text.ts';
import { all, closest, contains, descendants, lineage, parentOf } from '../tree.ts';
import { meansOnly } from '../vocabulary/index.ts';
import { clip, digest, fold, hasWords, includes } from '../wording.ts';
import { addressesIn } from './addresses.ts';
import { controlsIn, describeControl, PRESSABLE, rowText } from './controls.ts';
import { type IsOld, partOfRow, pathTo, recordAround } from './items.ts';
import { foreground, HEADING } from './layers.ts';
import { NOTICE } from './notices.ts';
import { pagerOf } from './pager.ts';
import { cellsOf, columnOf, farRows, type Grid, gridsIn, ROW } from './tables.ts';

const MOST_ROWS = 200;
const TICK = 'input[type=checkbox]:not([role=switch]), [role=checkbox]';
const TYPED = 'input:not([type=hidden], [type=checkbox], [type=radio], [type=password], [type=submit], [type=button])';

function cellTexts(row: Element, sought = ''): string[] {
  const isButton = (element: Element) => element.matches('button') && !(sought && includes(textOf(element), sought));
  if (!row.matches(ROW)) return linesOf(row, { skip: isButton }).map((line) => line.text);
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

/** In the first cell, or in the last if that has no heading, as a switch would have. */
function tickOf(row: Element): Element | undefined {
  // The box of an item in a plain list may mark it as done, unless it is sent as one of several.
  if (!row.matches(ROW)) return all(TICK, row).find((box) => box.matches('[name$="[]"]') && isShown(box));
  const [first = row, ...others] = cellsOf(row);
  const [last] = others.slice(-1).flatMap((cell) => all(TICK, cell));
  return all(TICK, first)[0] ?? (last && !columnOf(last) ? last : undefined);
}

const formOf = (box: Element) =>
  ((box as HTMLInputElement).form && refOf((box as HTMLInputElement).form as Element)) || undefined;

const isTicked = (box?: Element) => box?.matches(':checked, [aria-checked=true]');

function toolbarOf(row: Element): Ref[] {
  const isOwn = (one: Element) => one.matches('form') || (!one.matches('body, html') && !one.querySelector(HEADING));
  const area = lineage(row).findLast(isOwn);
  return area ? controlsIn(area, (one) => one.matches(ROW)).map(refOf) : [];
}

export function describeRow(row: Element, sought?: string): Row {
  const tick = tickOf(row);
  const alike = row.matches(ROW) ? ROW : row.localName;
  const others = () =>
    all(alike, foreground()).filter((one) => !contains(one, row) && !contains(row, one) && !closest(one, 'thead'));
  const isOnlyTicked = isTicked(tick) && !others().some((other) => isTicked(tickOf(other)));
  return {
    ref: refOf(row),
    cells: cellTexts(row, sought).map((text) => clip(text, 500)),
    controls: [...(row.matches(PRESSABLE) && !row.matches(ROW) ? [row] : []), ...controlsIn(row)].map(describeControl),
    tick: tick && { ref: refOf(tick), name: 'select', role: 'field', row: rowText(tick), form: formOf(tick) },
    isOnlyTicked: isOnlyTicked || undefined,
    toolbar: isOnlyTicked ? toolbarOf(row) : undefined,
  };
}

/** What the record itself is called: its cell under "Name" or "Title", or else its first words. */
function nameOf(row: Element): string {
  const wordsIn = (part: Element) => {
    const lines = linesOf(part, { most: 6 }).map(({ text }) => text);
    const typed = all(TYPED, part).map((input) => (input as HTMLInputElement).value);
    // An avatar's initials are no name.
    return [...lines, ...typed].find((text) => /\p{L}/u.test(text) && !/^\p{Lu}{1,2}$/u.test(text));
  };
  const cells = row.matches(ROW) ? cellsOf(row) : [row];
  const headed = cells.filter((cell) => meansOnly(columnOf(cell) ?? '', 'name'));
  for (const cell of [...headed, ...cells]) {
    const name = wordsIn(cell);
    if (name) return clip(name, 500);
  }
  return '';
}

/** The innermost elements that hold the text: a click on one lands on no other link of the row. */
function holdersIn(root: Element, text: string): Element[] {
  const holds = (element: Element) => includes(element.textContent ?? '', text) && textOf(element) !== '';
  const holders = descendants(root).filter(holds);
  const innermost = holders.filter((one) => !holders.some((other) => other !== one && contains(one, other)));
  return innermost.length > 0 ? innermost : [root];
}

// A card may have a class such as "error" too, but a notice has no buttons beyond the one that closes it.
const isAside = (element: Element) =>
  element.matches('nav, label, option') || (element.matches(NOTICE) && controlsIn(element).length < 2);

function tally(lines: Line[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { text } of lines) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function nearLines(): Line[] {
  const far = new Set(farRows());
  return linesOf(foreground(), { skip: (element) => far.has(element) });
}

const mainGrid = (grids: Grid[]) =>
  grids.filter(({ element }) => !closest(element, 'nav, aside')).sort((a, b) => b.rows.length - a.rows.length)[0];

export function listing(): Listing {
  const counts = [...tally(nearLines())];
  const rows = mainGrid(gridsIn(foreground()))?.rows ?? [];
  return {
    once: counts.flatMap(([text, times]) => (times === 1 ? text : [])),
    repeated: counts.flatMap(([text, times]) => (times > 1 ? text : [])),
    names: rows.slice(0, MOST_ROWS).map(nameOf),
    addresses: addressesIn(foreground()).slice(0, MOST_ROWS * 10),
  };
}

function oldAmong(earlier: string[]): IsOld {
  // A position in the list passes to whichever record stands there.
  const known = new Set(earlier.filter((text) => !/^#?\d{1,3}\.?$/.test(text)));
  let counts: Map<string, number> | undefined;
  return (text) => {
    if (!known.has(text)) return false;
    counts ??= tally(nearLines());
    return counts.get(text) === 1;
  };
}

export const findRows: Primitives['rows'] = (text, fit, earlier) => {
  const root = foreground();
  const grids = gridsIn(root);
  const inTables = grids.flatMap((grid) => grid.rows);
  const isOld = earlier ? oldAmong(earlier) : undefined;
  const fits = (row: Element) => {
    const cells = cellTexts(row, text);
    if (fit === 'cell') return cells.some((cell) => fold(cell) === fold(text));
    return (fit === 'words' ? hasWords : includes)(cells.join(' '), text);
  };
  const mentions = (row: Element) => includes(row.textContent ?? '', text) || row.querySelector(TYPED) !== null;
  const links = (row: Element) => addressesIn(row).some((address) => hasWords(address, text));
  const inRows = inTables.filter(fit === 'link' ? links : (row) => mentions(row) && fits(row)).slice(0, MOST_ROWS);
  const innermost = inRows.filter((row) => !inRows.some((other) => other !== row && contains(row, other)));
  // A table of totals may stand beside a list of cards.
  const isBeside = fit !== 'link' && innermost.length === 0 && !inTables.some((row) => row.querySelector(PRESSABLE));
  const skip = (element: Element) => isAside(element) || (inTables.length > 0 && element.matches(ROW));
  const lines = (isBeside ? linesOf(root, { skip }) : []).filter((line) => includes(line.text, text));
  const found = [
    ...innermost.flatMap((row) =>
      fit === 'link'
        ? { row, holder: row }
        : holdersIn(row, text).map((holder) => ({ row: partOfRow(holder, row, isOld), holder })),
    ),
    ...lines
      .slice(0, MOST_ROWS)
      .flatMap(({ element }) => holdersIn(element, text))
      .map((holder) => ({ row: recordAround(holder, root, isOld), holder }))
      .filter(({ row }) => fits(row) && (inTables.length === 0 || all('button, [role=button]', row).length > 0)),
  ];
  // A record may show the text twice, as its name and in its address.
  const rows = found.filter(({ row }, at) =>
    found.every((other, otherAt) => (other.row === row ? otherAt >= at : !contains(other.row, row))),
  );
  const list = mainGrid(grids)?.element;
  return {
    rows: rows.map(({ row, holder }) => describeFound(row, holder, text, innermost.length > 0)),
    digest: digest(inTables.length > 0 ? inTables.map((row) => row.textContent).join() : (root.textContent ?? '')),
    list: list && refOf(list),
    ...pagerOf(list),
  };
};

function openerOf(holder: Element, row: Element, text: string): Control | undefined {
  const around = closest(holder, PRESSABLE);
  if (around && !around.matches(ROW) && contains(row, around)) return describeControl(around);
  return all(PRESSABLE, holder).length > 0 ? undefined : { ref: refOf(holder), name: text, role: 'text' };
}

function describeFound(row: Element, holder: Element, text: string, isInTable: boolean): FoundRow {
  const heading = columnOf(holder);
  const siblings = [...(parentOf(row)?.children ?? [])].filter((one) => one !== row && one.localName === row.localName);
  return {
    ...describeRow(row, text),
    name: nameOf(row),
    otherHeading: row.matches(ROW) && heading && !meansOnly(heading, 'name') ? heading : undefined,
    opener: openerOf(holder, row, text),
    place: isInTable ? 'table' : pathTo(holder),
    neighbours: siblings
      .slice(0, 30)
      .filter((one) => one.matches(ROW) || controlsIn(one).length > 0)
      .map(nameOf),
  };
}
