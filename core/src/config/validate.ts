import { z } from 'zod';
import { nearest } from '../api/nearest.ts';

/** The value as the schema leaves it, or an error that names each key and what was expected there. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, 5).map(({ path, message }) => {
    const expectation = message.replace(/^Invalid (input|option): /, '');
    return path.length > 0 ? `${z.core.toDotPath(path)}: ${expectation}` : expectation;
  });
  throw new Error(`${subject}: ${faults.join('; ')}.`);
}

/** A warning for each key that the schema does not know, with the nearest one that it does. */
export function unknownKeys(schema: z.core.$ZodType, value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null) return [];
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional) {
    return unknownKeys(schema.unwrap(), value, path);
  }
  const entries = Object.entries(value);
  if (schema instanceof z.ZodRecord) {
    return entries.flatMap(([key, child]) => unknownKeys(schema.valueType, child, `${path}${key}.`));
  }
  if (!(schema instanceof z.ZodObject)) return [];
  return entries.flatMap(([key, child]) => {
    if (Object.hasOwn(schema.shape, key)) return unknownKeys(schema.shape[key], child, `${path}${key}.`);
    const [suggestion] = nearest(key, Object.keys(schema.shape));
    return [`unknown key "${path}${key}"${suggestion ? `; did you mean "${suggestion}"?` : ''}`];
  });
}
