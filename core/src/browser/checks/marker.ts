import type { FormValues } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';

export const testPrefixOf = (driver: Driver): string => driver.call.contextFor().testPrefix;

/** The field whose value starts with the test prefix: it tells the check's row from real ones. */
export function markerIn(driver: Driver, fields: FormValues): { label: string; text: string } | undefined {
  const prefix = testPrefixOf(driver);
  for (const [label, text] of Object.entries(fields)) {
    if (typeof text === 'string' && text.startsWith(prefix)) return { label, text };
  }
  return undefined;
}
