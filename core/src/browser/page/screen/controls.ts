// What can be pressed, and what it is called.

import { computeAccessibleName } from 'dom-accessibility-api';
import { typedOver } from '../fields/typed-over.ts';
import { isDisabled, isShown, startsPointer } from '../looks.ts';
import type { Control } from '../protocol.ts';
import { refOf } from '../refs.ts';
import { isLigatureIcon, textOf } from '../text.ts';
import { all, closest, descendantsExcept, lineage, memo } from '../tree.ts';
import { depicts, mentions } from '../vocabulary/index.ts';
import { clip, squeeze } from '../wording.ts';
import { addressOf } from './addresses.ts';
import { iconByLook } from './drawn-icons.ts';
import { ROW } from './tables.ts';

const BUTTON = 'button, summary, [role=button], input:is([type=button], [type=submit], [type=reset], [type=image])';
const ITEM = '[role^=menuitem], [role=option], [role=treeitem]';
export const PRESSABLE = `${BUTTON}, ${ITEM}, a[href], [role=link], [role=tab]`;
const FILLED = 'select, textarea, input:not([type=submit], [type=button], [type=checkbox])';
const FIELD_PART =
  'input:not([type=hidden]), select, textarea, label, [role=combobox], [role=switch], [role=checkbox], [role=radio], [role=slider]';

/** Controls by tag or role, and whatever else the pointer treats as one. `skip` leaves out whole subtrees. */
export function controlsIn(root: Element, skip?: (element: Element) => boolean): Element[] {
  return descendantsExcept(root, skip).filter((element) => isControl(element) && isShown(element));
}

function isControl(element: Element): boolean {
  if (element.matches(PRESSABLE)) return true;
  if (!element.matches('[onclick]') && !startsPointer(element)) return false;
  const partOfAnother =
    closest(element, `${PRESSABLE}, ${FIELD_PART}`) ?? element.querySelector(`${PRESSABLE}, ${FIELD_PART}`);
  return !partOfAnother && !element.matches(ROW);
}

const visibleWords = memo((control: Element): string =>
  control instanceof HTMLInputElement ? control.value : textOf(control, { fading: true, most: 8 }),
);

/** Its visible words first, then its accessible name. */
export const controlNames = memo((control: Element): string[] => {
  const visible = visibleWords(control);
  const worded = /[\p{L}\p{N}]/u.test(visible);
  const plain = worded && !control.matches('[aria-label], [aria-labelledby]');
  const accessible = plain ? '' : squeeze(computeAccessibleName(control));
  const names = worded ? [visible, accessible] : [accessible, visible];
  const tip = worded ? '' : tooltipOf(control);
  return [...new Set([...names, control.getAttribute('title') ?? '', tip].filter(Boolean))];
});

const TOOLTIP = /^title$|^data-((bs-)?(original-)?title|tippy-content|tooltip(-content)?|tip)$/;
/** Such an attribute may hold a flag, markup or the tooltip's id instead. */
const NO_WORDS = /^(true|\P{L}*|\S*[\d_]\S*|[\w-]{18,})$|</u;

/** A script that draws tooltips takes the `title` away, from the control, its icon or its wrapper. */
function tooltipOf(control: Element): string {
  const wrapper = control.matches(':only-child:not(td > *)') ? control.parentElement : null;
  const attributes = [control, ...all('*', control).slice(0, 3), wrapper].flatMap((part) => [
    ...(part?.attributes ?? []),
  ]);
  const tip = attributes.find(({ name, value }) => TOOLTIP.test(name) && !NO_WORDS.test(value));
  return squeeze(tip?.value ?? '');
}

const ICON_STYLE =
  /^(solid|regular|light|outlined?|fw|sm|md|lg|xl|xs|small|large|default|size-.*|only|left|right|root|button|btn|\d.*)$/;

/** Classes that colour or place a picture, such as `fill-gray-400`, do not name it. */
const UTILITY =
  /^(fill|stroke|text|bg|border|flex|inline|align|self|items|size|cursor|shadow|ease|rotate|[mp][xytrblse]|min|max)-/;

