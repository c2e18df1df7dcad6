import { isRed, isShown } from '../looks.ts';
import { columnOf } from '../screen/tables.ts';
import { linesOf, textOf } from '../text.ts';
import { all, closest, contains, lineage, memo, parentOf, referenced } from '../tree.ts';
import { bare, squeeze } from '../wording.ts';
import { codeBoxesIn } from './code-boxes.ts';
import { editorAround } from './code-editors.ts';
import { faceAround, nativeBehind } from './stand-ins.ts';
import { boxOf, CHOOSER, cellOf, labelsFor, RADIO, TOGGLE, widgets } from './widgets.ts';

export interface Names {
  /** Stated by the page. */
  labels: string[];
  /** The text beside or above it. */
  nearby: string[];
  /** Placeholder, name and id. */
  hints: string[];
}

const ANY_CONTROL = 'input:not([type=hidden]), select, textarea, button, [role=combobox]';

/** The native control that a custom one keeps out of sight, and that carries its label and rules. */
export const understudyOf = memo((widget: Element): Element | undefined => {
  if (nativeBehind(widget)) return nativeBehind(widget);
  if (widget.matches('select, textarea') || (widget.matches('input') && !widget.matches(CHOOSER))) return undefined;
  const hidden = 'select, textarea, input[aria-hidden=true]';
  const near = [widget.previousElementSibling, widget.nextElementSibling].filter((one) => one?.matches('textarea'));
  const others = [...(editorAround(widget) ? (near as Element[]) : []), ...all(hidden, cellOf(widget))];
  return others.find((other) => !editorAround(other) && (other.ariaHidden === 'true' || !isShown(other)));
});

export const labelElements = memo((widget: Element): Element[] => {
  // A radio that stands for its group is labelled as one choice.
  if (widget.matches(RADIO)) return [];
  const wrapper = lineage(widget)
    .slice(1, 5)
    .find((ancestor) => ancestor.matches(CHOOSER));
  // A component may put the id that its label points at on its outer element.
  const outer = lineage(widget)
    .slice(1, 4)
    .find((one) => one.id && contains(cellOf(widget), one) && labelsFor(one).length > 0);
  const bearers = [nativeBehind(widget), widget, wrapper, outer, understudyOf(widget), codeBoxesIn(widget)[0]].filter(
    (bearer) => bearer !== undefined,
  );
  const stated = bearers.flatMap((bearer) => [...labelsFor(bearer), ...referenced(bearer, 'aria-labelledby')]);
  // Some selects list their own value among their labels.
  const outside = stated.filter(
    (label) => !contains(faceAround(widget) ?? widget, label) || (isGroup(widget) && !label.querySelector('input')),
  );
  const legend = isGroup(widget) ? legendOf(widget) : undefined;
  return [...new Set(legend ? [...outside, legend] : outside)];
});

const isGroup = (widget: Element) =>
  !widget.matches(`${TOGGLE}, ${RADIO}`) && all(`${RADIO}, ${TOGGLE}`, widget).length + codeBoxesIn(widget).length > 0;

function legendOf(group: Element): Element | undefined {
  const fieldset = closest(group, 'fieldset');
  const alone = fieldset && all(ANY_CONTROL, fieldset).length === all(ANY_CONTROL, group).length;
  return (alone && fieldset.querySelector('legend')) || undefined;
}

export const namesOf = memo((widget: Element): Names => {
  const written = labelElements(widget).map((label) => labelText(label, widget));
  // Some selects call themselves by whatever they show.
  const isItsValue = widget.matches(CHOOSER) && widget.ariaLabel === textOf(widget);
  const labels = tidy([...written, isItsValue ? undefined : widget.ariaLabel]);
  const hints = ['placeholder', 'aria-placeholder', 'data-placeholder', 'title', 'name', 'id'];
  return {
    labels,
    nearby: written.some(Boolean) ? [] : tidy([nearbyText(widget)]),
    hints: tidy([...hints.map((attribute) => widget.getAttribute(attribute)), nameAttribute(widget), widget.ariaLabel]),
  };
});

export function labelOf(widget: Element): string {
  const { labels, nearby, hints } = namesOf(widget);
  const placeholder = widget.getAttribute('placeholder');
  // Text that merely stands near is a weaker clue than a placeholder, unless it is a real label.
  const guessed = placeholder && !cellOf(widget).querySelector('label') && !closest(widget, 'td') ? [] : nearby;
  return labels[0] ?? guessed[0] ?? hints[0] ?? '';
}

export function nameAttribute(widget: Element): string | undefined {
  const bearer = [widget, understudyOf(widget), ...all(RADIO, widget)].find((one) => one?.hasAttribute('name'));
  return bearer?.getAttribute('name') ?? undefined;
}

const tidy = (names: (string | null | undefined)[]) => [
  ...new Set(names.map((name) => bare(name ?? '')).filter(Boolean)),
];

