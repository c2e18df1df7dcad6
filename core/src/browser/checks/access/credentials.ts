// Takes the owner's credentials out of a request, and puts in those that a caller keeps in the same places.
import { randomUUID } from 'node:crypto';
import { isSecretName, maybeSecretName } from '../../../api/secrets/names.ts';
import { csrfOdds } from '../../actions/csrf.ts';
import { leavesOf, parseBody } from '../../chrome/bodies.ts';
import type { Sending } from './in-page.ts';

/** Values by their places, as `readHoldings` gives them. `header:NAME` is what the page's own scripts sent. */
export type Holdings = Record<string, string>;

export interface Credential {
  name: string;
  value: string;
  isHeader: boolean;
  /** It shows where the request came from, as a CSRF token does, and not who sent it. */
  isCsrf: boolean;
  /** Where the owner keeps it, and the part of `value` that is kept there. */
  places: [place: string, part: string][];
}

/** One of the owner's requests, ready to be sent again. */
export interface Captured extends Sending {
  credentials: Credential[];
  /** A hidden field that may be the CSRF token. It goes unchanged, since the caller's own could name another record. */
  unknownToken?: string;
  /** `PUT /api/items/7`, masked. */
  told: string;
}

const IDENTITY_HEADER = /auth|token|session|jwt|api-?key|access|credential/;
const BROWSER_HEADER =
  /^(sec-.*|cookie|origin|referer|host|user-agent|content-length|upgrade-insecure-requests|if-none-match|if-modified-since|trace(parent|state))$/;
const SHORTEST_STORED = 16;

const nameAt = (place: string) => place.replace(/^\w+:/, '');
const isCsrfName = (name: string) => csrfOdds(name, false) !== undefined;

export function capture(request: Sending, told: string, owners: Holdings): Captured {
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !BROWSER_HEADER.test(name)));
  const sent = leavesOf(parseBody(request.body ?? '', headers['content-type'] ?? ''));
  const fields = [
    ...new URL(request.url).searchParams,
    ...sent.map(([path, value]) => [path.slice(path.lastIndexOf('.') + 1), value] as const),
  ];
  const credentialOf = (name: string, text: unknown, isHeader: boolean): Credential[] => {
    if (typeof text !== 'string' || text.length < 8) return [];
    const places = Object.entries(owners).filter(
      ([place, part]) => !place.startsWith('header:') && (text === part || text.endsWith(` ${part}`)),
    );
    const isStored = places.some(
      ([place, part]) => /^(storage|cookie):/.test(place) && part.length >= SHORTEST_STORED && !/\s/.test(part),
    );
    // A password in a form is one of the record's values.
    const isIdentity = isHeader
      ? isStored || IDENTITY_HEADER.test(name) || text.startsWith('eyJ')
      : isStored && (isSecretName(name) || maybeSecretName(name));
    const isCsrf =
      isCsrfName(name) || places.some(([place]) => isCsrfName(place)) || name === owners['meta:csrf-param'];
    if (!isCsrf && !isIdentity) return [];
    places.push([`${isHeader ? 'header' : 'field'}:${name}`, text]);
    return [{ name, value: text, isHeader, isCsrf, places }];
  };
  const credentials = [
    ...Object.entries(headers).flatMap(([name, value]) => credentialOf(name, value, true)),
    ...fields.flatMap(([name, value]) => credentialOf(name, value, false)),
  ];
  const unknownToken = credentials.some(({ isCsrf }) => isCsrf)
    ? undefined
    : fields.find(([name]) => owners[`field:${name}`] && csrfOdds(name, true))?.[0];
  return { ...request, headers, credentials, unknownToken, told };
}

/** The place where the caller keeps its own. */
export const placeOf = ({ places }: Credential, holdings: Holdings): string | undefined =>
  places.find(([place]) => holdings[place])?.[0];

/** Nothing of the owner's is left. For a missing CSRF token it tries any that the caller has. */
export function withOwn({ credentials, told: _, unknownToken: __, ...request }: Captured, holdings: Holdings): Sending {
  let { url, body } = request;
  const headers = { ...request.headers };
  const anyCsrf = Object.keys(holdings).findLast((place) => isCsrfName(nameAt(place)));
  for (const { name, value, isHeader, isCsrf, places } of credentials) {
    const [place = isCsrf ? anyCsrf : undefined, part = value] = places.find(([one]) => holdings[one]) ?? [];
    const own = place ? value.replace(part, () => holdings[place] ?? '') : '';
    if (!isHeader) {
      url = url.replaceAll(inForm(value), () => inForm(own));
      const spelt = /urlencoded/.test(headers['content-type'] ?? '') ? inForm : String;
      body = body?.replaceAll(spelt(value), () => spelt(own)).replaceAll(value, () => own);
    } else if (own) headers[name] = own;
    else delete headers[name];
  }
  // With the same key, a server repeats its earlier answer.
  for (const name of Object.keys(headers)) if (name.includes('idempotency')) headers[name] = randomUUID();
  return { ...request, url, body, headers };
}

const inForm = (text: string) => new URLSearchParams({ '': text }).toString().slice(1);
