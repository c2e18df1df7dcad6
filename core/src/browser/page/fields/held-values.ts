import { isDisabled, isOpaque, isShown } from '../looks.ts';
import type { FieldKind, HeldValue, Ref } from '../protocol.ts';
import { elementOf, refOf } from '../refs.ts';
import { textOf } from '../text.ts';
import { all, closest, contains, lineage, memo } from '../tree.ts';
import { means, meansOnly, mentions } from '../vocabulary/index.ts';
import { displayLabel, foregroundWidgets } from './describe.ts';
import { nameAttribute, understudyOf } from './labels.ts';
import { chosenIn } from './transfer-lists.ts';
import { isChecked, kindOf, partsOf, shownValue } from './values.ts';
import { boxOf } from './widgets.ts';

const MOST_FIELDS = 300;
const MOST_FOR_ITEM = 3;
const FORM_BUTTON = 'button, input[type=submit]';
const SUGGESTING =
  'input:is([aria-autocomplete]:not([aria-autocomplete=none]), [class*=autocomplete], [class*=typeahead])';

const formOf = (widget: Element) => closest(widget, 'form, dialog, [role=dialog]') ?? document.documentElement;

export function heldValues(entered: Ref[]): HeldValue[] {
  const shown = foregroundWidgets(document).slice(0, MOST_FIELDS);
  const forms = new Set(shown.map(formOf).filter((form) => form !== document.documentElement));
  const aside = entered.flatMap(stillThere).filter((widget) => isShown(widget) || forms.has(formOf(widget)));
  return [...new Set([...shown, ...aside])].filter((widget) => !isDisabled(widget)).map(heldValue);
}

function stillThere(ref: Ref): Element[] {
  try {
    // The number alone may belong to an element of another document.
    return [elementOf(ref)].filter((element) => refOf(element) === ref);
  } catch {
    return [];
  }
}

function heldValue(widget: Element): HeldValue {
  const kind = kindOf(widget);
  const label = displayLabel(widget);
  const name = nameAttribute(widget) ?? partsOf(widget)[0]?.getAttribute('name') ?? undefined;
  const words = [kind, label, name].join(' ');
  const confirms = mentions(words, 'repeat') || widget.matches('[autocomplete=current-password]');
  const searches = mentions(words, 'search', 'filter') || closest(widget, 'search, [role=search]') || isInBar(widget);
  const action = formOf(widget).getAttribute('action');
  return {
    ref: refOf(widget),
    label,
    name,
    kind,
    value: shownValue(widget, kind),
    ids: idsOf(widget, kind),
    purpose: confirms ? 'confirmation' : searches ? 'search' : undefined,
    form: refOf(formOf(widget)),
    sentTo: action ? URL.parse(action, document.baseURI)?.pathname : undefined,
    lacksId: lacksId(formOf(widget)) || undefined,
    isNotForText: isDecoy(widget) || suggests(widget) || undefined,
    isForItem: isForItem(widget) || undefined,
  };
}

/** A box in the site's own bar, whatever it is called. */
const isInBar = (widget: Element) =>
  closest(widget, 'header, nav, [role=banner]') && !closest(widget, 'form, main, dialog, [role=dialog], [role=main]');

function isForItem(widget: Element): boolean {
  const group = lineage(widget)
    .slice(1, 7)
    .find((one) => one.querySelector(FORM_BUTTON));
  if (!group || group.matches('form, dialog, [role=dialog], body')) return false;
  const buttons = all(FORM_BUTTON, group);
  const inside = foregroundWidgets(document).filter((other) => contains(group, other));
  const adds = (button: Element) => button.matches('[type=button]') && meansOnly(textOf(button), 'add');
  return buttons.every(adds) && inside.length <= MOST_FOR_ITEM && inside.length < foregroundWidgets(document).length;
}

const lacksId = memo((form: Element) => {
  const ids = [...form.querySelectorAll<HTMLInputElement>('input[type=hidden]:is([name=id], #id)')];
  return ids.length > 0 && ids.every(({ value }) => value === '');
});

const suggests = (widget: Element) =>
  widget.matches(SUGGESTING) || means(widget.getAttribute('placeholder') ?? '', 'search');

const isDecoy = (widget: Element) =>
  widget.matches('input, textarea') &&
  (widget.matches('[tabindex="-1"]') || !isOpaque(boxOf(widget)) || isHiddenAlone(widget));

/** A whole form, its buttons too, may keep the `aria-hidden` that its dialog had while it was closed. */
const isHiddenAlone = (widget: Element) => closest(widget, '[aria-hidden=true]')?.querySelector(FORM_BUTTON) === null;

function idsOf(widget: Element, kind: FieldKind): string[] | undefined {
  const select = [widget, understudyOf(widget)].find((one) => one instanceof HTMLSelectElement);
  if (select)
    return chosenIn(select)
      .map(({ value }) => value)
      .filter(Boolean);
  if (kind !== 'radio' && kind !== 'checkboxes') return undefined;
  return partsOf(widget)
    .filter(isChecked)
    .flatMap((part) => part.getAttribute('value') ?? []);
}
