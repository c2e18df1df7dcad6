import { Unreachable } from '../chrome/page.ts';
import { DialogOpen } from '../chrome/transport.ts';
import type { Click, Control } from '../page/protocol.ts';
import { means, meansOnly } from '../page/vocabulary/index.ts';
import type { Stepper } from './driver.ts';
import { type Effect, type StepOptions, step } from './effect.ts';
import { locate, nameOf, reach, type Search } from './target.ts';
import { listOf, quote } from './wording.ts';

export interface Pressed {
  name: string;
  /** It is the kind of button that should reach the server. */
  sends: boolean;
  effect: Effect;
}

/** Presses a target, or a control from a snapshot or a row. Throws `NotFound` or `Unreachable`. */
export async function press(
  driver: Stepper,
  target: string | Control,
  { followUp, click = 'click', ...search }: Search & Pick<StepOptions, 'followUp'> & { click?: Click } = {},
): Promise<Pressed> {
  const { page } = driver;
  const { dialog } = page.transport;
  const what = { action: 'press', args: [typeof target === 'string' ? target : nameOf(target)] };
  if (dialog) {
    if (typeof target !== 'string' || !meansOnly(target, 'ok', 'cancel')) throw new DialogOpen(dialog);
    const accept = meansOnly(target, 'ok');
    const effect = await step(driver, what, () => page.transport.answerDialog(accept), {
      expects: accept ? 'anything' : undefined,
    });
    return { name: accept ? 'OK' : 'Cancel', sends: false, effect };
  }
  const find = async (): Promise<Control> =>
    typeof target === 'string' ? locate(page, target, { among: 'pressable', ...search }) : target;
  const first = await find();
  if (typeof target !== 'string') for (const { beforePress } of driver.wrappings) await beforePress?.(target);
  const sends =
    first.submits === true ||
    (first.role === 'button' && means(first.name, 'save', 'submit', 'send', 'update', 'signIn'));
  let unused: Control | undefined = first;
  const act = async () => {
    const next = async () => {
      const control = unused ?? (await find());
      unused = undefined;
      return control;
    };
    const { point } = await reach(page, next, { patienceMs: search.patienceMs }).catch((error) =>
      explain(driver, error),
    );
    await page.transport.pointer(click, point);
  };
  const effect = await step(driver, what, act, {
    expects: sends ? 'request' : first.role === 'field' ? undefined : 'anything',
    followUp,
  });
  return { name: nameOf(first), sends, effect };
}

/** A disabled button usually waits for the form. */
async function explain({ page }: Stepper, error: unknown): Promise<never> {
  if (!(error instanceof Unreachable && error.isDisabled)) throw error;
  const reasons = (await page.snapshot(0)).fields.flatMap(({ label, error: message, required, value }) => {
    if (message) return `${label}: ${quote(message)}`;
    return required && (value === false || value.toString() === '') ? `${label} is empty` : [];
  });
  throw new Unreachable(`${error.message} ${listOf(reasons, 8)}`.trim(), error.reason);
}
