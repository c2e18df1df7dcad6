import type { Stepper } from './driver.ts';
import { step } from './effect.ts';
import { fillOne } from './fill/fill.ts';
import { rowsInView } from './rows.ts';
import { locate } from './target.ts';

/** Longer than the usual debounce. */
const REACTION_MS = 1000;

/** Puts text into a list's search box, and says what made the list react. `needsEnter` saves waiting to find that out. */
export async function searchList(
  driver: Stepper,
  label: string,
  text: string,
  needsEnter = false,
): Promise<'typing' | 'enter' | 'nothing'> {
  const { page } = driver;
  const digest = async () => (await rowsInView(page, text || label, 'cell')).digest;
  let cause: 'typing' | 'enter' | 'nothing' = 'nothing';
  await step(driver, { action: 'searchList', args: [label, text] }, async () => {
    const [since, before] = [performance.now(), await digest()];
    // A poll is no reaction. The first word is the part that no encoding changes.
    const word = /\w+/.exec(text)?.[0] ?? '';
    const hasReacted = async () =>
      page.transport.traffic.since(since).some(({ url, sent }) => JSON.stringify([url, sent]).includes(word)) ||
      (await digest()) !== before;
    const problem = await fillOne(page, label, text ? [text] : []);
    if (problem) throw new Error(`${label}: ${problem}`);
    if (!needsEnter && (await page.until(hasReacted, REACTION_MS))) {
      cause = 'typing';
      return;
    }
    await page.on('edit', (await locate(page, label, { among: 'fields' })).ref, { do: 'focus' });
    await page.keys('Enter');
    if (await page.until(hasReacted, REACTION_MS)) cause = 'enter';
  });
  return cause;
}
