// Sent to the page as text, so the function may name nothing outside itself.
import type { CsrfToken } from '../../api/requests.ts';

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
export async function sendFromPage({ url, method, headers, body, longest, csrf }: Outgoing) {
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
  const hidden = (pattern: RegExp) =>
    fields.find(({ name, value, isHidden }) => value && isHidden && pattern.test(name))?.value;
  const inPage =
    // A `csrf-param` or `_csrf_header` holds only the token's name.
    fields.find(({ name, value }) => value && /[cx]srf(?!.*(param|header))/i.test(name))?.value ??
    // A leading underscore marks a field as the framework's own. Any other token may be meant for something else.
    hidden(/^_.*token$/i) ??
    (isOwnOrigin ? hidden(/[_-]token$/i) : undefined);
  // The page's copy is stale after a sign-in by script, and a server that gets both may prefer it to the cookie's.
  if (!tokens['x-xsrf-token']) tokens['x-csrf-token'] ||= inPage;
  // The header has two usual spellings, and another origin would refuse the one that it does not know.
  if (isOwnOrigin) tokens['x-csrftoken'] ||= inPage;
  if (method !== 'GET') for (const [name, token] of Object.entries(tokens)) if (token) headers[name] = token;
  const credentials = headers.authorization ? 'same-origin' : 'include';
  const reply = await fetch(url, { method, headers, body, credentials }).catch(() => undefined);
  return reply && { status: reply.status, text: (await reply.text()).slice(0, longest) };
}
