import { foregroundWidgets } from '../fields/describe.ts';
import { nameAttribute, namesOf } from '../fields/labels.ts';
import { boxOf } from '../fields/widgets.ts';
import { isOpaque, isOutlined, isShown } from '../looks.ts';
import { controlNames, iconOf, PRESSABLE } from '../screen/controls.ts';
import { foreground } from '../screen/layers.ts';
import { columnOf } from '../screen/tables.ts';
import { textOf } from '../text.ts';
import { all, contains } from '../tree.ts';
import { clip } from '../wording.ts';
import type { Flaw } from './findings.ts';
import { coveredControls, overflow, overlappingText } from './layout-flaws.ts';
import { tagOf } from './naming.ts';
import { wordingFlaws } from './wording-flaws.ts';

/** The flaws inside what `selector` matches, or else of all that is in front; null when it matches nothing. */
export function audit(selector: string | null): Flaw[] | null {
  const roots = selector ? all(selector).filter(isShown) : [foreground()];
  if (roots.length === 0) return null;
  const outermost = roots.filter((root) => !roots.some((other) => other !== root && contains(other, root)));
  // Looking for covered controls scrolls, which would leave the others with stale positions.
  const probes = [
    overflow,
    emptyChips,
    wordingFlaws,
    overlappingText,
    unlabelledFields,
    unnamedButtons,
    coveredControls,
  ];
  return probes.flatMap((probe) => outermost.flatMap(probe));
}

const CHIP_CLASS = /(?:chip|badge|pill|(?:^|[-_])tag)(?:-root)?$/i;
const DOT_SIZE = 12;

function emptyChips(root: Element): Flaw[] {
  return all('[class*=chip i], [class*=badge i], [class*=pill i], [class*=tag i]', root)
    .filter((element) => [...element.classList].some((name) => CHIP_CLASS.test(name)))
    .filter((chip) => isShown(chip) && isOpaque(chip) && chip.getBoundingClientRect().width > DOT_SIZE)
    .filter((chip) => !textOf(chip) && !chip.matches('i, svg, img') && !chip.querySelector('i, svg, img'))
    .filter((chip) => [chip, ...chip.children].some(isOutlined))
    .map((chip) => ({ kind: 'empty chip', where: columnOf(chip) ?? tagOf(chip) }));
}

function unlabelledFields(root: Element): Flaw[] {
  return foregroundWidgets(document)
    .filter((widget) => contains(root, widget) && !widget.getAttribute('placeholder'))
    .filter((widget) => {
      const { labels, nearby } = namesOf(widget);
      return labels.length + nearby.length === 0;
    })
    .map((widget) => ({ kind: 'unlabelled field', where: nameAttribute(widget) ?? tagOf(widget) }));
}

function unnamedButtons(root: Element): Flaw[] {
  const fieldBoxes = foregroundWidgets(document).map(boxOf);
  return all(PRESSABLE, root)
    .filter((control) => isShown(control) && control.ariaHidden !== 'true' && controlNames(control).length === 0)
    .filter((control) => !fieldBoxes.some((box) => contains(box, control)))
    .map((control) => ({ kind: 'unnamed button', where: iconOf(control) ?? destinationOf(control) ?? tagOf(control) }));
}

/** Without its ids, so that the rows of a list count as one flaw. */
function destinationOf(control: Element): string | undefined {
  const address = control.getAttribute('href')?.replace(/[?#].*/, '');
  return address ? `link to ${clip(address.replace(/\/\d+(?=\/|$)/g, '/{id}'), 60)}` : undefined;
}
