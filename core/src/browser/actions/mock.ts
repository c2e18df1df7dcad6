import type { Mock } from '../chrome/cdp/mocks.ts';

/** The reply that `simulate` gives to the requests that fit a pattern. */
export const mockOf = (pattern: string, { status, body }: { status: number; body?: unknown }): Mock => ({
  matches: requestMatcher(pattern),
  status,
  body:
    typeof body === 'string' ? body : status === 204 ? '' : JSON.stringify(body ?? { message: `Simulated ${status}` }),
  contentType: typeof body === 'string' && !/^\s*[[{]/.test(body) ? 'text/html; charset=utf-8' : 'application/json',
  hits: 0,
});

export function requestMatcher(pattern: string): Mock['matches'] {
  const [address = '', wantedMethod] = pattern.trim().split(/\s+/).reverse();
  const [, origin, path = '', query] = /^(https?:\/\/[^/]+)?([^?]*)(?:\?(.*))?$/.exec(address) ?? [];
  const segmentsOf = (text: string) => text.split('/').filter(Boolean);
  const wanted = segmentsOf(path);
  const isOpenEnded = path.endsWith('*');
  const fits = (part: string, segment = '') =>
    /^(\{.*\}|:.+)$/.test(part)
      ? segment !== ''
      : part.endsWith('*')
        ? segment.startsWith(part.slice(0, -1)) && segment !== ''
        : segment === part || segment === encodeURI(part);
  return (method, url) => {
    const target = new URL(url);
    const segments = segmentsOf(target.pathname);
    return (
      (!wantedMethod || wantedMethod.toUpperCase() === method) &&
      (!origin || origin === target.origin) &&
      (isOpenEnded || segments.length === wanted.length) &&
      wanted.every((part, index) => fits(part, segments[index])) &&
      [...new URLSearchParams(query)].every(([name, value]) => target.searchParams.getAll(name).includes(value))
    );
  };
}
