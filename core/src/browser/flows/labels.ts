// Names for elements that were reached by a ref or a position, which means nothing on the next run.
import type { Step } from '../../api/actions.ts';
import { rowsInView } from '../actions/rows.ts';
import { locate, nameOf } from '../actions/target.ts';
import type { Page } from '../chrome/page.ts';
import { matchRef } from '../grid/ref-target.ts';
import type { Control, Query, Row } from '../page/protocol.ts';
import { includes } from '../page/wording.ts';

const TARGET_AMONG: Record<string, Query['among']> = {
  hover: 'anything',
  menu: 'anything',
  scroll: 'anything',
  upload: 'anything',
};

/** The same call, with a label for each ref number from `view`. */
export async function byLabel(page: Page, { action, args }: Step, entered: string[]): Promise<Step> {
  const [first, ...rest] = args;
  if (page.transport.dialog) return { action, args };
  const label = async (target: string, among: Query['among']) => {
    const match = await matchRef(page, target, among);
    return match ? targetOf(page, match, among) : target;
  };
  if (action === 'fill') {
    const fields: [string, unknown][] = [];
    for (const [target, value] of Object.entries(Object(first))) fields.push([await label(target, 'fields'), value]);
    return { action, args: [Object.fromEntries(fields)] };
  }
  if (action === 'drag') return { action, args: await Promise.all(args.map((arg) => label(String(arg), 'anything'))) };
  // `row` has no double or right click.
  if (action === 'press' && rest.length > 0)
    return { action, args: [await label(String(first), 'pressable'), ...rest] };
  const pressed = action === 'press' ? await pressedByPlace(page, String(first)) : undefined;
  if (pressed) return pressOf(page, pressed, entered);
  const among = TARGET_AMONG[action];
  return { action, args: among && first !== undefined ? [await label(String(first), among), ...rest] : args };
}

/** What a ref names, or a position that falls in a row: after a change of order it would reach another record. */
async function pressedByPlace(page: Page, target: string): Promise<Control | undefined> {
  const byRef = await matchRef(page, target, 'pressable');
  if (byRef || !/#\d+$/.test(target)) return byRef;
  const match = await locate(page, target, { among: 'pressable' });
  return match.row && !includes(match.name, target) ? match : undefined;
}

/** The call that presses this control again. A row goes by text that the flow entered, or else by a cell of its own. */
export async function pressOf(page: Page, control: Control, entered: string[]): Promise<Step> {
  const rowText = control.row ?? (await page.on('record', control.ref));
  const holds = ({ ref, controls, tick }: Row) =>
    ref === control.ref || tick?.ref === control.ref || controls.some((one) => one.ref === control.ref);
  const own = entered.filter((text) => includes(rowText, text));
  const shown = rowText ? (await rowsInView(page, rowText.split(' ')[0] ?? '', 'part')).rows.find(holds) : undefined;
  for (const text of [...own, ...(shown?.cells ?? []).filter((cell) => /\p{L}/u.test(cell))]) {
    const [row, another] = (await rowsInView(page, text, 'words')).rows;
    if (!row || another || !holds(row)) continue;
    if (row.tick?.ref === control.ref)
      return { action: 'row', args: [text, 'css=input[type=checkbox], [role=checkbox]'] };
    const position = row.controls.findIndex(({ ref }) => ref === control.ref);
    const isNamed =
      (control.name || control.icon) && row.controls.filter((one) => nameOf(one) === nameOf(control)).length <= 1;
    return { action: 'row', args: [text, isNamed ? nameOf(control) : `#${position + 1}`] };
  }
  return { action: 'press', args: [await targetOf(page, control, 'pressable')] };
}

async function targetOf(page: Page, control: Control, among: Query['among']): Promise<string> {
  const name = control.name || control.icon || '';
  const { matches, total } = await page.find({ target: name, among });
  const position = matches.findIndex(({ ref }) => ref === control.ref);
  return position >= 0 && (total > 1 || !name) ? `${name}#${position + 1}` : nameOf(control);
}
