import type { Page } from '../../chrome/page.ts';
import type { Match } from '../../page/protocol.ts';
import { fold } from '../../page/wording.ts';
import { click, locate } from '../target.ts';

/** A section may lie in a tab, which lies in another. */
const DEEPEST_FOLD = 3;

/** A field by its label, even in a closed shadow root, a folded section or another tab of the form. */
export async function locateField(page: Page, label: string, patienceMs?: number): Promise<Match> {
  const isOnOffer = async () =>
    (await page.find({ target: label, among: 'fields' })).matches.some(
      ({ exact, behindDialog }) => exact && !behindDialog,
    );
  for (let depth = 0; depth < DEEPEST_FOLD && !label.startsWith('css=') && !(await isOnOffer()); depth++) {
    await page.transport.revealClosedRoots?.();
    const named = (await page.askAll('absentFields')).flat().filter((absent) => fold(absent.label) === fold(label));
    const toggle = named.length === 1 && named[0]?.toggle;
    if (!toggle) break;
    const since = performance.now();
    await click(page, toggle);
    await page.settle(since);
  }
  return locate(page, label, { among: 'fields', patienceMs });
}
