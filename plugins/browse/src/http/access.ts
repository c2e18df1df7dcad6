import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { BrowseError } from '../errors.ts';

export interface Access {
  /** The address that the server listens on. */
  host: string;
  apiKey?: string;
  corsOrigin?: string;
}

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);

/** Keeps web pages out, which could otherwise drive a server on the user's own machine. */
export function checkCaller({ host, origin }: IncomingHttpHeaders, access: Access): void {
  // A page that rebinds its own name to loopback still sends that name.
  if (isLoopback(access.host) && !isLoopback(host?.replace(/:\d+$/, '') ?? ''))
    throw new BrowseError('CALLER_REFUSED', 'The Host header must name this machine: localhost or 127.0.0.1.');
  if (origin !== undefined && origin !== access.corsOrigin)
    throw new BrowseError('CALLER_REFUSED', 'Web pages may call only from the origin in WEBSCOPE_CORS_ORIGIN.');
}

const digest = (text: string) => createHash('sha256').update(text).digest();

export function checkKey({ authorization = '' }: IncomingHttpHeaders, { apiKey }: Access): void {
  const given = /^Bearer +(.+)$/i.exec(authorization)?.[1] ?? '';
  if (apiKey && !timingSafeEqual(digest(given), digest(apiKey)))
    throw new BrowseError('UNAUTHORIZED', 'Send "Authorization: Bearer" with the value of WEBSCOPE_API_KEY.');
}
