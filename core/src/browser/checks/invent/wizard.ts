// A form in several steps shows its Save only at the last.
import type { Driver } from '../../actions/driver.ts';
import { press } from '../../actions/press.ts';
import { buttonFor, nextStepIn } from '../buttons.ts';

/** Goes on from a step that has no Save. False when there is none to go to, or the form stays where it is. */
export async function toNextStep(driver: Driver): Promise<boolean> {
  const before = await driver.page.snapshot(0);
  const next = buttonFor('save', before.controls) ? undefined : nextStepIn(before.controls);
  if (!next || next.disabled) return false;
  const { effect } = await press(driver, next);
  return effect.changed && effect.fieldErrors.length === 0;
}
