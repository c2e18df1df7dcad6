// Sent to the page as text, so the function may name nothing outside itself.
import type { CsrfToken } from '../../api/requests.ts';
import type { csrfOdds } from './csrf.ts';

declare const location: { origin: string };
declare const document: {
  cookie: string;
  querySelectorAll(selector: string): Iterable<{ name: string; type?: string; content?: string; value?: string }>;
};

export interface Outgoing {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** How much of the reply to bring back. */
  longest: number;
  /** Where the packs say that tokens are kept. */
  csrf: CsrfToken[];
}

/** Sends a request with the page's own cookies and CSRF token. Gives nothing if the connection failed. */
export async function sendFromPage({ url, method, headers, body, longest, csrf }: Outgoing, oddsOf: typeof csrfOdds) {
  const cookies = document.cookie.split('; ').map((pair) => ({
    name: pair.split('=', 1)[0] ?? '',
    value: pair.slice(pair.indexOf('=') + 1).replace(/(%[0-7][\da-f])+/gi, decodeURIComponent),
  }));
  const fields = [...document.querySelectorAll('meta[name], input[name]')].map(
    ({ name, type = 'hidden', content, value }) => ({
      name,
      isHidden: type === 'hidden',
      value: content ?? value,
    }),
  );
  const tokens: Record<string, string | undefined> = {};
  for (const { header, cookie, field } of csrf) {
    const holder = cookies.find(({ name }) => name === cookie) ?? fields.find(({ name }) => name === field);
    tokens[header.toLowerCase()] ||= holder?.value;
  }
  // On any stack, a token's cookie goes back in the header of its own name.
  for (const { name, value } of cookies)
    if (/^[cx]srf-?token$/i.test(name)) tokens[`x-${name.toLowerCase()}`] ||= value;
  const isOwnOrigin = new URL(url).origin === location.origin;
  const holding = (odds: ReturnType<typeof csrfOdds>) =>
    fields.find(({ name, value, isHidden }) => value && (isHidden || odds === 'named') && oddsOf(name, true) === odds)
      ?.value;
  const inPage =
    holding('named') ?? holding('reserved') ?? (isOwnOrigin ? (holding('likely') ?? holding('possible')) : undefined);
  // Some servers spell a token's header without its last hyphen. Another origin would refuse one that it does not know.
  for (const [name, token] of isOwnOrigin ? [...Object.entries(tokens), ['x-csrf-token', inPage] as const] : [])
    tokens[name.replace(/-token$/, 'token')] ||= token;
  // The page's copy is stale after a sign-in by script, and a server that gets both may prefer it to the cookie's.
  if (!tokens['x-xsrf-token']) tokens['x-csrf-token'] ||= inPage;
  if (method !== 'GET') for (const [name, token] of Object.entries(tokens)) if (token) headers[name] = token;
  const credentials = headers.authorization ? 'same-origin' : 'include';
  const reply = await fetch(url, { method, headers, body, credentials }).catch(() => undefined);
  return reply && { status: reply.status, text: (await reply.text()).slice(0, longest) };
}
