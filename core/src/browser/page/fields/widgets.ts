// Which elements are fields, and how far each one reaches.

import { isFloating, isOpaque, isOutlined, isOutOfReach, isRendered, isShown, styleOf } from '../looks.ts';
import { DIALOG, HEADING } from '../screen/layers.ts';
import { textOf } from '../text.ts';
import { all, closest, commonAncestor, contains, lineage, memo, parentOf } from '../tree.ts';
import { codeAround } from './code-boxes.ts';
import { editorAround } from './code-editors.ts';
import { isInOwnList, standIns } from './stand-ins.ts';
import { isTransferSource } from './transfer-lists.ts';

export const RADIO = 'input[type=radio], [role=radio]';
export const TOGGLE = 'input[type=checkbox], [role=checkbox], [role=switch]';
export const EDITABLE = '[contenteditable]:not([contenteditable=false])';
export const CHOOSER = '[role=combobox], [aria-haspopup=listbox]';
/** With a label, such a button is a field, whose popup is a list or a calendar. */
export const PICKER = 'button[aria-haspopup=dialog]';
export const LISTBOX = '[role=listbox]:not(select)';
export const SEGMENT = '[role=spinbutton]:not(input)';

const NATIVE = 'input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=image]), select, textarea';
const CANDIDATE = `${NATIVE}, ${RADIO}, ${TOGGLE}, ${EDITABLE}, ${CHOOSER}, ${PICKER}, ${LISTBOX}, iframe,
  [role=textbox], [role=searchbox], [role=slider], [role=spinbutton]`;

/** One element for each field: its control, or for a group what holds its parts. */
export const widgets = memo((_root: Document): Element[] => {
  const usable = all(CANDIDATE).flatMap(
    (control) => editorAround(control) ?? (isUsable(control) && !isParked(control) ? control : []),
  );
  const candidates = withFaces([...new Set(usable)]);
  const wrappers = new Set(candidates.flatMap((control) => wrappersOf(control)));
  const controls = candidates.filter((control) => !wrappers.has(control) && !isPartOfAnother(control));
  const radios = radioGroups(controls.filter((control) => control.matches(RADIO)));
  return [
    ...new Set(
      controls.map((control) => radios.get(control) ?? segmentGroup(control) ?? codeAround(control) ?? control),
    ),
  ];
});

/** A drawn control takes the place of the native one, and is the field itself if it holds no control that can be used. */
function withFaces(usable: Element[]): Element[] {
  const faces = standIns(document);
  if (faces.size === 0) return usable;
  const hidden = new Set(faces.values());
  const controls = usable.filter((control) => !hidden.has(control) && !isInOwnList(control));
  const bare = [...faces.keys()].filter(
    (face) =>
      !isOutOfReach(face) &&
      !controls.some((control) => contains(face, control) || (control.matches(CHOOSER) && contains(control, face))),
  );
  if (bare.length === 0) return controls;
  const follows = (a: Element, b: Element) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING;
  return [...controls, ...bare].sort((a, b) => (follows(a, b) ? -1 : 1));
}

/** Groups of checkboxes, which can be filled as one field as well as one by one. */
export const checkboxGroups = (): Element[] =>
  [...new Set(toggles().map((toggle) => closest(toggle, 'fieldset, [role=group]') ?? siblingsOf(toggle)))].filter(
    (group): group is Element => {
      const inside = group ? widgets(document).filter((widget) => contains(group, widget)) : [];
      return inside.length > 1 && inside.every((widget) => widget.matches(TOGGLE));
    },
  );

const toggles = () => widgets(document).filter((widget) => widget.matches(TOGGLE) && !closest(widget, 'tr'));

const siblingsOf = (toggle: Element) => parentOf(cellOf(toggle)) ?? undefined;

export const editorBody = (element: Element): HTMLElement | undefined => {
  const body = element instanceof HTMLIFrameElement ? element.contentDocument?.body : undefined;
  return body?.isContentEditable ? body : undefined;
};

function isUsable(control: Element): boolean {
  if (control.localName === 'iframe') return editorBody(control) !== undefined && isShown(control);
  // The outer page lists this one, under its label there.
  if (control === document.body && frameElement) return false;
  if (control.matches(LISTBOX)) return standsAlone(control);
  if (isTransferSource(control)) return false;
  if (closest(control, '[role=option], [role=listbox]')) return false;
  if (control.matches('input[type=checkbox], input[type=radio]')) {
    // Styled toggles hide the input itself and show its label or wrapper.
    return control.ariaHidden !== 'true' && (isRendered(control) || labelsFor(control).some(isShown));
  }
  if (control.matches('[aria-hidden=true]')) return false;
  if (control.matches(PICKER) && !control.matches(CHOOSER)) return isShown(control) && isLabelled(control);
  if (control.matches(`${CHOOSER}, [role=slider], input[type=range], input[type=file]`)) return isRendered(control);
  return isShown(control) && (isOpaque(control) || !control.matches('[tabindex="-1"]'));
}

/** A styled control may park its own input, and be used through its label or its frame. */
function isParked(control: Element): boolean {
  if (!isOutOfReach(control)) return false;
  const frame = control.matches(`input:is(${CHOOSER}, ${TOGGLE}, ${RADIO})`) ? lineage(control).slice(1, 3) : [];
  return [...labelsFor(control), ...frame].filter(isShown).every(isOutOfReach);
}

const isLabelled = (button: Element) => labelsFor(button).some((label) => !contains(label, button));

