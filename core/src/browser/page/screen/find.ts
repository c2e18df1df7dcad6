import { displayLabel, foregroundWidgets } from '../fields/describe.ts';
import { choiceLabel, namesOf } from '../fields/labels.ts';
import { partsOf } from '../fields/values.ts';
import { boxOf, cellOf, checkboxGroups, widgets } from '../fields/widgets.ts';
import { isDisabled, isShown, styleOf } from '../looks.ts';
import type { Match, Primitives, Query } from '../protocol.ts';
import { elementOf, refOf } from '../refs.ts';
import { linesOf, textOf } from '../text.ts';
import { all, closest, contains, lineage } from '../tree.ts';
import { clip, fold, hasWords, includes } from '../wording.ts';
import { controlNames, controlsIn, describeControl, iconOf, rowText } from './controls.ts';
import { describeDialog, HEADING, popups, topModal } from './layers.ts';
import { looseControls } from './snapshot.ts';
import { farRows, ROW } from './tables.ts';

interface Candidate {
  element: Element;
  role: 'control' | 'field' | 'text';
  /** Its names, the most telling kind first. */
  names: string[][];
}

const MOST_MATCHES = 200;

export const find: Primitives['find'] = (query) => {
  const given = query.within ? elementOf(query.within) : document.documentElement;
  const root = query.within && widgets(document).includes(given) ? cellOf(given) : given;
  const { candidates, texts } = candidatesFor(query, root);
  const rank = (candidate: Candidate) => {
    const fit = isPositional(query.target) ? 0 : fitOf(candidate, query.target);
    const isInert =
      query.among === 'pressable' && candidate.role === 'text' && styleOf(candidate.element).cursor !== 'pointer';
    return fit === undefined || (isInert && fit >= PARTIAL) ? [] : { ...candidate, fit, rank: rankOf(candidate, fit) };
  };
  const operable = candidates.flatMap(rank);
  // Reading every line is the slow part, and no text outranks a control that is within reach.
  const isSettled = operable.some(({ element }) => !isBehindModal(element));
  const ranked = isSettled ? operable : [...operable, ...(texts?.() ?? []).flatMap(rank)];
  const best = ranked.reduce((lowest, { rank }) => Math.min(lowest, rank), Number.POSITIVE_INFINITY);
  const top = withoutWrappers(ranked.filter(({ rank }) => rank === best));
  const offered = top.some(({ element }) => !isBehindModal(element))
    ? []
    : candidates.filter(({ element }) => !isBehindModal(element));
  return {
    matches: top.slice(0, MOST_MATCHES).map((match) => describeMatch(match, top.length > 1)),
    total: top.length,
    known: [...new Set(offered.map(({ names }) => clip(names.flat()[0] ?? '', 60)).filter(Boolean))].slice(0, 200),
  };
};

const isPositional = (target: string) => target === '' || target.startsWith('css=');

function candidatesFor(
  { target, among, within }: Query,
  root: Element,
): { candidates: Candidate[]; texts?(): Candidate[] } {
  if (target.startsWith('css=')) return { candidates: bySelector(target.slice(4), root, among) };
  const field = (element: Element): Candidate => {
    const { labels, nearby, hints } = namesOf(element);
    return { element, role: 'field', names: [labels, nearby, hints] };
  };
  if (among === 'files') return { candidates: all('input[type=file]', root).map(field) };
  const mentions = (row: Element) => includes(row.textContent ?? '', target) || includes(row.innerHTML, target);
  const unrelated = new Set(within ? [] : farRows().filter((row) => !mentions(row)));
  const skip = (element: Element) => unrelated.has(element);
  const inRoot = (element: Element) => (within ? contains(root, element) : !skip(element.closest('tr') ?? element));
  const fields = (target === '' ? foregroundWidgets(document) : widgets(document)).filter(inRoot);
  if (among === 'fields')
    return { candidates: [...fields, ...(target === '' ? [] : checkboxGroups().filter(inRoot))].map(field) };
  const controls = controlsIn(root, skip).map((element): Candidate => {
    const hints = [element.getAttribute('name'), element.id, iconOf(element)].filter((hint): hint is string =>
      Boolean(hint),
    );
    return { element, role: 'control', names: [controlNames(element), [], hints] };
  });
  // Positions count as in a snapshot's lists.
  if (target === '')
    return {
      candidates: within ? controls : looseControls().map((element) => ({ element, role: 'control', names: [] })),
    };
  if (among === 'controls') return { candidates: controls };
  const choices = fields
    .flatMap(partsOf)
    .map((element): Candidate => ({ element, role: 'field', names: [[choiceLabel(element)]] }));
  const texts = () =>
    linesOf(root, { skip }).map(({ element, text }): Candidate => ({ element, role: 'text', names: [[text]] }));
  return { candidates: [...controls, ...fields.map(field), ...choices], texts };
}

