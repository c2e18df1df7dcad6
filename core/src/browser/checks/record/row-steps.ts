import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { buttonOf } from '../../actions/row-button.ts';
import { locate, NotFound } from '../../actions/target.ts';
import type { Control, Row } from '../../page/protocol.ts';
import { buttonNamed } from '../buttons.ts';
import { type Steps, take } from '../hints.ts';
import { controlsAround } from './confirm.ts';

/** Takes a caller's steps from a record's row. `last` takes the last one instead, if it is given. */
export async function followFromRow(
  driver: Driver,
  steps: Steps,
  row: Row,
  last?: (step: Control | Steps) => Promise<Effect[]>,
): Promise<Effect[]> {
  const { page } = driver;
  const effects: Effect[] = [];
  let before: Control[] | undefined;
  // Every row has a Delete, so a name means what the step before brought up, or else this row's.
  const controlNamed = async (name: string) => {
    const fresh = before && !name.startsWith('#') && buttonNamed(name, await controlsAround(page, row, before));
    const own = fresh || (await buttonOf(page, row, name).catch(() => undefined));
    const control = own ?? (await locate(page, name, { among: 'pressable' }));
    if (!own && !before && control.row) throw new NotFound(`the record's row has no ${JSON.stringify(name)}`);
    return control;
  };
  for (const [index, step] of steps.entries()) {
    const isAsked = page.transport.dialog !== undefined;
    const next = typeof step === 'string' && !isAsked ? await controlNamed(step) : [step];
    if (!isAsked) before = await controlsAround(page, row);
    effects.push(...(await (last && index === steps.length - 1 ? last(next) : take(driver, next))));
  }
  return effects;
}
