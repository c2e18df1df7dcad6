import type { Page } from '../../chrome/page.ts';
import type { Field } from '../../page/protocol.ts';
import { wordsFor } from '../../page/vocabulary/index.ts';
import { click, reach } from '../target.ts';

const CLEAR_BUTTONS = ['close', 'remove', '×', 'css=[class*=clear]:not([class*=clearable], :has(input))'];

/** Presses the field's own clear button, and tells whether it has one. */
export async function pressClear(page: Page, { ref, label }: Field): Promise<boolean> {
  // The button often shows only under the pointer.
  await page.transport.pointer('move', (await reach(page, async () => ({ ref, name: label }))).point);
  await page.settle(performance.now());
  for (const target of [...wordsFor('clear'), ...CLEAR_BUTTONS]) {
    const [button] = (await page.find({ target, among: 'controls', within: ref })).matches;
    if (!button) continue;
    await click(page, button);
    return true;
  }
  return false;
}
