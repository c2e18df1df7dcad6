import { z } from 'zod';
import { someValues, words } from '../actions/arguments.ts';
import { hint } from './hints.ts';
import { rowButtons } from './record/row-actions.ts';

/** What a caller may tell `crud` about one screen. `matrix` and `purge` take the same, and use what concerns them. */
export const screenPlan = z.strictObject({
  open: hint,
  fields: someValues.optional(),
  edit: someValues.optional(),
  identify: words.optional(),
  save: hint,
  ...rowButtons,
});

export type Plan = z.output<typeof screenPlan>;
