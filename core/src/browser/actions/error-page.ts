import type { Exchange } from '../chrome/traffic.ts';

const isBroken = ({ status = 0 }: Exchange) => status >= 500;

/** The last page load, if it failed. */
export function errorPageIn(requests: Exchange[]): Exchange | undefined {
  const page = requests.findLast(({ type }) => type === 'Document');
  return page && (page.status ?? 0) >= 400 ? page : undefined;
}

/** A script's call that the server crashed on. It explains a missing form or row, but may be about something else. */
export const crashIn = (requests: Exchange[]): Exchange | undefined =>
  requests.findLast((request) => request.isAppRequest && isBroken(request));

/** Being turned away, or not getting through, shows no defect in the app. */
export const showsDefect = ({ status = 0 }: Exchange): boolean => status >= 500 || status === 404 || status === 405;
