import type { Field } from '../page/protocol.ts';
import { means, mentions } from '../page/vocabulary/index.ts';
import type { Driver } from './driver.ts';
import type { Effect } from './effect.ts';
import { Guard } from './guard.ts';
import { press } from './press.ts';
import { locate, nameOf } from './target.ts';

export interface Opening {
  name: string;
  /** Missing when the button was not pressed. */
  effect?: Effect;
  /** The button sends a form that is open already, or tried to write. Nothing reached the server. */
  sends: boolean;
}

/** A field that is typed in, and is no search box or filter. */
export const takesData = ({ kind, entry, label, name, placeholder }: Field): boolean =>
  entry === 'typed' && !mentions([kind, label, name, placeholder].join(' '), 'search', 'filter');

/** Presses the button that should open a form, in such a way that it submits none. */
export async function pressToOpen(driver: Driver, button: string): Promise<Opening> {
  const control = await locate(driver.page, button, { among: 'pressable' });
  const name = nameOf(control);
  if (control.sendsFields) return { name, sends: true };
  const isBesideForm =
    control.role === 'button' && !means(name, 'new') && (await driver.page.snapshot(0)).fields.some(takesData);
  // Some apps ask for the form itself with a script's POST.
  const mayAsk = !control.submits && !isBesideForm;
  const guard = new Guard(
    driver,
    ({ isWrite, isPageLoad, method }) => isWrite && (isPageLoad || method !== 'POST' || !mayAsk),
  );
  const { effect } = await guard.during(() => press(driver, button));
  return { name, effect, sends: guard.held.length > 0 };
}
