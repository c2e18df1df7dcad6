// A step of `test`'s engine in a session's page, and what the answer notes of it.
import {
  describeRequests,
  type Effect,
  type Exchange,
  listOf,
  type Page,
  Scope,
  type Stepper,
  succeeded,
} from '../../../../core/src/entries/for-browse.ts';

const MOST_REQUESTS = 5;

export function stepperOn(page: Page): Stepper {
  const base_url = page.url.startsWith('http') ? new URL(page.url).origin : undefined;
  // The policy decides where a session may go, so every address is in scope.
  return { page, wrappings: [], tabs: { scope: new Scope({ base_url, origins: ['*'] }) } };
}

export const hasFailed = (request: Exchange): boolean => !succeeded(request) && request.failure !== 'cancelled';

/** Those of its requests that are worth telling, and what had not settled. */
export async function notesOn(
  stepper: Stepper,
  { requests, pending }: Effect,
  isWorthTelling: (request: Exchange) => boolean,
): Promise<string[]> {
  const told = await describeRequests(
    stepper,
    requests.filter((request) => request.isAppRequest && isWorthTelling(request)),
  );
  return [
    ...(told.length > 0 ? [`Requests: ${listOf(told, MOST_REQUESTS)}.`] : []),
    ...pending.map((what) => `Not settled: ${what}.`),
  ];
}
