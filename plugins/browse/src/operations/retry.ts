import { setTimeout as sleep } from 'node:timers/promises';
import { asBrowseError, type Code } from '../errors.ts';
import type { Session } from '../session/session.ts';

export interface Retry {
  retries?: number;
  retry_delay_ms?: number;
}

/** Failures that waiting may mend. */
const PASSING: Code[] = ['NOT_ACTIONABLE', 'NAVIGATION_FAILED', 'WAIT_TIMEOUT'];

/** Only for work that is safe to repeat: aiming at a button, but not the click. */
export async function retrying<Value>(
  { signal }: Session,
  { retries = 0, retry_delay_ms: delay = 250 }: Retry,
  work: () => Promise<Value>,
): Promise<Value> {
  for (let left = retries; ; left--) {
    try {
      return await work();
    } catch (error) {
      if (left === 0 || !PASSING.includes(asBrowseError(error).code)) throw error;
      await sleep(delay, undefined, { signal });
    }
  }
}
