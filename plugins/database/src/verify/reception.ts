// How the app answered a write, apart from what it stored.
import { isAccepted } from './address.ts';
import { doubt, type Finding } from './finding.ts';
import type { Round } from './round.ts';

/** The page went on to another, as it does after a save. A refused form comes back, or ends at the sign-in. */
export function leadsOn({ step, from, writes }: Round): boolean {
  const landing = step.requests.findLast(({ isPage, method }) => isPage && method === 'GET');
  const path = landing && new URL(landing.url).pathname;
  return writes.some(isAccepted) && path !== undefined && path !== from && !/log-?_?in|sign-?_?in/i.test(path);
}

/** Whether the app acted as if it had saved, though the record's row has no new value. */
export function wasTaken(round: Round): boolean {
  const { writes, rows, step } = round;
  // A field may call the server as it changes, long before the save.
  if (refusal(round) || step.asks || step.action === 'fill') return false;
  const isPlainSuccess = writes.some(
    ({ request }) => !request.isPage && [200, 201, 204].includes(Number(request.status)),
  );
  return isPlainSuccess || leadsOn(round) || rows.some(({ table }) => !/session|cache/i.test(table.name));
}

/** An error status, or the form back in place of the next page. Errors in a form that a script saved may be about its next entry. */
export const isTurnedDown = ({ step, writes }: Round): boolean =>
  (writes.length > 0 && writes.every((write) => Number(write.request.status) < 500 && !isAccepted(write))) ||
  (step.complaints.length > 0 && writes.some(({ request }) => request.isPage && request.status === 200));

export function refusal({ step: { complaints }, writes }: Round): Finding | undefined {
  const { status, errors = [] } = writes.find((write) => !isAccepted(write))?.request ?? {};
  const stated = complaints.length > 0 ? complaints : errors;
  const reasons = stated.length > 0 ? stated.slice(0, 3) : status === undefined ? [] : [`status ${status}`];
  return reasons.length > 0 ? doubt('refused', `refused: ${reasons.join('; ')}`) : undefined;
}
