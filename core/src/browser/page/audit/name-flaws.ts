// Fields and buttons with no name. axe-core decides; what a sighted person can still read only softens its finding.
import { nameAttribute, namesOf } from '../fields/labels.ts';
import { boxOf, widgets } from '../fields/widgets.ts';
import { isShown } from '../looks.ts';
import { controlNames, iconOf, PRESSABLE } from '../screen/controls.ts';
import { HEADING } from '../screen/layers.ts';
import { textOf } from '../text.ts';
import { all, contains, forget, lineage } from '../tree.ts';
import { clip } from '../wording.ts';
import { loadedAxe } from './axe-slot.ts';
import type { Flaw } from './findings.ts';
import { quote, tagOf } from './naming.ts';

const FIELD_RULES = ['label', 'select-name', 'aria-input-field-name', 'aria-toggle-field-name'];
const BUTTON_RULES = [
  ...['button-name', 'input-button-name', 'input-image-alt', 'link-name', 'summary-name'],
  ...['aria-command-name', 'aria-tab-name', 'aria-treeitem-name'],
];
const FIELD = `input, select, textarea, [role=combobox], [role=listbox], [role=searchbox], [role=slider],
  [role=spinbutton], [role=textbox], [role=checkbox], [role=radio], [role=switch]`;

export async function nameFlaws(roots: Element[], most: number): Promise<Flaw[]> {
  // axe is slow on a long list, and a control that shows words is no flaw whatever it says.
  const isSuspect = (one: Element) =>
    one.matches(FIELD) || !controlNames(one).some((name) => /[\p{L}\p{N}]/u.test(name) && name !== tooltipIn(one));
  const include = roots
    .flatMap((root) => [root, ...all('*', root)].filter((one) => one.matches(`${FIELD}, ${PRESSABLE}`)))
    .filter((one) => isShown(one) && isSuspect(one))
    .slice(0, most);
  if (include.length === 0) return [];
  const { violations } = await loadedAxe().run(include, {
    runOnly: [...FIELD_RULES, ...BUTTON_RULES],
    resultTypes: ['violations'],
    ...{ elementRef: true, selectors: false, iframes: false, preload: false },
  });
  forget();
  const ruleOf = new Map(violations.flatMap(({ id, nodes }) => nodes.map(({ element }) => [element as Element, id])));
  return include.flatMap((element) => {
    const rule = ruleOf.get(element);
    return rule ? (FIELD_RULES.includes(rule) ? fieldFlaw : buttonFlaw)(element) : [];
  });
}

const tooltipIn = (control: Element) => control.querySelector('[title]')?.getAttribute('title');

const widgetAround = (part: Element) =>
  widgets(document).find((widget) => widget === part) ??
  widgets(document).find((widget) => contains(boxOf(widget), part));

function fieldFlaw(field: Element): Flaw {
  const widget = widgetAround(field) ?? field;
  const { labels, nearby } = namesOf(widget);
  const caption = labels[0] ?? nearby[0] ?? headingOver(widget) ?? textOf(boxOf(widget), { most: 1 });
  return caption
    ? { kind: 'named by sight only', where: quote(caption) }
    : { kind: 'unlabelled field', where: nameAttribute(widget) ?? tagOf(widget) };
}

/** The legend, row heading or title of the small group that a field is in. */
function headingOver(field: Element): string | undefined {
  const heading = lineage(field)
    .slice(1, 4)
    .filter((group) => !group.matches('html, body, main, form'))
    .flatMap((group) => group.querySelector(`:scope > :is(legend, th, dt, ${HEADING})`) ?? []);
  return heading.map((one) => textOf(one)).find(Boolean);
}

/** A field's own arrow or cross is told by the field, and a picture by its tooltip. */
function buttonFlaw(control: Element): Flaw {
  const tooltip = tooltipIn(control);
  if (tooltip) return { kind: 'named by sight only', where: quote(tooltip) };
  const where = iconOf(control) ?? destinationOf(control) ?? tagOf(control);
  return { kind: widgetAround(control) ? 'named by sight only' : 'unnamed button', where };
}

/** Without its ids, so that the rows of a list count as one flaw. */
function destinationOf(control: Element): string | undefined {
  const address = control.getAttribute('href')?.replace(/[?#].*/, '');
  return address ? `link to ${clip(address.replace(/\/\d+(?=\/|$)/g, '/{id}'), 60)}` : undefined;
}
