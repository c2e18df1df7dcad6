// From the effects of a step to what a flow keeps of them.

import type { Caused } from '../../host/flow-files/format.ts';
import type { Effect } from '../actions/effect.ts';
import { succeeded } from '../actions/report.ts';
import type { Scope } from '../actions/session/scope.ts';
import type { Exchange } from '../chrome/traffic.ts';
import { generalised, isRead, placeOf, requestLine } from './compare.ts';

const isLocal = (url: string) => /^https?:\/\/([^/]*\.)?(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(url);

/** The app's own calls. Other sites, streams and the beats of a poll come and go by themselves. */
export const ownRequests = (scope: Scope, requests: Exchange[]): Exchange[] =>
  [...new Set(requests)].filter(
    (request) =>
      request.isAppRequest &&
      !request.isIndirect &&
      request.method !== 'OPTIONS' &&
      !request.streams &&
      (request.isWrite || (request.failure !== 'cancelled' && (request.previous?.repeats ?? 0) < 2)) &&
      (scope.includesOriginOf(request.url) || isLocal(request.url)),
  );

/** What a page has posted by itself on loading. In a check, how often that happens goes by the data and the caches. */
export const postedOnLoad = ({ requests }: Effect): Exchange[] =>
  requests.filter(
    (request, index) =>
      request.isWrite && !request.isPage && succeeded(request) && requests.slice(0, index).some(({ isPage }) => isPage),
  );

export const withoutPostedOnLoad = (effect: Effect): Effect => {
  const posted = postedOnLoad(effect);
  return { ...effect, requests: effect.requests.filter((request) => !posted.includes(request)) };
};

/** As it was seen. A read counts once, however often it was made. */
export function causedBy(scope: Scope, effects: Effect[], url?: string): Caused {
  const lines = ownRequests(
    scope,
    effects.flatMap(({ requests }) => requests),
  ).flatMap(({ method, url, status }) =>
    // A reply from the cache is the same reply.
    status === undefined ? [] : requestLine(method, url, status === 304 ? 200 : status),
  );
  const some = (texts: string[]) => (texts.length > 0 ? texts : undefined);
  const all = (pick: (effect: Effect) => string[]) => some([...new Set(effects.flatMap(pick))]);
  return {
    requests: some(lines.filter((line, index) => !isRead(line) || lines.indexOf(line) === index)),
    refusals: all(({ requests }) => requests.flatMap((request) => refusalsOf(scope, request))),
    notices: all(({ notices, events }) => [
      ...notices,
      ...events.flatMap((event) => (event.kind === 'alert' ? event.text : [])),
    ]),
    errors: all(({ fieldErrors }) =>
      fieldErrors.filter(({ fresh }) => fresh).map(({ label, message }) => `${label}: ${message}`),
    ),
    dialogs: all(({ opened, native }) => [...opened, ...(native ? [native.message] : [])]),
    url: url && placeOf(url),
  };
}

/** Errors in a reply, and the failure of a worker's request or a beacon, which are otherwise left out. */
function refusalsOf(scope: Scope, { method, url, name, status = 0, errors, isWrite, isIndirect }: Exchange): string[] {
  if (!isWrite || !(scope.includesOriginOf(url) || isLocal(url))) return [];
  if (status >= 400) return isIndirect ? [requestLine(method, url, status)] : [];
  return errors.map((error) => `${name ?? method}: ${error}`);
}

/** As it is saved: with placeholders for what the next run will word differently. */
export function forKeeping(caused: Caused, ids: string[]): Caused {
  const general = (texts?: string[]) => texts && [...new Set(texts.map((text) => generalised(text, ids)))];
  return {
    ...caused,
    refusals: general(caused.refusals),
    notices: general(caused.notices),
    errors: general(caused.errors),
    dialogs: general(caused.dialogs),
  };
}
