import type { Exchange } from '../chrome/traffic.ts';
import { WAITS } from '../page/waits.ts';
import type { Stepper } from './driver.ts';
import { step } from './effect.ts';
import { fillOne } from './fill/fill.ts';
import { rowsInView } from './rows.ts';
import { locate } from './target.ts';

const carries = ({ url, sent }: Exchange, text: string) =>
  [...new URL(url).searchParams.values(), JSON.stringify(sent ?? '')].some((value) => value.includes(text));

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
    const wasAskedFor = (part: string) => page.transport.traffic.since(since).some((one) => carries(one, part));
    // A throttled box asks for the start of the text first. Its later request would undo the next click.
    const hasReacted = async () =>
      wasAskedFor(text) || (!wasAskedFor(text.slice(0, -1)) && (await digest()) !== before);
    const problem = await fillOne(page, label, text ? [text] : []);
    if (problem) throw new Error(`${label}: ${problem}`);
    if (!needsEnter && (await page.until(hasReacted, WAITS.searchReaction))) {
      cause = 'typing';
      return;
    }
    await page.on('edit', (await locate(page, label, { among: 'fields' })).ref, { do: 'focus' });
    await page.keys('Enter');
    if (await page.until(hasReacted, WAITS.searchReaction)) cause = 'enter';
  });
  return cause;
}
