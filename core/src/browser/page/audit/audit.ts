import { isOpaque, isOutlined, isShown } from '../looks.ts';
import { foreground } from '../screen/layers.ts';
import { columnOf } from '../screen/tables.ts';
import { textOf } from '../text.ts';
import { all, contains } from '../tree.ts';
import type { Flaw } from './findings.ts';
import { coveredControls, overflow, overlappingText } from './layout-flaws.ts';
import { nameFlaws } from './name-flaws.ts';
import { tagOf } from './naming.ts';
import { wordingFlaws } from './wording-flaws.ts';

const MOST_CONTROLS = 300;

/** The flaws inside what `selector` matches, or else of all that is in front; null when it matches nothing. */
export async function audit(selector: string | null): Promise<Flaw[] | null> {
  const shown = selector ? all(selector).filter(isShown) : [foreground()];
  if (shown.length === 0) return null;
  const roots = shown.filter((root) => !shown.some((other) => other !== root && contains(other, root)));
  return [
    ...[overflow, emptyChips, wordingFlaws, overlappingText].flatMap((probe) => roots.flatMap(probe)),
    ...(await nameFlaws(roots, MOST_CONTROLS)),
    // This one scrolls, which would leave the others with stale positions.
    ...roots.flatMap((root) => coveredControls(root, MOST_CONTROLS)),
  ];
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