function bySelector(selector: string, root: Element, among: Query['among']): Candidate[] {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    throw new Error(`${JSON.stringify(selector)} is not a valid CSS selector.`);
  }
  const found = all(selector, root);
  if (among === 'files')
    return found
      .filter((element) => element.matches('input[type=file]'))
      .map((element) => ({ element, role: 'field', names: [] }));
  if (among !== 'fields') return found.filter(isShown).map((element) => ({ element, role: 'control', names: [] }));
  const fields = widgets(document).filter((widget) =>
    found.some((one) => contains(one, widget) || contains(widget, one)),
  );
  return fields.map((element) => ({ element, role: 'field', names: [] }));
}

const PARTIAL = 10;

/** Exact before partial, and within each the more telling kind of name first. */
function fitOf({ names, role }: Candidate, target: string): number | undefined {
  const wanted = fold(target) || target;
  const exact = names.findIndex((kind) => kind.some((name) => (fold(name) || name) === wanted));
  if (exact >= 0) return exact;
  const partial = names.findIndex((kind) =>
    kind.some((name) => (role !== 'text' || name.length < 80) && hasWords(name, target)),
  );
  return partial < 0 ? undefined : PARTIAL + partial;
}

const inPopup = (element: Element) => popups(document).some((popup) => contains(popup, element));

function isBehindModal(element: Element): boolean {
  const modal = topModal();
  return modal !== undefined && !contains(modal, element) && !inPopup(element);
}

/** Within reach first; then what is operable before mere text; then the closer name; then the upper layer. */
function rankOf({ element, role }: Candidate, fit: number): number {
  const digits = [
    Number(isBehindModal(element)),
    Number(role === 'text') + Number(role === 'text' && fit >= PARTIAL),
    fit,
    Number(!inPopup(element)),
    Number(role === 'field'),
    Number(isFieldOrnament(element, role)),
  ];
  return digits.reduce((rank, digit) => rank * 20 + digit, 0);
}

const isFieldOrnament = (element: Element, role: Candidate['role']) =>
  role === 'control' &&
  !element.closest(ROW) &&
  foregroundWidgets(document).some((widget) => contains(boxOf(widget), element));

/** A link around a button is one control. */
function withoutWrappers<Found extends Candidate>(found: Found[]): Found[] {
  const wrappers = new Set(found.flatMap(({ element }) => lineage(element).slice(1, 4)));
  const seen = new Set<Element>();
  return found.filter(({ element }) => !wrappers.has(element) && !seen.has(element) && seen.add(element));
}

function describeMatch(found: Candidate & { fit: number; rank: number }, hasNamesakes: boolean): Match {
  const { element, role, names, fit, rank } = found;
  const name =
    role === 'field' && widgets(document).includes(element) ? displayLabel(element) : clip(names.flat()[0] ?? '', 80);
  const described =
    role === 'control' ? describeControl(element) : { ref: refOf(element), name, role, disabled: isDisabled(element) };
  return {
    ...described,
    rank,
    exact: fit < PARTIAL,
    behindDialog: isBehindModal(element),
    place: hasNamesakes ? placeOf(element) : '',
  };
}

function placeOf(element: Element): string {
  const modal = topModal();
  const row = rowText(element);
  if (row) return clip(row, 40);
  const section = closest(element, `:has(> :is(legend, ${HEADING}))`)?.querySelector(`legend, ${HEADING}`);
  return clip(section ? textOf(section) : modal && contains(modal, element) ? describeDialog(modal).title : '', 40);
}
