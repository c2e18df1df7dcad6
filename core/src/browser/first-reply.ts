import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { isLoopback } from './actions/session/scope.ts';
import { WAITS } from './page/waits.ts';

/** One GET with no browser. Unlike `fetch`, it accepts the certificates that our Chrome does. */
export async function firstReply(
  address: string,
  headers?: Record<string, string>,
): Promise<{ status: number; body: string }> {
  const url = new URL(address);
  const rejectUnauthorized = !(await isLoopback(url.hostname));
  const options = { headers, rejectUnauthorized, signal: AbortSignal.timeout(WAITS.firstReply) };
  const request = (url.protocol === 'https:' ? https : http).get(url, options);
  const [reply] = (await once(request, 'response')) as [IncomingMessage];
  return { status: reply.statusCode ?? 0, body: await text(reply) };
}
