// Whether a request that changed nothing was turned away for who sent it.
import { isSignInPath } from '../../actions/session/sign-in-form.ts';
import type { Attempt } from './caller.ts';

const ABOUT_THE_TOKEN = /[cx]srf|forgery|authenticity|page expired|(form|security) token/i;
const ABOUT_THE_CALLER = [401, 403, 404, 405, 410];

export const asksWho = ({ reply: { status, location } }: Attempt): boolean =>
  status === 401 || (location !== undefined && isSignInPath(location));

/** A crash, a limit or silence says nothing of the caller or the record. */
export const isError = (status: number): boolean =>
  status === 0 || (status >= 400 && !ABOUT_THE_CALLER.includes(status));

/** Why the refusal may not be the app's authorization. */
export function doubtAbout(attempt: Attempt, isSignedIn: boolean): string | undefined {
  const { reply, lacking, request } = attempt;
  const { status, words } = reply;
  if (status === 0) return 'the server did not answer';
  if (!isSignedIn && asksWho(attempt)) return undefined;
  // A GET needs no CSRF token, though a page may send one.
  const missing = lacking.find(({ isCsrf }) => (isCsrf ? request.method !== 'GET' : isSignedIn));
  if (missing) return `no page gave it a ${missing.name} of its own, so that may be all that was refused`;
  if (request.unknownToken && request.method !== 'GET')
    return `its ${request.unknownToken} is the owner's, so that may be all that was refused`;
  if (status === 419 || (status >= 400 && ABOUT_THE_TOKEN.test(words)))
    return 'its CSRF token was refused, so no authorization was reached';
  if (status === 401 && request.credentials.some(({ isCsrf }) => !isCsrf))
    return 'its own token was not accepted, so no authorization was reached';
  if (status === 202) return 'the server may do it later';
  if (isError(status)) return 'that is an error, and no refusal of the caller';
  return undefined;
}
