import { z } from 'zod';

const LONGEST_TARGET = 2000;

/** Something to look for. A number is taken as its digits. */
export const words = z
  .union([z.string(), z.number()], { error: 'expected text' })
  .transform(String)
  .pipe(z.string().trim().min(1).max(LONGEST_TARGET));

export const noArguments = z.tuple([]);

/** An object or a list, which some clients send as JSON text. */
export const json = <Schema extends z.ZodType>(schema: Schema) => z.preprocess(parseIfJson, schema);

export function parseIfJson(value: unknown): unknown {
  try {
    return typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const scalar = z.union([z.string(), z.number()]);

/** `{label: value}`, as `fill` takes it. */
export const formValues = json(
  z.record(
    z.string(),
    z.union([scalar, z.boolean(), z.null(), z.array(scalar)], {
      error: 'expected text, a number, true, false or a list',
    }),
  ),
);

export const someValues = formValues.refine((values) => Object.keys(values).length > 0, 'expected at least one field');

export type FormValues = z.output<typeof formValues>;
export type Wanted = FormValues[string];

/** `[action, ...args]` */
export const actionCall = z.tuple([z.string()], z.unknown());
