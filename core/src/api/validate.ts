import { z } from 'zod';

/** The value as the schema leaves it, or an error that names each key and what was expected there. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
  error?: z.core.$ZodErrorMap,
): z.output<Schema> {
  // Compiling a schema costs more than it saves on one value.
  const result = schema.safeParse(value, { jitless: true, reportInput: true, error });
  if (result.success) return result.data;
  // The items of a list often share a fault.
  const placeOf = ({ path }: z.core.$ZodIssue) => path.filter((step) => typeof step !== 'number').join();
  const { issues } = result.error;
  const distinct = issues.filter(
    (issue, index) =>
      index === issues.findIndex((one) => placeOf(one) === placeOf(issue) && one.message === issue.message),
  );
  const faults = distinct.slice(0, 5).map(({ path, message, code, input }) => {
    const given = code === 'invalid_value' && typeof input === 'string' ? `, received ${JSON.stringify(input)}` : '';
    const expectation = message.replace(/^Invalid (input|option): /, '') + given;
    return path.length > 0 ? `${z.core.toDotPath(path)}: ${expectation}` : expectation;
  });
  throw new Error(`${subject}: ${faults.join('; ')}.`);
}
