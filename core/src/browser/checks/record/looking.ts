// Moving about a list by buttons that were guessed. A card's "→" or an order's "Cancel" must change nothing.
import type { Driver } from '../../actions/driver.ts';
import { step } from '../../actions/effect.ts';
import { Guard } from '../../actions/guard.ts';
import { press } from '../../actions/press.ts';
import { buttonFor } from '../buttons.ts';
import { keysIn } from './keys.ts';

/** A list may be read with a POST, so one passes if it names no id, or if the page has sent it before of its own accord. */
export async function onlyLooking<Value>(driver: Driver, what: string, work: () => Promise<Value>): Promise<Value> {
  const known = new Set(driver.page.transport.traffic.since(0).map(({ endpoint }) => endpoint));
  const guard = new Guard(
    driver,
    ({ isWrite, method, url, sent }) =>
      isWrite && (method !== 'POST' || (keysIn(url, sent).length > 0 && !known.has(`POST ${url.split('?')[0]}`))),
  );
  const value = await guard.during(work);
  if (guard.held.length > 0) throw new Error(`${what} tried ${guard.held[0]}, which was held back`);
  return value;
}

export async function closeDialog(driver: Driver): Promise<void> {
  const { page } = driver;
  const { dialog, controls } = await page.snapshot(0);
  if (!dialog) return;
  const cancel = buttonFor(
    'cancel',
    controls.filter(({ name, wordless }) => wordless || !/\s/.test(name)),
  );
  await onlyLooking(driver, 'closing the dialog', async () => {
    if (cancel) await press(driver, cancel);
    else await step(driver, { action: 'key', args: ['Escape'] }, () => page.keys('Escape'));
    if (page.transport.dialog) await press(driver, 'OK');
  });
}
