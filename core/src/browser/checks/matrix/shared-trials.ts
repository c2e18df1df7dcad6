// The cases of `matrix` that one record can settle for many fields. What it leaves open is tried field by field.

import type { FormValues } from '../../actions/arguments.ts';
import type { Field } from '../../page/protocol.ts';
import type { Probe } from './probes.ts';
import type { Trial, Trials } from './trials.ts';

export interface FieldProbes {
  label: string;
  field: Field;
  probes: Probe[];
}

/** The valid record must still be stored, to be duplicated. It is gone afterwards. */
export async function tryTogether(
  trials: Trials,
  valid: FormValues,
  rows: FieldProbes[],
): Promise<Map<Probe, 'saved' | 'server'>> {
  const settled = new Map<Probe, 'saved' | 'server'>();
  for (const name of ['duplicate', 'at limit', 'past limit'] as const) {
    const tried = rows.flatMap(({ label, field, probes }) => {
      const probe = probes.find((one) => one.case === name && typeof one.value === 'string');
      // The form would cut such a value short.
      return probe && !(name === 'past limit' && field.limits.maxlength) ? { label, field, probe } : [];
    });
    const values = { ...valid, ...Object.fromEntries(tried.map(({ label, probe }) => [label, probe.value])) };
    const trial = tried.length > 1 ? await trials.saveIfFillable(values, name === 'at limit') : undefined;
    for (const { field, probe } of tried) {
      if (name !== 'past limit' && trial?.result === 'saved') settled.set(probe, 'saved');
      if (name === 'past limit' && isRefused(field, trial)) settled.set(probe, 'server');
    }
    if (name === 'duplicate' || (trial && trial.result !== 'form' && trial.result !== 'server')) await trials.cleanUp();
  }
  return settled;
}

/** Only an error of its own shows that this field's value was the reason. */
const isRefused = ({ label }: Field, trial?: Trial) => trial?.result === 'server' && trial.marked?.includes(label);