/** A list that is a field in itself, and not the popup of another or a menu of links. */
function standsAlone(list: Element): boolean {
  const isNamed = list.matches('[aria-label], [aria-labelledby]') || labelsFor(list).length > 0;
  const isOwned = list.id !== '' && all(CHOOSER).some((chooser) => chooser.getAttribute('aria-controls') === list.id);
  const floats = lineage(list)
    .slice(0, 4)
    .some((element) => isFloating(element) && !element.matches(DIALOG));
  return (
    isNamed && !isOwned && !floats && isShown(list) && !closest(list, 'nav') && all('[role=option]', list).length > 0
  );
}

/** An element with a field's role that merely surrounds the real control. */
const wrappersOf = (control: Element) =>
  control.matches(`${NATIVE}, ${CHOOSER}`) ? lineage(control).slice(1, 6).filter(isWrapper) : [];

const isWrapper = (element: Element) => element.matches(`${CHOOSER}, ${TOGGLE}, ${RADIO}`);

function isPartOfAnother(control: Element): boolean {
  const parent = parentOf(control);
  // The arrow beside an autocomplete's input opens the same list.
  const isArrow = control.matches('button[aria-haspopup=listbox]') && !/[\p{L}\p{N}]/u.test(textOf(control));
  if (isArrow && parent?.querySelector(':scope > input[role=combobox]')) return true;
  // A custom select may show its value in a read-only text box.
  const holder = control.matches('[role=textbox][aria-readonly=true]') ? CHOOSER : EDITABLE;
  return parent !== null && !control.matches(SEGMENT) && closest(parent, holder) !== undefined;
}

export const sameGroup = (a: Element, b: Element): boolean =>
  a.getAttribute('name') === b.getAttribute('name') && a.closest('form') === b.closest('form');

/** What stands for each radio's group: an element with the role, one around just these radios, or the first of them. */
function radioGroups(radios: Element[]): Map<Element, Element> {
  const holders = new Map<Element, Element>();

  for (const radio of radios) {
    if (holders.has(radio)) continue;
    const declared = closest(radio, '[role=radiogroup]');
    const members = declared ? [radio] : radios.filter((other) => sameGroup(radio, other));
    const around = declared ?? commonAncestor(radio, members);
    const isShared = !declared && all(NATIVE, around).some((other) => !members.includes(other));
    const holder = isShared ? radio : around;
    for (const member of members) holders.set(member, holder);
  }
  return holders;
}

/** A date typed as separate day, month and year parts. */
function segmentGroup(control: Element): Element | undefined {
  const group = control.matches(SEGMENT) ? closest(control, '[role=group]') : undefined;
  return group && all(SEGMENT, group).length > 1 ? group : undefined;
}

const widgetCounts = memo((root: Document) => {
  const counts = new Map<Element, number>();
  // A list's own search box names the same list as the control that opened it.
  const listOf = (widget: Element) => (widget.matches(CHOOSER) && widget.getAttribute('aria-controls')) || widget;
  const opened = new Set(
    widgets(root)
      .filter((one) => one.matches('button[aria-expanded=true]'))
      .map(listOf),
  );
  const fields = widgets(root).filter((one) => !(one.matches('input') && opened.has(listOf(one))));
  for (const element of fields.flatMap(lineage)) counts.set(element, (counts.get(element) ?? 0) + 1);
  return counts;
});

/** The largest area that belongs to this field alone: its label, hint and error lie here. */
export const cellOf = memo((widget: Element): Element => {
  const own = widgetCounts(document).get(widget) ?? 0;
  let cell = widget;
  for (const ancestor of lineage(widget).slice(1, 11)) {
    if ((widgetCounts(document).get(ancestor) ?? 0) > own || ancestor.matches(`form, body, main, ${DIALOG}`)) break;
    if (ancestor.querySelector(`${HEADING}, table, [role=grid], [type=submit]`)) break;
    if (ancestor.matches('tr, [role=row]') && ancestor.childElementCount > 3) break;
    if (ancestor.getBoundingClientRect().height > widget.getBoundingClientRect().height + 220) break;
    cell = ancestor;
  }
  return cell;
});

/** The frame that a person takes for the control. A custom select shows its value here. */
export const boxOf = memo((widget: Element): Element => {
  // A bare button may be laid over what shows the choices.
  const isOverlay = widget.matches(CHOOSER) && !widget.matches('input') && isFloating(widget) && !textOf(widget);
  if (isOverlay) return parentOf(widget) ?? widget;
  if (!(widget instanceof HTMLInputElement)) return widget;
  const near = lineage(widget)
    .slice(0, 5)
    .filter((element) => contains(cellOf(widget), element));
  // An input that is there for screen readers has a frame too, which its holder clips away.
  const isSeen = (element: Element) =>
    styleOf(element).opacity !== '0' && styleOf(parentOf(element) ?? element).clip === 'auto';
  const framed = (element: Element) =>
    (element !== widget && element.matches(CHOOSER)) ||
    (isOutlined(element) && isSeen(element) && element.getBoundingClientRect().width > 30);
  return near.find(framed) ?? near[1] ?? widget;
});

const labelIndex = memo((_root: Document) => {
  const index = new Map<string, Element[]>();
  for (const label of all('label[for]')) {
    const id = label.getAttribute('for') ?? '';
    index.set(id, [...(index.get(id) ?? []), label]);
  }
  return index;
});

/** Unlike `labels`, this takes constant time and works for any element. */
export function labelsFor(control: Element): Element[] {
  const pointing = (control.id && labelIndex(document).get(control.id)) || [];
  const around = closest(control, 'label');
  return [...pointing.filter((label) => label.getRootNode() === control.getRootNode()), ...(around ? [around] : [])];
}
