// Filling the form that is in front.
import type { FormValues } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { fill } from '../actions/fill/fill.ts';
import { locateField } from '../actions/fill/unfold.ts';
import { NotFound } from '../actions/target.ts';
import { quote } from '../actions/wording.ts';
import type { Field } from '../page/protocol.ts';

/** Fields as they were read back, by the caller's labels. */
export type Entered = Record<string, Field>;

export class NotFilled extends Error {}

export async function fillAll(driver: Driver, values: FormValues): Promise<Entered> {
  const { fields } = await fill(driver, values);
  const misses = fields.flatMap(({ label, problem }) => (problem ? `${label}: ${problem}` : []));
  if (misses.length > 0) throw new NotFilled(misses.join('; '));
  return Object.fromEntries(fields.flatMap(({ label, field }) => (field ? [[label, field]] : [])));
}

export async function fieldNamed({ page }: Driver, label: string, patienceMs?: number): Promise<Field> {
  const match = await locateField(page, label, patienceMs);
  if (match.behindDialog) throw new NotFound(`The dialog has no field ${quote(label)}.`);
  return page.on('field', match.ref);
}

export const isEmpty = ({ value }: Field): boolean => value === false || String(value) === '';