/** `pencil` for `<i class="icon-pencil">`, `<svg data-icon="pencil">` and the like. */
export function iconOf(control: Element): string | undefined {
  for (const icon of [control, ...all('*', control).slice(0, 8)]) {
    if (!icon.matches('i, svg, use, img, span, [class*=icon]') || icon.matches(PRESSABLE)) continue;
    if (isLigatureIcon(icon) && icon.textContent?.trim()) return icon.textContent.trim();
    const stated =
      icon.getAttribute('data-icon') ??
      icon.getAttribute('data-testid')?.match(/^(.+)Icon$/)?.[1] ??
      (icon.matches('use, img')
        ? (icon.getAttribute('href') ?? icon.getAttribute('src'))?.split('?')[0]?.match(/([\w-]+)(\.\w+)?$/)?.[1]
        : undefined);
    const name = stated ?? (icon.matches('i, svg, [class*=icon]') ? iconClass(icon) : undefined);
    if (name) return clip(name.toLowerCase(), 30);
  }
  return undefined;
}

/** Icon sets name a picture as `set-picture`, next to classes for size and style. */
function iconClass(icon: Element): string | undefined {
  return [...icon.classList]
    .filter((name) => !/--|__|^\w-|icon$/i.test(name) && !UTILITY.test(name))
    .map((name) => name.match(/^(?:[a-z]*icon|[a-z]{2,6})-(?:icon-)?([a-z][a-z\d-]*)$/)?.[1])
    .find((name) => name !== undefined && !ICON_STYLE.test(name));
}

export function describeControl(control: Element): Control {
  const name = clip(controlNames(control)[0] ?? '', 80);
  const form = ((control as HTMLButtonElement).type === 'submit' && (control as HTMLButtonElement).form) || undefined;
  const picture = control.childElementCount > 0 ? iconOf(control) : undefined;
  return {
    ref: refOf(control),
    name,
    icon: /\p{L}/u.test(name) ? undefined : (iconOf(control) ?? iconByLook(control)),
    hasPlus: depicts(picture, 'create') || undefined,
    hasPencil: depicts(picture, 'edit') || undefined,
    wordless: !/[\p{L}\p{N}]/u.test(visibleWords(control)) || undefined,
    role: roleOf(control),
    disabled: isDisabled(control) || undefined,
    selected: control.ariaSelected === 'true' || undefined,
    opensMenu: control.matches('[aria-haspopup=true], [aria-haspopup=menu], :has([class*=caret])') || undefined,
    inLayout: isInLayout(control) || undefined,
    submits: form ? true : undefined,
    form: form && refOf(form),
    sendsFields: form && [...form.elements].some((one) => one.matches(FILLED) && isShown(one)),
    sendsTyped: form && [...form.elements].some(isTypedData),
    address: addressOf(control),
    row: rowText(control),
  };
}

const isTypedData = (field: Element) =>
  typedOver(field) !== null &&
  !closest(field, 'search, [role=search]') &&
  !mentions(
    ['type', 'name', 'placeholder', 'aria-label'].map((name) => field.getAttribute(name) ?? '').join(' '),
    'search',
    'filter',
  );

const isInLayout = (control: Element) =>
  !closest(control, 'main, [role=main], dialog, [role=dialog]') &&
  closest(control, 'nav, aside, body > header, [role=navigation], [role=banner]') !== undefined;

export function rowText(control: Element): string | undefined {
  const row = lineage(control).find((ancestor) => ancestor.matches(`${ROW}, li, [role=listitem], [role=option]`));
  return row && clip(textOf(row, { fading: true, most: 12 }), 200);
}

function roleOf(control: Element): Control['role'] {
  if (control.matches('[role=tab]')) return 'tab';
  if (control.matches(ITEM)) return 'item';
  return control.matches('a, [role=link]') && !control.matches(BUTTON) ? 'link' : 'button';
}
