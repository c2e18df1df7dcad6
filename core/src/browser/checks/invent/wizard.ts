// A form in several steps shows its Save only at the last.
import type { Driver } from '../../actions/driver.ts';
import { press } from '../../actions/press.ts';
import { quote } from '../../actions/wording.ts';
import type { Field } from '../../page/protocol.ts';
import { buttonFor, nextStepIn } from '../buttons.ts';
import { isEmpty } from '../form.ts';
import { TOKEN } from './token.ts';

/** Goes on from a step that has no Save. False when there is none to go to, or the form stays where it is. */
export async function toNextStep(driver: Driver): Promise<boolean> {
  const before = await driver.page.snapshot(0);
  const next = buttonFor('save', before.controls) ? undefined : nextStepIn(before.controls);
  if (!next || next.disabled) return false;
  const { effect } = await press(driver, next);
  const valueBefore = ({ label }: Field) => before.fields.find((one) => one.label === label)?.value;
  const isReplaced = (field: Field) =>
    field.entry === 'typed' &&
    TOKEN.test(String(valueBefore(field))) &&
    !isEmpty(field) &&
    !TOKEN.test(String(field.value));
  if ((await driver.page.snapshot(0)).fields.some(isReplaced))
    throw new Error(`${quote(next.name)} leads to another record. Name the button that saves with "save"`);
  return effect.changed && effect.fieldErrors.length === 0;
}