/** A label may wrap its control, and that control's value and error with it. */
function labelText(label: Element, widget: Element): string {
  const wraps = contains(label, widget);
  // Beside its own words it may have a link to some help.
  const hasHelp = !widget.matches(TOGGLE) && bare(textOf(label, { skip: (one) => one.matches('a') })) !== '';
  const skip = (element: Element) =>
    element === widget || element.matches('[role=alert], [role=listbox]') || (hasHelp && element.matches('a'));
  const lines = linesOf(label, { skip, fading: true }).filter((line) => bare(line.text));
  if (lines.length === 0) return wraps ? '' : squeeze(label.textContent ?? '');
  if (!wraps) return lines.map((line) => line.text).join(' ');
  const redAfterwards = (element: Element) => element !== label && isRed(element) && !isRed(label);
  return (
    linesOf(label, { skip: (element) => skip(element) || redAfterwards(element) })[0]?.text ?? lines[0]?.text ?? ''
  );
}

function nearbyText(widget: Element): string | undefined {
  // What follows a toggle that has a name is the next field's caption.
  if (widget.matches(TOGGLE) && widget.ariaLabel && textOf(widget)) return undefined;
  const headed = headedRow(widget);
  if (headed) return headed.main === widget ? headed.heading : undefined;
  const cell = cellOf(widget);
  const box = widget.matches(TOGGLE) ? widget : boxOf(widget);
  const floating = all('label', box).find((label) => !isGroup(widget) || !isChoiceLabel(label));
  if (floating && textOf(floating)) return textOf(floating);
  const skip = (element: Element) => element === box || element.matches('button, [role=button], [role=alert]');
  const lines = linesOf(cell, { skip, most: 6 }).filter((line) => bare(line.text));
  const before = lines.filter(({ element }) => box.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING);
  const inCell = before.find(({ element }) => closest(element, 'label')) ?? before.at(-1);
  if (widget.matches(TOGGLE)) return (inCell ?? lines[0])?.text ?? columnOf(widget) ?? besideText(cell, 'nextSibling');
  return columnOf(widget) ?? inCell?.text ?? ownCaption(widget) ?? besideText(cell, 'previousSibling');
}

/** In a form laid out as a table, a heading names the field that is typed in, not a select that qualifies it. */
function headedRow(widget: Element): { heading: string; main: Element } | undefined {
  const row = widget.closest('tr');
  const [heading, ...others] = row?.querySelectorAll(':scope > th') ?? [];
  if (!row || !heading || others.length > 0 || heading.querySelector(ANY_CONTROL) || columnOf(widget)) return undefined;
  const fields = widgets(document).filter((other) => row.contains(other));
  const main = fields.find((field) => !field.matches(`select, ${TOGGLE}`)) ?? fields.at(-1);
  return main && textOf(heading) ? { heading: textOf(heading), main } : undefined;
}

const isChoiceLabel = (label: Element) => label.matches('[for]') || label.querySelector('input') !== null;

/** The words that open a group, before its first choice. */
function ownCaption(widget: Element): string | undefined {
  const first = isGroup(widget) ? linesOf(widget, { most: 1 })[0] : undefined;
  const label = first && closest(first.element, 'label');
  const isChoice = label ? isChoiceLabel(label) : first && closest(first.element, `${RADIO}, ${TOGGLE}`);
  return isChoice ? undefined : first?.text;
}

function besideText(cell: Element, direction: 'previousSibling' | 'nextSibling'): string | undefined {
  for (let node = cell[direction]; node; node = node[direction]) {
    if (node instanceof Element && (node.matches(ANY_CONTROL) || node.querySelector(ANY_CONTROL))) return undefined;
    const text = node instanceof Element ? textOf(node, { most: 3 }) : node instanceof Text ? squeeze(node.data) : '';
    // Words that follow a checkbox are that checkbox's, unless it holds its own.
    const isTaken =
      direction === 'previousSibling' &&
      node.previousSibling instanceof Element &&
      node.previousSibling.matches(`${TOGGLE}, ${RADIO}`) &&
      !textOf(node.previousSibling);
    if (bare(text)) return text.length <= 60 && !isTaken ? text : undefined;
  }
  const parent = parentOf(cell);
  return parent?.matches('td, dd') ? besideText(parent, direction) : undefined;
}

/** The words of one radio or checkbox. */
export function choiceLabel(choice: Element): string {
  // The caption of a whole group may point at its first choice, so the label around a choice comes first.
  const labels = labelsFor(choice).toSorted((a, b) => Number(contains(b, choice)) - Number(contains(a, choice)));
  const stated = [...labels, ...referenced(choice, 'aria-labelledby'), choice].map((label) => textOf(label));
  const fallback = choice.ariaLabel ?? besideText(choice, 'nextSibling') ?? choice.getAttribute('value');
  return stated.find(Boolean) ?? fallback ?? '';
}
